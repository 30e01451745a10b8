"""Tic-tac-toe with no view, results or bots, so that a page can add them."""

from typing import Annotated

from playhall import *
from playhall.testing import *

game = Game("noughts", seats=2)


class Board(State):
    cells: tuple[str | None, ...] = (None,) * 9
    x: PlayerId | None = None
    turn: PlayerId | None = None


class Place(Command):
    cell: Annotated[int, Meta(ge=0, le=8)]


class Placed(Action):
    cell: int
    mark: str
    turn: PlayerId | None


class Began(Action):
    x: PlayerId


board = game.common(Board)


@board.reducer
def update_board(state: Board, action: Began | Placed) -> Board:
    if isinstance(action, Began):
        return Board(x=action.x, turn=action.x)
    cells = (*state.cells[: action.cell], action.mark, *state.cells[action.cell + 1 :])
    return Board(cells, state.x, action.turn)


@game.on
def begin(room: Room, action: Started) -> Actions:
    yield Began(room.seats[0])


@game.command
def place(room: Context, command: Place) -> Actions:
    require(room[board].turn == room.player, "not_your_turn", "Wait for your turn.")
    require(room[board].cells[command.cell] is None, "cell_taken", "That square is taken.")
    yield Placed(command.cell, "x" if room.player == room[board].x else "o", room.after(room.player))
    if None not in room[board].cells:
        yield Finished((room.player,))
