"""The game of `turns` on a board of any size, to show what a large state costs."""

from typing import Annotated

from playhall import Action, Actions, Command, Context, Game, Map, Meta, Room, Started, State, field, require

game = Game("ledger", seats=2)


class Settings(State):
    cells: int = 9


class Board(State):
    cells: Map[int, int] = field(default_factory=Map)
    turn: int = 0


class Place(Command):
    cell: Annotated[int, Meta(ge=0)]


class Ruled(Action):
    cells: int


class Placed(Action):
    cell: int


settings = game.settings(Settings)
board = game.common(Board)


@board.reducer
def rule_cells(state: Board, action: Ruled) -> Board:
    return Board(Map(dict.fromkeys(range(action.cells), 0)))


@board.reducer
def write_turn(state: Board, action: Placed) -> Board:
    return Board(state.cells.set(action.cell, state.turn + 1), state.turn + 1)


@game.on
def set_up(room: Room, action: Started) -> Actions:
    yield Ruled(room[settings].cells)


@game.command
def place(room: Context, command: Place) -> Actions:
    require(room.seats[room[board].turn % 2] == room.player, "not_your_turn", "Wait for your turn.")
    require(command.cell in room[board].cells, "no_such_cell", "That cell is off the board.")
    yield Placed(command.cell)
