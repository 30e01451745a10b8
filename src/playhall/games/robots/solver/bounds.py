"""Lower bounds on the moves that a position needs. `bounds.pxd` gives the C types.

No move lowers a bound by more than one. The search relies on that to meet each position by a shortest way.
"""

from collections.abc import Callable
from typing import NamedTuple

from .board import STEPS, Board
from .budget import Budget, zeros

Table = bytearray | memoryview

# Compiled, these are C variables that other modules cannot see.
SQUARES = 256
NEVER = 255  # No number of moves will do. Real distances stop growing at 254.
PAIRS = SQUARES * SQUARES


class Stage(NamedTuple):
    """A table that is worth building once the search holds this many positions."""

    from_states: int
    build: Callable[[], Table]


def solo_moves(board: Board, goal: int) -> bytearray:
    """For each square, the fewest moves to the goal when every move ends at a wall."""
    moves = bytearray([NEVER]) * SQUARES
    moves[goal] = 0
    queue = [goal]
    for stop in queue:
        for heading in range(4):
            if board.reach[4 * stop + heading] == 0:
                for origin in _behind(board, stop, heading):
                    if moves[origin] == NEVER:
                        moves[origin] = _plus(moves[stop], 1)
                        queue.append(origin)
    return moves


def rook_table(board: Board, goal: int, budget: Budget) -> bytearray:
    """At [goal robot][helper]: the moves needed if the goal robot could stop anywhere, like a rook."""
    moves = bytearray([NEVER]) * SQUARES
    moves[goal] = 0
    return _transposed(_spread(board, moves, budget) * SQUARES)


def pair_table(board: Board, solo: bytearray, budget: Budget) -> bytearray:
    """At [goal robot][helper]: the moves needed if this helper is the last one to stop the goal robot.

    Both travel like rooks to their places, the goal robot runs into the helper, and it goes on solo.
    """
    by_helper = _transposed(_spread(board, _last_collisions(board, solo), budget))
    return _transposed(_spread(board, by_helper, budget))


def triple_table(board: Board, solo: bytearray, budget: Budget) -> memoryview:
    """At [goal robot][helper][helper]: the moves needed if one of these is the last to stop the goal robot.

    Call that one the partner. Either the two get there on their own, or there is a last time that a third
    robot stops one of them. Until then all three travel like rooks; from then on the two are on their own.
    """
    duo = _duo_moves(board, solo, budget)
    after_partner_travels = _transposed(_spread(board, _transposed(duo), budget))
    after_goal_robot_travels = _spread(board, duo[:], budget)
    collisions = _collisions(board)
    approaches = bytearray().join(
        [_approach(board, stop, heading, budget) for stop, heading, _ in collisions]
    )

    table = zeros("B", SQUARES * PAIRS)
    for square in range(SQUARES):
        plane = bytearray([NEVER]) * PAIRS  # At [third robot][partner].
        for collision, (stop, _, blocker) in enumerate(collisions):
            row, approach = blocker * SQUARES, collision * SQUARES
            # The third robot stops the goal robot, or else the partner.
            _offer(plane, row, after_partner_travels, stop * SQUARES, SQUARES, approaches[approach + square])
            _offer(
                plane, row, approaches, approach, SQUARES, after_goal_robot_travels[square * SQUARES + stop]
            )
        _spread(board, plane, budget)
        for third in range(SQUARES):
            _offer(plane, third * SQUARES, duo, square * SQUARES, SQUARES, 0)
        _let_either_be_partner(plane)
        table[square * PAIRS : (square + 1) * PAIRS] = plane
    return table


def _let_either_be_partner(plane: bytearray) -> None:
    for block in range(0, 256, 16):  # In blocks, because a whole column does not stay in the cache.
        for row in range(block + 16):
            for column in range(block, block + 16):
                least = min(plane[row * 256 + column], plane[column * 256 + row])
                plane[row * 256 + column] = least
                plane[column * 256 + row] = least


def _collisions(board: Board) -> list[tuple[int, int, int]]:
    """Each way that one robot can stop another: where it stops, its heading, and where the blocker is."""
    return [
        (stop, heading, stop + STEPS[heading])
        for stop in range(SQUARES)
        for heading in range(4)
        if board.reach[4 * stop + heading] and board.reach[4 * stop + (heading ^ 2)]
    ]


