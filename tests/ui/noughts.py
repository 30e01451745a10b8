"""The smallest game with a view in Python."""

from collections.abc import Iterable
from typing import Annotated

import playhall
from playhall import Action, Actions, Command, Context, Meta, PlayerId, PlayerView, Room, State, require, ui

game = playhall.Game("noughts", seats=2, rematch=True)
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Board(State):
    cells: tuple[str | None, ...] = (None,) * 9
    turn: PlayerId | None = None


class Place(Command):
    cell: Annotated[int, Meta(ge=0, le=8)]


class Changed(Action):
    board: Board


board = game.common(Board)


@board.reducer
def change(state: Board, action: Changed) -> Board:
    return action.board


@game.on
def start(room: Room, action: playhall.Started) -> Actions:
    yield Changed(Board(turn=room.seats[0]))


@game.command
def place(room: Context, command: Place) -> Actions:
    cells = list(room[board].cells)
    require(room[board].turn == room.player, "not_your_turn", "Wait for your turn.")
    require(cells[command.cell] is None, "taken", "That is taken.")
    mark = cells[command.cell] = "XO"[room.seats.index(room.player)]
    yield Changed(Board(tuple(cells), room.after(room.player)))
    if any(all(cells[cell] == mark for cell in line) for line in LINES):
        yield playhall.Finished((room.player,))
    elif all(cells):
        yield playhall.Finished(())


@game.moves
def moves(view: PlayerView) -> Iterable[Place]:
    if view[board].turn == view.player:
        yield from (Place(cell) for cell, mark in enumerate(view[board].cells) if mark is None)


@game.render
def show(view: PlayerView) -> ui.Element:
    squares = [ui.Cell(mark, on_click=Place(cell)) for cell, mark in enumerate(view[board].cells)]
    return ui.Column(ui.Turn(view[board].turn), ui.Grid(squares, columns=3), ui.PlayAgain())
