"""The daily puzzle. It stays out of the room's rounds, whose puzzle everyone sees and whose end tells all."""

from typing import Annotated

from playhall import (
    Action,
    Actions,
    Command,
    Context,
    Meta,
    PlayerId,
    PlayhallDayBegan,
    PlayhallResult,
    Reader,
    Refused,
    Room,
    ServerCommand,
    State,
    replace,
    require,
    t,
)
from playhall.games.robots.codes import write_code
from playhall.games.robots.dealer import Search, find_puzzle, search_of_day
from playhall.games.robots.dealing import is_attended
from playhall.games.robots.puzzle import Move, Puzzle, colors_in, play
from playhall.games.robots.rules import MOVES_MAX
from playhall.games.robots.state import (
    DayEnded,
    Line,
    LineNoted,
    NotebooksCleared,
    Result,
    Standing,
    game,
    review,
    settings,
    today,
)
from playhall.games.robots.streaks import Effort, diaries

SEARCH_SECONDS = 600  # An uncompiled solver on a busy machine may be slow, but may not deal another puzzle.

Day = Annotated[str, Meta(max_length=10)]


class OpenDaily(Command):
    """Shows the sender that day's puzzle, and starts their clock unless it is running."""

    day: Day


class SubmitDaily(Command):
    day: Day
    moves: Annotated[tuple[Move, ...], Meta(max_length=MOVES_MAX)]


class DailyFound(ServerCommand):
    puzzle: Puzzle
    optimal: tuple[Move, ...]


class DailyLine(State):
    name: str
    moves: tuple[Move, ...]


class DailyDeck(State):
    day: str = ""
    puzzle: Puzzle | None = None
    optimal: tuple[Move, ...] = ()
    lines: dict[PlayerId, DailyLine] = {}  # The best that each player has sent in this room.
    ended: str = ""


class Daily(State):
    """All that one viewer is told of it before midnight. It has no moves, not even their own."""

    day: str = ""
    ends_at: float = 0.0
    ready: bool = False  # The puzzle has been found, and this viewer's record has been read.
    puzzle: Puzzle | None = None  # Only once their clock is running.
    started_at: float = 0.0
    days: dict[str, Effort] = {}
    streak: int = 0
    longest: int = 0
    solved: int = 0
    ended: str = ""  # The day that `review` is about.


class DailyDealt(Action):
    day: str
    puzzle: Puzzle
    optimal: tuple[Move, ...]


class DailySolved(Action):
    player: PlayerId
    name: str
    moves: tuple[Move, ...]


daily_deck = game.server(DailyDeck)


@daily_deck.reducer
def update_daily_deck(state: DailyDeck, action: DailyDealt | DailySolved | DayEnded) -> DailyDeck:
    match action:
        case DailyDealt(day, puzzle, optimal):
            return DailyDeck(day, puzzle, optimal, ended=state.ended)
        case DailySolved(player, name, moves):
            return replace(state, lines=state.lines | {player: DailyLine(name, moves)})
        case DayEnded(day):
            return DailyDeck(ended=day)


def todays_puzzle(room: Reader) -> Puzzle | None:
    return room[daily_deck].puzzle if room[daily_deck].day == room[today].day else None


@game.derived
def daily(room: Reader, player: PlayerId | None) -> Daily:
    if not room[settings].daily or not (day := room[today].day):
        return Daily()
    diary, puzzle = diaries.of(room, player or ""), todays_puzzle(room)
    # The diary has the day only once the first sight is stored, for every room to read.
    effort = diary.days.get(day)
    return Daily(
        day,
        room[today].ends_at,
        ready=puzzle is not None and (effort is not None or diaries.ready(room, player or "")),
        puzzle=puzzle if effort else None,
        started_at=effort.seen_unix - room[today].zero_unix if effort else 0.0,
        days=diary.days,
        streak=diary.streak_on(day),
        longest=diary.longest,
        solved=diary.solved,
        ended=room[daily_deck].ended,
    )


def wanted_daily(room: Reader) -> Search | None:
    if room[settings].daily and room[today].day and is_attended(room) and todays_puzzle(room) is None:
        return search_of_day(room[today].day, room[today].seed)
    return None


@game.job(wanted_daily, seconds=SEARCH_SECONDS, pure=True)
def search_daily(search: Search) -> DailyFound:
    return DailyFound(*find_puzzle(search))


@game.command
def keep_daily(room: Room, command: DailyFound) -> Actions:
    yield DailyDealt(room[today].day, command.puzzle, command.optimal)


def open_day(room: Room, day: str) -> Puzzle:
    require(room[settings].daily, "not_daily", "This room does not have the daily puzzle.")
    # Other rooms may hear of midnight, and show the solution, a moment before this one.
    if day != room[today].day or room.now >= room[today].ends_at:
        raise Refused("wrong_day", "That is not today's puzzle. A new one comes at midnight UTC.")
    if (puzzle := todays_puzzle(room)) is None:
        raise Refused("not_ready", "Today's puzzle is still being set up. Try again in a moment.")
    return puzzle


@game.command
def open_daily(room: Context, command: OpenDaily) -> Actions:
    open_day(room, command.day)
    if command.day not in diaries.of(room, room.player).days:
        yield _counted(room.player, Effort(round(room[today].zero_unix + room.now, 3)))


@game.command
def submit_daily(room: Context, command: SubmitDaily) -> Actions:
    puzzle, player = open_day(room, command.day), room.player
    if (known := diaries.of(room, player).days.get(command.day)) is None:
        raise Refused("not_opened", "Open today's puzzle first.")
    moves, _, solved = play(puzzle, command.moves)
    require(solved, "not_solved", t("Those moves are no solution. {task}", task=puzzle.task))
    sent = room[daily_deck].lines.get(player)
    if sent is not None and len(sent.moves) <= len(moves):
        return
    yield DailySolved(player, room.members.people[player].name, moves)
    # Whole seconds, as the page shows them, so that two entries which read the same share a place.
    seconds = max(0, int(round(room[today].zero_unix + room.now - known.seen_unix, 2)))
    yield _counted(player, Effort(known.seen_unix, len(moves), seconds))


def _counted(player: PlayerId, effort: Effort) -> PlayhallResult:
    return PlayhallResult({player: 1}, details=effort, history=False)


@game.on
def end_day(room: Room, action: PlayhallDayBegan) -> Actions:
    cards, last = room[daily_deck], room[review].last
    # A clock that is set back ends no day.
    if cards.puzzle is None or action.day <= cards.day:
        return
    number, best, moves = last.number + 1 if last else 1, None, tuple[Move, ...]()
    if cards.lines:
        player, line = min(cards.lines.items(), key=lambda each: len(each[1].moves))
        best, moves = (
            Standing(player, line.name, len(line.moves), len(colors_in(line.moves)), True),
            line.moves,
        )
    yield DayEnded(
        cards.day, Result(number, cards.puzzle, write_code(cards.puzzle), best, moves, cards.optimal)
    )
    yield NotebooksCleared()
    for player, line in cards.lines.items():
        if player in room.members.people:
            yield LineNoted(player, Line(number, line.moves))
