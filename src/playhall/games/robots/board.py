"""Boards: where the walls and the sixteen goals are, and how a new one is drawn.

A square is `16 * y + x`, from the top left. Grid line `k` lies between squares `k - 1` and `k`.
"""

from collections.abc import Sequence
from itertools import product
from math import dist
from random import Random
from typing import Literal, NamedTuple, get_args

from playhall import State
from playhall.games.robots.solver import SIDE, SQUARES

Color = Literal["red", "green", "blue", "yellow", "silver"]
Shape = Literal["moon", "planet", "cross", "gear"]
COLORS: tuple[Color, ...] = get_args(Color)
SYMBOLS: tuple[tuple[Color, Shape], ...] = tuple(product(COLORS[:4], get_args(Shape)))

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
CORNERS = (NORTH | WEST, NORTH | EAST, SOUTH | EAST, SOUTH | WEST)
CENTRE = (119, 120, 135, 136)
OPEN_SQUARES = tuple(square for square in range(SQUARES) if square not in CENTRE)

_GOAL_RANGES = (range(1, 7), range(9, 15))
_SPUR_RANGES = (range(2, 8), range(9, 15))
# The eight short walls at right angles to the rim: a rim square's row or column, and its possible lines.
_SPURS = tuple(product((NORTH, EAST, SOUTH, WEST), _SPUR_RANGES))
_ACROSS = {NORTH: (0, -1, SOUTH), EAST: (1, 0, WEST), SOUTH: (0, 1, NORTH), WEST: (-1, 0, EAST)}


class Goal(State):
    color: Color
    shape: Shape
    square: int


class Board(State):
    walls: tuple[int, ...]  # For each square, the sum of its walled sides. Both sides of a wall have it.
    goals: tuple[Goal, ...]  # In the order of SYMBOLS.


class Nook(NamedTuple):
    """A goal's square, and the L-shaped wall round one of its corners."""

    square: int
    corner: int


class Layout(NamedTuple):
    """All that differs between two boards."""

    spurs: tuple[int, ...]  # The grid line of each short wall on the rim.
    nooks: tuple[Nook, ...]  # In the order of SYMBOLS.


def random_board(random: Random) -> Board:
    while True:
        spurs = tuple(random.choice(lines) for _, lines in _SPURS)
        if nooks := _random_nooks(random, spurs):
            random.shuffle(nooks)
            return build(Layout(spurs, tuple(nooks)))


def _random_nooks(random: Random, spurs: Sequence[int]) -> list[Nook] | None:
    """Four to a quadrant, one facing each way; None if the first ones leave no room for the last."""
    joints = _spur_joints(spurs)
    nooks: list[Nook] = []
    for columns, rows, corner in product(_GOAL_RANGES, _GOAL_RANGES, CORNERS):
        places = [Nook(SIDE * y + x, corner) for x in columns for y in rows]
        random.shuffle(places)
        nook = next((place for place in places if _has_room(place, joints)), None)
        if nook is None:
            return None
        nooks.append(nook)
        joints.append(_elbow(nook))
    return nooks


def build(layout: Layout) -> Board:
    """Raises ValueError for a layout whose walls are out of place."""
    walls = [0] * SQUARES

    def add(square: int, sides: int) -> None:
        for side, (right, down, facing) in _ACROSS.items():
            if sides & side:
                walls[square] |= side
                x, y = square % SIDE + right, square // SIDE + down
                if 0 <= x < SIDE and 0 <= y < SIDE:
                    walls[SIDE * y + x] |= facing

    for square in CENTRE:
        add(square, NORTH | EAST | SOUTH | WEST)
    for edge, line in product(_ACROSS, range(SIDE)):
        add(_rim_square(edge, line), edge)
    for (edge, lines), line in zip(_SPURS, layout.spurs, strict=True):
        if line not in lines:
            raise ValueError("a wall on the rim is out of place")
        add(_rim_square(edge, line), _spur_side(edge))
    joints = _spur_joints(layout.spurs)
    for nook in layout.nooks:
        if not all(any(at in span for span in _GOAL_RANGES) for at in divmod(nook.square, SIDE)):
            raise ValueError("a goal is out of place")
        if not _has_room(nook, joints):
            raise ValueError("two walls are too close together")
        joints.append(_elbow(nook))
        add(*nook)
    goals = (Goal(*symbol, nook.square) for symbol, nook in zip(SYMBOLS, layout.nooks, strict=True))
    return Board(tuple(walls), tuple(goals))


def layout_of(board: Board) -> Layout:
    spurs = (
        next(line for line in lines if board.walls[_rim_square(edge, line)] & _spur_side(edge))
        for edge, lines in _SPURS
    )
    return Layout(tuple(spurs), tuple(Nook(goal.square, board.walls[goal.square]) for goal in board.goals))


def _rim_square(edge: int, along: int) -> int:
    last = SIDE - 1
    return {NORTH: along, EAST: SIDE * along + last, SOUTH: SIDE * last + along, WEST: SIDE * along}[edge]


def _spur_side(edge: int) -> int:
    return WEST if edge in (NORTH, SOUTH) else NORTH


def _spur_joints(spurs: Sequence[int]) -> list[tuple[int, int]]:
    """The grid points where the short walls meet the rim."""
    return [
        {NORTH: (line, 0), EAST: (SIDE, line), SOUTH: (line, SIDE), WEST: (0, line)}[edge]
        for (edge, _), line in zip(_SPURS, spurs, strict=True)
    ]


def _elbow(nook: Nook) -> tuple[int, int]:
    y, x = divmod(nook.square, SIDE)
    return x + bool(nook.corner & EAST), y + bool(nook.corner & SOUTH)


def _has_room(nook: Nook, joints: Sequence[tuple[int, int]]) -> bool:
    """Keeping joints apart also means that no square outside the centre has three walls."""
    elbow = _elbow(nook)
    return all(dist(elbow, joint) > 2 for joint in joints)
