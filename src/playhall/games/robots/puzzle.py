"""A puzzle, and what moves do to it. `view/sliding.ts` does the same in the browser."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from playhall import State
from playhall.games.robots import solver
from playhall.games.robots.board import COLORS, Board, Color, Goal
from playhall.games.robots.solver import Direction


class Move(State):
    color: Color
    direction: Direction


class Puzzle(State):
    board: Board
    robots: tuple[int, ...]  # Their squares, in the order of COLORS.
    goal: int  # An index into the board's goals.

    @property
    def target(self) -> Goal:
        return self.board.goals[self.goal]


class Played(NamedTuple):
    moves: tuple[Move, ...]  # Without those that were blocked.
    robots: tuple[int, ...]
    solved: bool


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
    return Played(tuple(made), tuple(robots), robots[COLORS.index(target.color)] == target.square)


def colors_in(moves: Iterable[Move]) -> tuple[Color, ...]:
    """The robots that move, in an order that does not tell which goes first."""
    moved = {move.color for move in moves}
    return tuple(color for color in COLORS if color in moved)
