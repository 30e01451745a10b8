"""Thin Ice: leap like a chess knight, and the floe that you leave sinks. The last one who can leap wins.

It shows a queue for each time control, matching by rating, ratings for up to four, and a game over days.
"""

from collections.abc import Iterable
from typing import Annotated

import playhall
from playhall import (
    Action,
    Actions,
    Command,
    Context,
    Meta,
    PlayerId,
    PlayerView,
    Reader,
    Result,
    Room,
    State,
    replace,
    require,
    ui,
)

game = playhall.Game(
    "thin-ice", seats=(2, 4), start="ready", queue=True, rematch=True,
    summary="Leap like a knight. Each floe that you leave sinks.",
)  # fmt: skip

SIDE = 6
CORNERS = (0, SIDE * SIDE - 1, SIDE - 1, SIDE * SIDE - SIDE)
COLORS = ("red", "yellow", "green", "purple")
HOUR, DAY = 3600, 86_400


class Settings(State):
    turn_seconds: Annotated[float, Meta(ge=1, le=7 * DAY, description="Time for each leap")] = 30.0


class Ice(State):
    floes: dict[PlayerId, int] = {}  # Where each player stands, in the order of play.
    sunk: tuple[int, ...] = ()
    out: tuple[PlayerId, ...] = ()  # The first to be out comes first.
    turn: PlayerId | None = None
    deadline: float | None = None


class Career(State):
    streak: int = 0  # Wins in a row.


class Leap(Command):
    floe: Annotated[int, Meta(ge=0, lt=SIDE * SIDE)]


class Dealt(Action):
    floes: dict[PlayerId, int]


class Leapt(Action):
    player: PlayerId
    floe: int


class WentOut(Action):
    player: PlayerId


class TurnGiven(Action):
    turn: PlayerId | None
    deadline: float | None


settings = game.settings(Settings, presets={"Blitz": {"turn_seconds": 8}, "Over days": {"turn_seconds": DAY}})
ice = game.common(Ice)

game.queue_for(near_ratings=True, fill_seconds=6)  # Play now. Each queue has its own ratings.
game.queue_for("Blitz", near_ratings=True)
game.queue_for("Over days")

# Whoever has hours for a leap need not stay online. In a quick game, nobody is waited for for long.
game.when_offline(
    hold_seats=lambda room: room[settings].turn_seconds >= HOUR,
    grace_seconds=lambda room: min(60, 3 * room[settings].turn_seconds),
)
game.waiting_for(lambda room: room[ice].turn)

results = game.results()
results.ratings()
results.leaderboard(
    "wins", total=lambda result, player: result.players[player].won, period="week", title="Wins this week"
)
careers = results.profiles(Career)


@careers.reducer
def count_streak(career: Career, result: Result[None], player: PlayerId) -> Career:
    return Career(career.streak + 1 if result.players[player].won else 0)


@ice.reducer
def update_ice(state: Ice, action: Dealt | Leapt | WentOut | TurnGiven) -> Ice:
    match action:
        case Dealt(floes):
            return Ice(floes)
        case Leapt(player, floe):
            return replace(state, floes=state.floes | {player: floe}, sunk=(*state.sunk, state.floes[player]))
        case WentOut(player):
            return replace(state, out=(*state.out, player))
        case TurnGiven(turn, deadline):
            return replace(state, turn=turn, deadline=deadline)


def within_reach(state: Ice, player: PlayerId) -> list[int]:
    row, column = divmod(state.floes[player], SIDE)
    free = (floe for floe in range(SIDE * SIDE) if floe not in (*state.sunk, *state.floes.values()))
    return [floe for floe in free if abs((floe // SIDE - row) * (floe % SIDE - column)) == 2]


def still_in(room: Reader) -> list[PlayerId]:
    return [player for player in room[ice].floes if player not in room[ice].out]


def pass_turn(room: Room, after: PlayerId) -> Actions:
    """To the next who can leap. Those before them are out."""
    order = list(room[ice].floes)
    at = order.index(after) + 1
    for player in order[at:] + order[:at]:
        if player in room[ice].out or len(still_in(room)) == 1:
            continue
        if within_reach(room[ice], player):
            yield TurnGiven(player, room.now + room[settings].turn_seconds)
            return
        yield WentOut(player)
    ranking = (*still_in(room), *reversed(room[ice].out))
    yield TurnGiven(None, None)
    yield playhall.Finished(ranking[:1], places={player: place for place, player in enumerate(ranking, 1)})


@game.on
def deal(room: Room, action: playhall.Started) -> Actions:
    """The longer someone's winning streak, the later they leap."""
    shuffled = room.random.sample(room.seats, len(room.seats))
    order = sorted(shuffled, key=lambda seat: careers.of(room, seat).streak)
    yield Dealt(dict(zip(order, CORNERS, strict=False)))
    yield from pass_turn(room, order[-1])


@game.command
def leap(room: Context, command: Leap) -> Actions:
    require(room[ice].turn == room.player, "not_your_turn", "Wait for your turn.")
    require(command.floe in within_reach(room[ice], room.player), "out_of_reach", "You cannot leap there.")
    yield Leapt(room.player, command.floe)
    yield from pass_turn(room, room.player)


def drop_out(room: Room, player: PlayerId) -> Actions:
    yield WentOut(player)
    if player == room[ice].turn or len(still_in(room)) == 1:
        yield from pass_turn(room, player)


@game.timer(lambda room: room[ice].deadline)
def time_out(room: Room) -> Actions:
    if turn := room[ice].turn:
        yield from drop_out(room, turn)


@game.on
def forfeit(room: Room, action: playhall.Left) -> Actions:
    if room[ice].turn and action.player in still_in(room):
        yield from drop_out(room, action.player)


@game.moves
def moves(view: PlayerView) -> Iterable[Leap]:
    if view.player and view[ice].turn == view.player:
        yield from map(Leap, within_reach(view[ice], view.player))


@game.render(assets="assets")
def show(view: PlayerView) -> ui.Element:
    state = view[ice]
    pieces = {
        player: ui.Piece("grey" if player in state.out else color, number)
        for number, (player, color) in enumerate(zip(state.floes, COLORS, strict=False), 1)
    }
    standing = {floe: pieces[player] for player, floe in state.floes.items()}
    floes = [
        None if floe in state.sunk else ui.Cell(standing.get(floe), on_click=Leap(floe), color="#cfe8f5")
        for floe in range(SIDE * SIDE)
    ]
    return ui.Column(
        ui.Turn(state.turn, state.deadline, hint="Leap like a knight in chess."),
        ui.Row(ui.Player(player, pieces[player], marked=player == state.turn) for player in state.floes),
        ui.Grid(floes, columns=SIDE, label="Ice"),
        ui.PlayAgain(),
    )
