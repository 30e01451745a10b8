"""Lower bounds on the moves that a position needs. `bounds.pxd` gives the C types.

No move lowers a bound by more than one. The search relies on that to meet each position by a shortest way.
"""

from .board import SQUARES, STEPS, Board
from .budget import Budget

NEVER = 255  # No number of moves will do. Real distances stop growing at 254.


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
                        moves[origin] = _one_more(moves[stop])
                        queue.append(origin)
    return moves


def rook_table(board: Board, goal: int, budget: Budget) -> bytearray:
    """At [helper][goal robot]: the moves needed if the goal robot could stop anywhere, like a rook."""
    moves = bytearray([NEVER]) * SQUARES
    moves[goal] = 0
    _spread(board, moves, budget)
    return moves * SQUARES


def pair_table(board: Board, solo: bytearray, budget: Budget) -> bytearray:
    """At [helper][goal robot]: the moves needed if this helper is the last one to stop the goal robot.

    Both travel like rooks to their places, the goal robot runs into the helper, and it goes on solo.
    """
    table = bytearray([NEVER]) * (SQUARES * SQUARES)
    for stop in range(SQUARES):
        for heading in range(4):
            if solo[stop] != NEVER and board.reach[4 * stop + heading]:
                blocker = stop + STEPS[heading]
                for origin in _behind(board, stop, heading):
                    at = origin * SQUARES + blocker
                    table[at] = min(table[at], _one_more(solo[stop]))
    _spread(board, table, budget)
    table = bytearray().join([table[blocker::SQUARES] for blocker in range(SQUARES)])
    _spread(board, table, budget)
    return table


def _behind(board: Board, stop: int, heading: int) -> range:
    """The squares from which a robot with this heading comes to `stop`."""
    back = heading ^ 2
    step = STEPS[back]
    return range(stop + step, stop + step * (board.reach[4 * stop + back] + 1), step)


def _spread(board: Board, table: bytearray, budget: Budget) -> None:
    """Let the robot of the table's first index make rook moves beforehand, at a cost of one each."""
    width = len(table) // SQUARES
    nowhere = bytes([NEVER]) * width
    changed = True
    while changed:
        changed = False
        for run in board.across + board.down:
            budget.check_clock()
            best = bytearray(nowhere)
            for square in run:
                _keep_least(best, table, square * width, width)
            for square in run:
                changed |= _offer_one_move(best, table, square * width, width)


# These two loops have no branches, so that the C compiler turns them into vector instructions.


def _keep_least(best: bytearray, table: bytearray, start: int, width: int) -> None:
    for column in range(width):
        best[column] = min(best[column], table[start + column])


def _offer_one_move(best: bytearray, table: bytearray, start: int, width: int) -> bool:
    changes = 0
    for column in range(width):
        old = table[start + column]
        new = min(old, _one_more(best[column]))
        table[start + column] = new
        changes |= old ^ new
    return changes != 0


def _one_more(moves: int) -> int:
    return moves + (moves < 254)
