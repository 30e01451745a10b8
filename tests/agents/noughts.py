"""Tic-tac-toe as a newcomer might write it: plain strings, a timer, and nothing for bots."""

from typing import Annotated

import playhall
from playhall import Action, Command, Context, Meta, Room, State, require

game = playhall.Game("noughts", seats=2)
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Grid(State):
    cells: tuple[str, ...] = ("",) * 9
    turn: int = 0
    deadline: float = 30.0


class Mark(Command):
    cell: Annotated[int, Meta(ge=0, le=8)]


class Marked(Action):
    cell: int
    deadline: float


grid = game.common(Grid)


@grid.reducer
def update(state: Grid, action: Marked) -> Grid:
    cells = (*state.cells[: action.cell], "XO"[state.turn], *state.cells[action.cell + 1 :])
    return Grid(cells, 1 - state.turn, action.deadline)


@game.command
def mark(room: Context, command: Mark):
    require(room.seats[room[grid].turn] == room.player, "not_your_turn", "Wait for your turn.")
    require(not room[grid].cells[command.cell], "taken", "That square is taken.")
    yield Marked(command.cell, room.now + 30)
    cells = room[grid].cells
    if any(cells[a] == cells[b] == cells[c] != "" for a, b, c in LINES):
        yield playhall.Finished((room.player,))
    elif all(cells):
        yield playhall.Finished()


@game.timer(lambda room: room[grid].deadline)
def time_out(room: Room):
    yield playhall.Finished((room.seats[1 - room[grid].turn],))
