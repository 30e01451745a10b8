from typing import Annotated, Literal

import playhall
from playhall import Action, Actions, Command, Context, Meta, PlayerId, Room, State, replace, require
from playhall.social import Chat, TurnClock

game = playhall.Game(
    "tictactoe", seats=2, title="Tic-tac-toe", view="dist/view.js", queue=True, rematch=True,
    summary="Three in a row, against a stranger, a friend or a bot.", locales="locales",
)  # fmt: skip

Mark = Literal["x", "o"]
Ending = Literal["line", "draw", "timeout", "left"]
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
LEISURELY_SECONDS = 3 * 86_400


class Settings(State):
    turn_seconds: Annotated[float, Meta(ge=1, le=3600, description="Time for each move")] = 20.0
    leisurely: bool = False  # Days for each move, and nobody need stay online.


class Board(State):
    cells: tuple[Mark | None, ...] = (None,) * 9
    x: PlayerId | None = None
    o: PlayerId | None = None
    turn: PlayerId | None = None
    deadline: float | None = None
    line: tuple[int, ...] = ()
    ending: Ending | None = None
    left: dict[PlayerId, str] = {}  # The name of X or O, once they are no longer among the members.


class Place(Command):
    cell: Annotated[int, Meta(ge=0, le=8)]


class Dealt(Action):
    x: PlayerId
    o: PlayerId


class Placed(Action):
    cell: int
    mark: Mark


class TurnGiven(Action):
    turn: PlayerId | None
    deadline: float | None


class Ended(Action):
    ending: Ending
    line: tuple[int, ...] = ()


settings = game.settings(Settings, presets={"Over days with a friend": {"leisurely": True}})
board = game.common(Board)
chat = Chat(game)
game.results().ratings()
game.waiting_for(lambda room: room[board].turn)
game.when_offline(hold_seats=lambda room: room[settings].leisurely)


@board.reducer
def update_board(state: Board, action: Dealt | Placed | TurnGiven | Ended | playhall.Left) -> Board:
    match action:
        case Dealt(x, o):
            return Board(x=x, o=o)
        case Placed(cell, mark):
            return replace(state, cells=(*state.cells[:cell], mark, *state.cells[cell + 1 :]))
        case TurnGiven(turn, deadline):
            return replace(state, turn=turn, deadline=deadline)
        case Ended(ending, line):
            return replace(state, turn=None, deadline=None, ending=ending, line=line)
        case playhall.Left(player, name):
            return (
                replace(state, left={**state.left, player: name}) if player in (state.x, state.o) else state
            )


def winning_line(cells: tuple[Mark | None, ...], mark: Mark) -> tuple[int, ...]:
    return next(((a, b, c) for a, b, c in LINES if mark == cells[a] == cells[b] == cells[c]), ())


def next_deadline(room: Room) -> float:
    return room.now + (LEISURELY_SECONDS if room[settings].leisurely else room[settings].turn_seconds)


@game.on
def wait_for_rival(room: Room, action: playhall.Created) -> Actions:
    if action.matched:
        yield TurnGiven(None, next_deadline(room))


@game.on
def deal(room: Room, action: playhall.Started) -> Actions:
    x, o = reversed(room.seats) if room[board].x == room.seats[0] else room.seats
    yield Dealt(x, o)
    yield TurnGiven(x, None if clock.among_friends(room) else next_deadline(room))


@game.command
def place(room: Context, command: Place) -> Actions:
    require(room[board].turn == room.player, "not_your_turn", "Wait for your turn.")
    require(room[board].cells[command.cell] is None, "cell_taken", "That square is taken.")
    mark: Mark = "x" if room.player == room[board].x else "o"
    yield Placed(command.cell, mark)
    if line := winning_line(room[board].cells, mark):
        yield from (Ended("line", line), playhall.Finished((room.player,)))
    elif None not in room[board].cells:
        yield from (Ended("draw"), playhall.Finished())
    else:
        yield TurnGiven(room.after(room.player), next_deadline(room))


def time_out(room: Room) -> Actions:
    turn, people = room[board].turn, room.members.people
    waited = tuple(seat for seat in room.seats if (seat != turn if turn else people[seat].online))
    yield from (Ended("timeout"), playhall.Finished(waited))


clock = TurnClock(
    game, turn=lambda room: room[board].turn, deadline=lambda room: room[board].deadline, timeout=time_out
)


@game.on
def forfeit(room: Room, action: playhall.Left) -> Actions:
    if action.seated and (room[board].turn or room[board].deadline is not None):
        yield from (Ended("left"), playhall.Finished(room.seats))
