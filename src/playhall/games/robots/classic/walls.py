"""A board's walls as the integers that the classic client has pictures for."""

from collections import Counter
from functools import lru_cache

from playhall.games.robots.board import CENTRE, EAST, NORTH, SOUTH, WEST
from playhall.games.robots.solver import SIDE

_CENTRE_CODES = dict(zip(CENTRE, range(256, 260), strict=True))
# The bit for a dot in each corner of a square, by that corner's offset from the square's top left.
_DOTS = {(1, 0): 16, (1, 1): 32, (0, 1): 64, (0, 0): 128}
# The client looks a value up and does no arithmetic on it. These have a correct picture.
_PICTURED = frozenset(
    {
        *(0, 16, 32, 48, 64, 80, 96, 128, 144, 160),
        *(1, 17, 33, 49, 65, 81, 129, 145, 161, 177, 193, 209),
        *(2, 18, 34, 50, 66, 82, 98, 114, 130, 146, 162, 178),
        *(4, 20, 36, 52, 68, 84, 100, 116, 132, 164, 196, 228),
        *(8, 24, 40, 72, 88, 104, 136, 152, 168, 200, 216, 232),
        *(3, 19, 51, 67, 83, 147, 179, 243, 6, 38, 54, 102, 118, 134, 166, 246),
        *(12, 28, 76, 92, 108, 204, 236, 252, 9, 41, 137, 153, 169, 201, 217, 249),
        *(5, 117, 133, 149, 165, 181, 197, 213, 229, 245, 10, 122, 186, 218, 234),
    }
)


@lru_cache(maxsize=64)
def wall_rows(walls: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """Rows from the top. Dots fill the corners where walls meet, unless that leaves no picture."""
    joints = _joints(walls)

    def value(x: int, y: int) -> int:
        square = SIDE * y + x
        dots = sum(bit for (right, down), bit in _DOTS.items() if (x + right, y + down) in joints)
        dotted = walls[square] | dots
        return _CENTRE_CODES.get(square, dotted if dotted in _PICTURED else walls[square])

    return tuple(tuple(value(x, y) for x in range(SIDE)) for y in range(SIDE))


def _joints(walls: tuple[int, ...]) -> set[tuple[int, int]]:
    """The grid points at which two or more walls end."""
    pieces = set()
    for square, sides in enumerate(walls):
        y, x = divmod(square, SIDE)
        ends = {
            NORTH: ((x, y), (x + 1, y)),
            EAST: ((x + 1, y), (x + 1, y + 1)),
            SOUTH: ((x, y + 1), (x + 1, y + 1)),
            WEST: ((x, y), (x, y + 1)),
        }
        pieces |= {piece for side, piece in ends.items() if sides & side}
    counts = Counter(point for piece in pieces for point in piece)
    return {point for point, count in counts.items() if count > 1}