def _last_collisions(board: Board, solo: bytearray) -> bytearray:
    """At [goal robot][helper]: the moves needed if it runs into the helper now and goes on solo."""
    table = bytearray([NEVER]) * PAIRS
    for stop, heading, blocker in _collisions(board):
        for origin in _behind(board, stop, heading):
            table[origin * SQUARES + blocker] = _plus(solo[stop], 1)
    return table


def _approach(board: Board, stop: int, heading: int, budget: Budget) -> bytearray:
    """For each square, the rook moves that end on `stop` with this heading."""
    moves = bytearray([NEVER]) * SQUARES
    for origin in _behind(board, stop, heading):
        moves[origin] = 1
    return _spread(board, moves, budget)


def _duo_moves(board: Board, solo: bytearray, budget: Budget) -> bytearray:
    """At [goal robot][helper]: real moves of just these two up to a last collision, then solo."""
    table = _last_collisions(board, solo)
    queues: list[list[int]] = [[] for _ in range(NEVER)]
    for pair in range(PAIRS):
        if table[pair] != NEVER:
            queues[table[pair]].append(pair)
    for moves, queue in enumerate(queues):
        budget.check_clock()
        for pair in queue:
            if table[pair] == moves:
                _undo_moves(board.reach, table, queues, pair, pair >> 8, pair & 255, SQUARES)
                _undo_moves(board.reach, table, queues, pair, pair & 255, pair >> 8, 1)
    return table


def _undo_moves(
    reach: bytearray,
    table: bytearray,
    queues: list[list[int]],
    pair: int,
    mover: int,
    other: int,
    stride: int,
) -> None:
    """Queue the pairs from which one move of `mover` leads to `pair`."""
    moves = _plus(table[pair], 1)
    for heading in range(4):
        step = STEPS[heading]
        if reach[4 * mover + heading] == 0 or mover + step == other:
            for distance in range(1, reach[4 * mover + (heading ^ 2)] + 1):
                if mover - distance * step == other:
                    break
                earlier = pair - distance * step * stride
                if moves < table[earlier]:
                    table[earlier] = moves
                    queues[moves].append(earlier)


def _behind(board: Board, stop: int, heading: int) -> range:
    """The squares from which a robot with this heading comes to `stop`."""
    back = heading ^ 2
    step = STEPS[back]
    return range(stop + step, stop + step * (board.reach[4 * stop + back] + 1), step)


def _spread(board: Board, table: bytearray, budget: Budget) -> bytearray:
    """Let the robot of the table's first index make rook moves beforehand, at one each. Works in place."""
    width = len(table) // SQUARES
    best = bytearray(width)
    reach = board.reach
    sweeps = 0
    changed = True
    while changed or sweeps < 2:
        budget.check_clock()
        changed = False
        back, forth, step = (0, 2, 16) if sweeps % 2 else (3, 1, 1)
        for square in range(SQUARES):
            if reach[4 * square + back] == 0:
                changed |= _spread_run(table, best, width, square, step, reach[4 * square + forth] + 1)
        sweeps += 1
    return table


def _spread_run(table: bytearray, best: bytearray, width: int, first: int, step: int, length: int) -> bool:
    """Every square between two walls is one rook move from the best of them."""
    for column in range(width):
        best[column] = table[first * width + column]
    for place in range(1, length):
        for column in range(width):
            best[column] = min(best[column], table[(first + place * step) * width + column])
    for column in range(width):
        best[column] = _plus(best[column], 1)
    changes = 0
    for place in range(length):
        row = (first + place * step) * width
        for column in range(width):
            least = min(table[row + column], best[column])
            changes |= least ^ table[row + column]
            table[row + column] = least
    return changes != 0


def _offer(table: bytearray, at: int, source: bytearray, start: int, width: int, cost: int) -> None:
    """Lower a row of `table` to a row of `source` plus `cost`."""
    if cost != 255:
        for column in range(width):
            table[at + column] = min(table[at + column], _plus(source[start + column], cost))


def _plus(moves: int, cost: int) -> int:
    room = 254 - cost
    return min(moves, room) + cost + (moves == 255)


def _transposed(table: bytearray) -> bytearray:
    result = cells = bytearray(PAIRS)
    for row in range(256):
        for column in range(256):
            cells[row * 256 + column] = table[column * 256 + row]
    return result
