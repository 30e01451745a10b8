"""A whole puzzle as 44 characters, for links."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from zlib import crc32

from playhall import t
from playhall.games.robots.board import CENTRE, CORNERS, SYMBOLS, Layout, Nook, build, layout_of
from playhall.games.robots.puzzle import Puzzle
from playhall.games.robots.solver import check_position

CODE_LENGTH = 44
_CHECK_BYTES = 3
_ANY_ROBOT, _MUST_TURN = 64, 128  # Spare bits of the goal's byte.


def write_code(puzzle: Puzzle) -> str:
    spurs, nooks = layout_of(puzzle.board)
    body = bytes(
        (
            *(nook.square for nook in nooks),
            *_pack([CORNERS.index(nook.corner) for nook in nooks], bits=2),
            *_pack(list(spurs), bits=4),
            *puzzle.robots,
            puzzle.goal | _ANY_ROBOT * puzzle.any_robot | _MUST_TURN * puzzle.must_turn,
        )
    )
    return urlsafe_b64encode(body + _check(body)).decode()


def read_code(code: str) -> Puzzle:
    """Raises ValueError, naming the cause. Whether the puzzle can be solved is for the dealer to prove."""
    if not re.fullmatch(rf"[A-Za-z0-9_-]{{{CODE_LENGTH}}}", code):
        raise ValueError(
            t(
                "its code should be {length} letters and digits, so it may have been cut off",
                length=CODE_LENGTH,
            )
        )
    data = urlsafe_b64decode(code)
    body = data[:-_CHECK_BYTES]
    if data[-_CHECK_BYTES:] != _check(body):
        raise ValueError(t("its code has been changed or mistyped"))
    squares, corners, spurs, robots, goal = body[:16], body[16:20], body[20:24], tuple(body[24:29]), body[29]
    goal, rules = goal & ~(_ANY_ROBOT | _MUST_TURN), goal
    nooks = map(Nook, squares, (CORNERS[corner] for corner in _unpack(corners, bits=2)))
    board = build(Layout(_unpack(spurs, bits=4), tuple(nooks)))
    if goal >= len(SYMBOLS):
        raise ValueError(t("its goal is not on the board"))
    if not set(robots).isdisjoint(CENTRE):
        raise ValueError(t("a robot stands in the centre"))
    check_position(robots, 0, board.goals[goal].square)
    return Puzzle(board, robots, goal, bool(rules & _ANY_ROBOT), bool(rules & _MUST_TURN))


def _check(body: bytes) -> bytes:
    return crc32(body).to_bytes(4)[:_CHECK_BYTES]


def _pack(values: list[int], bits: int) -> bytes:
    return sum(value << bits * place for place, value in enumerate(values)).to_bytes(4)


def _unpack(data: bytes, bits: int) -> tuple[int, ...]:
    return tuple(int.from_bytes(data) >> shift & (1 << bits) - 1 for shift in range(0, 32, bits))
