"""A puzzle, and what moves do to it. `view/sliding.ts` does the same in the browser."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from playhall import State, t
from playhall.games.robots import solver
from playhall.games.robots.board import COLORS, Board, Color, Goal
from playhall.games.robots.solver import Direction
from playhall.games.robots.solver.board import AXES


class Move(State):
    color: Color
    direction: Direction


class Puzzle(State):
    board: Board
    robots: tuple[int, ...]  # Their squares, in the order of COLORS.
    goal: int  # An index into the board's goals.
    any_robot: bool = False  # Any robot may take the goal, whatever its colour.
    must_turn: bool = False  # The robot that takes it must have moved along both a row and a column.

    @property
    def target(self) -> Goal:
        return self.board.goals[self.goal]

    @property
    def task(self) -> str:
        """What a solution must do, as a sentence."""
        goal = {"color": t(self.target.color), "shape": t(self.target.shape)}
        if self.any_robot:
            task = t("Any robot may take the {color} {shape}", **goal)
        else:
            task = t("The {color} robot must take the {color} {shape}", **goal)
        return t(
            "{task}, and must turn at least once on its way." if self.must_turn else "{task}.", task=task
        )


class Played(NamedTuple):
    moves: tuple[Move, ...]  # Without those that were blocked.
    robots: tuple[int, ...]
    solved: bool


class Solution(NamedTuple):
    moves: tuple[Move, ...] | None
    proven: bool  # False if time or memory ran out, so that there may be one after all.


_tracks = lru_cache(maxsize=64)(solver.Board)


def play(puzzle: Puzzle, moves: Iterable[Move]) -> Played:
    """Slide the robots from their start squares. A blocked move is no move, and is left out."""
    tracks, robots, made = _tracks(puzzle.board.walls), list(puzzle.robots), []
    for move in moves:
        robot = COLORS.index(move.color)
        stop = tracks.slide(robots[robot], move.direction, robots)
        if stop != robots[robot]:
            robots[robot] = stop
            made.append(move)
    target = puzzle.target
    taker = COLORS[robots.index(target.square)] if target.square in robots else None
    arrived = taker is not None and (puzzle.any_robot or taker == target.color)
    turned = len({AXES[move.direction] for move in made if move.color == taker}) == 2
    return Played(tuple(made), tuple(robots), arrived and (turned or not puzzle.must_turn))


def solve_puzzle(
    puzzle: Puzzle,
    seconds: float,
    longest: int | None = None,
    after: Sequence[Move] = (),
    megabytes: float = solver.MEGABYTES,
) -> Solution:
    """The fewest moves that solve it under its own rules, once those in `after` have been made."""
    target = puzzle.target
    result = solver.solve(
        puzzle.board.walls,
        puzzle.robots,
        None if puzzle.any_robot else COLORS.index(target.color),
        target.square,
        must_turn=puzzle.must_turn,
        after=[solver.Move(COLORS.index(move.color), move.direction) for move in after],
        seconds=seconds,
        megabytes=megabytes,
        max_moves=longest,
    )
    if result.moves is None:
        return Solution(None, result.ran_out not in ("time", "memory"))
    return Solution(tuple(Move(COLORS[move.robot], move.direction) for move in result.moves), True)


def colors_in(moves: Iterable[Move]) -> tuple[Color, ...]:
    """The robots that move, in an order that does not tell which goes first."""
    moved = {move.color for move in moves}
    return tuple(color for color in COLORS if color in moved)
