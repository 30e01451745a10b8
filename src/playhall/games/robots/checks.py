"""For `playhall check robots`."""

from playhall import Command, Context
from playhall.games.robots import game
from playhall.games.robots.daily import DailyDealt, DailySolved, OpenDaily, SubmitDaily, daily_deck
from playhall.games.robots.practice import GiveUp, Hint
from playhall.games.robots.puzzle import Move
from playhall.games.robots.rules import Submit
from playhall.games.robots.state import (
    AnswerKept,
    DayEnded,
    Dealt,
    Noted,
    Prepared,
    RoundEnded,
    current,
    deck,
    settings,
)
from playhall.testing import Checks

checks = Checks(
    game,
    settings=[
        {"countdown_time": 2, "puzzles_before_new_board": 2, "min_moves": 5},
        {"countdown_time": 2, "any_robot": True, "must_turn": True},
    ],
)

checks.secret(Noted, "notebook", until=RoundEnded)
checks.secret(Prepared, "deal", until=Dealt)
checks.secret(
    AnswerKept,
    "optimal",
    hidden_from=lambda room, kept, viewer: not (room[settings].practice and viewer in room.seats),
    until=RoundEnded,
)
checks.secret(DailyDealt, "optimal", until=DayEnded)
checks.secret(DailySolved, "moves", until=DayEnded)


@checks.move
def solve_daily(room: Context) -> Command | None:
    cards = room[daily_deck]
    if cards.puzzle is None:
        return None
    options: list[Command] = [OpenDaily(cards.day), SubmitDaily(cards.day, cards.optimal)]
    return room.random.choice(options)


@checks.move
def solve(room: Context) -> Command | None:
    """The shortest solution, a longer one that may miss, or in practice a call for help."""
    if not room[current].open or room.random.random() < 0.7:
        return None
    number, optimal = room[current].number, room[deck].optimal
    detour = Move(room.random.choice(("red", "blue")), room.random.choice(optimal).direction)
    options: list[Command] = [Submit(number, optimal), Submit(number, (detour, *optimal))]
    if room[settings].practice:
        options += [GiveUp(number), *[Hint(number)] * 5]
    return room.random.choice(options)
