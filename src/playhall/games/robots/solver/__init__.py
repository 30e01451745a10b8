"""Shortest solutions for one to five robots on a board of 16 by 16 squares.

A square is `16 * y + x`, from the top left. `walls` has one number per square, with the bits 1 north,
2 east, 4 south and 8 west, set on both sides of a wall. The edge of the board always stops a robot.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from . import bounds, search
from .batch import key_of
from .board import (
    ACROSS,
    AXES,
    DIRECTIONS,
    ROBOTS_MAX,
    SIDE,
    SQUARES,
    UPRIGHT,
    Board,
    Direction,
    check_position,
)
from .budget import Budget, Limit, OutOfBudget

__all__ = [
    "COMPILED",
    "DIRECTIONS",
    "MEGABYTES",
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
MEGABYTES = 80  # Leaves room for the interpreter in a process of 128 MB.
PAIRS_FROM_STATES = 4_000
TRIPLES_FROM_STATES = 150_000

Status = Literal["solved", "unsolvable", "out_of_budget"]


class Move(NamedTuple):
    robot: int
    """An index into the `robots` given to `solve`."""
    direction: Direction


class _Answer(NamedTuple):
    status: Status
    moves: tuple[Move, ...] | None = None
    """A shortest solution, or None unless the status is "solved"."""


class Result(_Answer):
    ran_out: Limit | None = None
    """What ended a search that is out of budget. It is outside the tuple, which callers unpack as a pair."""


def solve(
    walls: Sequence[int],
    robots: Sequence[int],
    goal_robot: int | None,
    goal_square: int,
    *,
    must_turn: bool = False,
    after: Sequence[Move] = (),
    seconds: float = 60,
    megabytes: float = MEGABYTES,
    max_moves: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Result:
    """Find the fewest moves that bring `robots[goal_robot]` to `goal_square`, or with None any robot.

    With `must_turn`, the robot that takes the goal must move both along a row and along a column.
    `after` has moves that are already made: they count towards that, and the answer is the rest.
    "unsolvable" is a proof. "out_of_budget" means that `seconds`, `megabytes` or `max_moves` ran out first.
    `progress` is called with each higher number of moves that a solution is known to need.
    Raises ValueError, naming the cause, for a position that cannot exist.
    """
    board = Board(walls)
    check_position(robots, goal_robot, goal_square)
    budget = Budget(seconds, megabytes, max_moves, progress)
    squares, owed = list(robots), [ACROSS | UPRIGHT if must_turn else 0] * len(robots)
    for robot, direction in after:
        if (stop := board.slide(squares[robot], direction, squares)) != squares[robot]:
            squares[robot] = stop
            owed[robot] &= ~AXES[direction]
    takers = range(len(robots)) if goal_robot is None else [goal_robot]
    starts = [key_of(squares[taker], set(squares) - {squares[taker]}, owed[taker]) for taker in takers]
    solo = bounds.solo_moves(board, goal_square)
    # Better bounds cost more to build, so each waits until the search has cost about as much.
    stages = [
        bounds.Stage(0, lambda: bounds.rook_table(board, goal_square, budget)),
        bounds.Stage(PAIRS_FROM_STATES, lambda: bounds.pair_table(board, solo, budget)),
    ]
    search_bytes = budget.bytes_max - SQUARES**2
    if COMPILED and len(robots) >= 3 and budget.bytes_max >= 2 * SQUARES**3:
        stages.append(bounds.Stage(TRIPLES_FROM_STATES, lambda: bounds.triple_table(board, solo, budget)))
        search_bytes -= SQUARES**3
    try:
        path = search.Search(board, len(robots), starts, solo, search_bytes, budget).run(stages)
    except OutOfBudget as error:
        result = Result("out_of_budget")
        result.ran_out = error.limit
        return result
    return Result("unsolvable") if path is None else Result("solved", _moves(squares, path))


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
