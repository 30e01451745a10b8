"""Makes every move in a batch of positions at once. `batch.pxd` gives the C types.

The batch is held in rows: one row per robot, one column per position. Each loop does one small thing to a
whole row and has no branch, so the C compiler vectorises it, or at least the processor never has to guess.

A *key* packs a position, a byte per robot: the goal robot lowest, then the helpers in rising order, since
it does not matter which helper is which. Bits 40 and 41 are the axes along which the goal robot still *owes*
a move, under the rule that it must turn.
"""

from collections.abc import Iterable

from .board import ACROSS, UPRIGHT, Board
from .bounds import Table

COLUMNS = 256
CHILDREN_MAX = COLUMNS * 5 * 4
SQUARE_BITS = (1 << 40) - 1


def key_of(goal_robot: int, helpers: Iterable[int], owed: int) -> int:
    return int.from_bytes([goal_robot, *sorted(helpers)], "little") | owed << 40


class Batch:
    """Call `use`, put positions in `keys`, `wanted` and `size`, call `expand`, and read the results."""

    def __init__(self, board: Board, robots: int, solo: bytearray, turning: bool) -> None:
        self.reach = board.reach
        self.robots = robots
        self.solo = solo
        self.turning = turning
        self.size = 0
        self.keys = list(bytes(COLUMNS))
        self.wanted = bytearray(COLUMNS)

        # Results: the children whose bound is the wanted one, and each column's next higher bound, or 255.
        self.children = 0
        self.child_keys = list(bytes(CHILDREN_MAX))
        self.child_columns = bytearray(CHILDREN_MAX)
        self.next_bounds = bytearray(COLUMNS)

        # Five rows for the robots, one for where the moving one stops, and one of zeros.
        self.squares = bytearray(7 * COLUMNS)
        self.places = list(bytes(COLUMNS))
        self.entries = bytearray(COLUMNS)
        self.distances = bytearray(COLUMNS)
        self.bounds = bytearray(COLUMNS)
        self.resting_bounds = bytearray(COLUMNS)
        self.chosen = bytearray(COLUMNS)
        self.owed = bytearray(COLUMNS)

    def use(self, table: Table) -> None:
        """Take bounds from this table of pairs or triples."""
        self.table = table
        self.triples = len(table) > 1 << 16

    def expand(self) -> None:
        self.children = 0
        for column in range(self.size):
            self.next_bounds[column] = 255
        for robot in range(self.robots):
            for column in range(self.size):
                self.squares[robot * 256 + column] = self.keys[column] >> 8 * robot & 255
        for mover in range(self.robots):
            # The table entries that leave the mover out hold for all four of its moves.
            for column in range(self.size):
                self.bounds[column] = 255
            self._lower_bounds(mover, False)
            for column in range(self.size):
                self.resting_bounds[column] = self.bounds[column]
            for heading in range(4):
                self._slide(mover, heading)
                for column in range(self.size):
                    self.bounds[column] = self.resting_bounds[column]
                self._lower_bounds(mover, True)
                if self.turning:
                    self._charge_for_turn(mover, heading)
                self._choose_children(mover)

    def _slide(self, mover: int, heading: int) -> None:
        """Read as one long line, the board puts a robot in another row further off than any wall.

        So the nearest robot ahead is found by subtraction. For columns, the board is mirrored first.
        """
        row = mover * 256
        backwards = 255 if heading in (0, 3) else 0
        vertical = heading in (0, 2)
        for column in range(self.size):
            self.distances[column] = self.reach[4 * self.squares[row + column] + heading]
        for other in range(self.robots):
            if other != mover:
                for column in range(self.size):
                    here = _along(self.squares[row + column], vertical, backwards)
                    there = _along(self.squares[other * 256 + column], vertical, backwards)
                    gap = (there - here - 1) & 255
                    self.distances[column] = min(self.distances[column], gap)
        step = (16 if vertical else 1) * (-1 if backwards else 1)
        for column in range(self.size):
            self.squares[5 * 256 + column] = self.squares[row + column] + step * self.distances[column]

    def _lower_bounds(self, mover: int, moved: bool) -> None:
        """Apply either the table entries that depend on the mover, at its stop, or all the rest."""
        goal_row = _row(0, mover)
        if moved == (mover == 0):
            for column in range(self.size):
                self.bounds[column] = min(self.bounds[column], self.solo[self.squares[goal_row + column]])
        for first in range(1, self.robots):
            if self.triples:
                for second in range(first + 1, self.robots):
                    if moved == (mover in (0, first, second)):
                        # With the mover as the last index, its four stops lie close together in memory.
                        resting, last = (second, first) if first == mover else (first, second)
                        self._look_up(goal_row, _row(resting, mover), _row(last, mover))
            elif moved == (mover in (0, first)):
                self._look_up(6 * 256, goal_row, _row(first, mover))

    def _look_up(self, first_row: int, second_row: int, third_row: int) -> None:
        for column in range(self.size):
            place = self.squares[first_row + column] << 8 | self.squares[second_row + column]
            self.places[column] = place << 8 | self.squares[third_row + column]
        for column in range(self.size):  # The shorter this loop, the more cache misses overlap.
            self.entries[column] = self.table[self.places[column]]
        for column in range(self.size):
            self.bounds[column] = min(self.bounds[column], self.entries[column])

    def _charge_for_turn(self, mover: int, heading: int) -> None:
        """Each axis that is owed takes a move. So a bound of 0 still means that the puzzle is solved."""
        paid = (UPRIGHT if heading in (0, 2) else ACROSS) if mover == 0 else 0
        for column in range(self.size):
            owed = self.keys[column] >> 40 & (3 ^ paid)
            self.owed[column] = owed
            self.bounds[column] = max(self.bounds[column], owed - (owed >> 1))

    def _choose_children(self, mover: int) -> None:
        for column in range(self.size):
            bound = self.bounds[column] | _all_if(self.distances[column] == 0)
            later = bound | _all_if(bound <= self.wanted[column])
            self.bounds[column] = bound
            self.next_bounds[column] = min(self.next_bounds[column], later)
        count = 0
        for column in range(self.size):
            self.chosen[count] = column
            count += self.bounds[column] == self.wanted[column]
        for child in range(count):
            column = self.chosen[child]
            self.child_keys[self.children + child] = self._child_key(column, mover)
            self.child_columns[self.children + child] = column
        if self.turning:
            for child in range(self.children, self.children + count):
                axes = self.owed[self.child_columns[child]]
                self.child_keys[child] = self.child_keys[child] & SQUARE_BITS | axes << 40
        self.children += count

    def _child_key(self, column: int, mover: int) -> int:
        stop = self.squares[5 * 256 + column]
        if mover == 0:
            return self.keys[column] >> 8 << 8 | stop
        key = 0
        for helper in range(self.robots - 1, 0, -1):  # One pass of an insertion sort.
            if helper != mover:
                square = self.squares[helper * 256 + column]
                key = key << 8 | max(stop, square)
                stop = min(stop, square)
        return (key << 8 | stop) << 8 | self.squares[column]


def _row(robot: int, mover: int) -> int:
    return 256 * (5 if robot == mover else robot)


def _along(square: int, vertical: bool, backwards: int) -> int:
    """A square's number when the board is read in the direction of a move."""
    return ((square << 4 | square >> 4) & 255 if vertical else square) ^ backwards


def _all_if(condition: bool) -> int:
    return 255 if condition else 0
