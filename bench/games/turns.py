"""Two players take turns, for ever, to write the turn's number in one of nine cells."""

from typing import Annotated

from playhall import Action, Actions, Command, Context, Game, Meta, State, require

game = Game("turns", seats=2)


class Board(State):
    cells: tuple[int, ...] = (0,) * 9
    turn: int = 0


class Place(Command):
    cell: Annotated[int, Meta(ge=0, le=8)]


class Placed(Action):
    cell: int


board = game.common(Board)


@board.reducer
def write_turn(state: Board, action: Placed) -> Board:
    cells = list(state.cells)
    cells[action.cell] = state.turn + 1
    return Board(tuple(cells), state.turn + 1)


@game.command
def place(room: Context, command: Place) -> Actions:
    require(room.seats[room[board].turn % 2] == room.player, "not_your_turn", "Wait for your turn.")
    yield Placed(command.cell)
