"""The walls, and how far they let a robot slide."""

from collections.abc import Collection, Sequence
from typing import Literal

SIDE = 16
SQUARES = SIDE * SIDE
ROBOTS_MAX = 5

Direction = Literal["up", "right", "down", "left"]
DIRECTIONS: tuple[Direction, ...] = ("up", "right", "down", "left")
STEPS = (-SIDE, 1, SIDE, -1)
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
ACROSS, UPRIGHT = 1, 2  # The axes. A robot has turned once it has moved along both.
AXES: dict[Direction, int] = {"up": UPRIGHT, "right": ACROSS, "down": UPRIGHT, "left": ACROSS}


class Board:
    """Raises ValueError unless `walls` describes a board."""

    def __init__(self, walls: Sequence[int]) -> None:
        if len(walls) != SQUARES:
            raise ValueError(f"a board has {SQUARES} squares, not {len(walls)}")
        for square, bits in enumerate(walls):
            if not 0 <= bits <= 15:
                raise ValueError(f"the walls at {_place(square)} must be a number from 0 to 15")
        across = [run for y in range(SIDE) for run in _runs(walls, y * SIDE, 1, EAST, WEST)]
        down = [run for x in range(SIDE) for run in _runs(walls, x, SIDE, SOUTH, NORTH)]
        # The squares that a lone robot would travel, at 4 * square + direction.
        self.reach = bytearray(4 * SQUARES)
        for runs, back, forth in ((across, 3, 1), (down, 0, 2)):
            for run in runs:
                for behind, square in enumerate(run):
                    self.reach[4 * square + back] = behind
                    self.reach[4 * square + forth] = len(run) - 1 - behind

    def slide(self, square: int, direction: Direction, robots: Collection[int]) -> int:
        """Where the robot on `square` stops."""
        heading = DIRECTIONS.index(direction)
        for _ in range(self.reach[4 * square + heading]):
            if square + STEPS[heading] in robots:
                break
            square += STEPS[heading]
        return square


def check_position(robots: Sequence[int], goal_robot: int | None, goal_square: int) -> None:
    """Raise ValueError unless the robots and the goal fit on a board."""
    if not 1 <= len(robots) <= ROBOTS_MAX:
        raise ValueError(f"a puzzle has 1 to {ROBOTS_MAX} robots, not {len(robots)}")
    for square in (*robots, goal_square):
        if not 0 <= square < SQUARES:
            raise ValueError(f"square {square} is off the board")
    for square in robots:
        if robots.count(square) > 1:
            raise ValueError(f"two robots stand on {_place(square)}")
    if goal_robot is not None and not 0 <= goal_robot < len(robots):
        raise ValueError(f"the goal is for robot {goal_robot}, but the robots are 0 to {len(robots) - 1}")


def _runs(walls: Sequence[int], first: int, step: int, ahead: int, behind: int) -> list[range]:
    """Cut one row or column at its walls."""
    runs = []
    end = first + SIDE * step
    for square in range(first + step, end, step):
        walled = bool(walls[square] & behind)
        if walled != bool(walls[square - step] & ahead):
            raise ValueError(
                f"the wall between {_place(square - step)} and {_place(square)} is set on one side only"
            )
        if walled:
            runs.append(range(first, square, step))
            first = square
    return [*runs, range(first, end, step)]


def _place(square: int) -> str:
    return f"[{square % SIDE}, {square // SIDE}]"
