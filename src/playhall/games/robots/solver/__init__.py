"""Shortest solutions for one to five robots on a board of 16 by 16 squares.

A square is `16 * y + x`, from the top left. `walls` has one number per square, with the bits 1 north,
2 east, 4 south and 8 west, set on both sides of a wall. The edge of the board always stops a robot.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from . import bounds, search
from .board import DIRECTIONS, ROBOTS_MAX, SIDE, SQUARES, Board, Direction, check_position
from .budget import Budget, OutOfBudget

__all__ = [
    "COMPILED",
    "DIRECTIONS",
    "ROBOTS_MAX",
    "SIDE",
    "SQUARES",
    "Board",
    "Direction",
    "Move",
    "Result",
    "Status",
    "check_position",
    "solve",
]

COMPILED = not search.__file__.endswith((".py", ".pyc"))

Status = Literal["solved", "unsolvable", "out_of_budget"]


class Move(NamedTuple):
    robot: int
    """An index into the `robots` given to `solve`."""
    direction: Direction


class Result(NamedTuple):
    status: Status
    moves: tuple[Move, ...] | None = None
    """A shortest solution, or None unless the status is "solved"."""


def solve(
    walls: Sequence[int],
    robots: Sequence[int],
    goal_robot: int,
    goal_square: int,
    *,
    seconds: float = 60,
    megabytes: float = 96,
    max_moves: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Result:
    """Find the fewest moves that bring `robots[goal_robot]` to `goal_square`.

    "unsolvable" is a proof. "out_of_budget" means that `seconds`, `megabytes` or `max_moves` ran out first.
    `progress` is called with each higher number of moves that a solution is known to need.
    Raises ValueError, naming the cause, for a position that cannot exist.
    """
    board = Board(walls)
    check_position(robots, goal_robot, goal_square)
    budget = Budget(seconds, megabytes, max_moves, progress)
    start = [robots[goal_robot], *sorted(set(robots) - {robots[goal_robot]})]
    solo = bounds.solo_moves(board, goal_square)
    try:
        for table, states_max in _stages(board, goal_square, solo, budget):
            try:
                path = search.Search(board, start, solo, table, states_max, budget).run()
            except search.Full:
                continue
            return Result("unsolvable") if path is None else Result("solved", _moves(robots, path))
    except OutOfBudget:
        pass
    return Result("out_of_budget")


def _stages(board: Board, goal: int, solo: bytearray, budget: Budget) -> Iterator[tuple[bytearray, int]]:
    """Ever better and dearer bounds, each with the size of search that is worth trying before the next."""
    yield bounds.rook_table(board, goal, budget), 2_000
    yield bounds.pair_table(board, solo, budget), search.STATES_MAX


def _moves(robots: Sequence[int], path: list[set[int]]) -> tuple[Move, ...]:
    """The search does not tell helpers apart, so replay its positions to see who moved."""
    squares = list(robots)
    moves = []
    for before, after in pairwise(path):
        (origin,), (stop,) = before - after, after - before
        robot = squares.index(origin)
        squares[robot] = stop
        if origin // SIDE == stop // SIDE:
            moves.append(Move(robot, "right" if stop > origin else "left"))
        else:
            moves.append(Move(robot, "down" if stop > origin else "up"))
    return tuple(moves)
