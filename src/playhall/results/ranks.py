"""Ranks that cost the same at any number of players.

A score is written as a few bytes that sort best first. For each prefix of those bytes, one row counts the
scores that go on with each next byte. A rank is then a sum over one row per byte, all read at once.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from playhall.results.rows import Changes, read, under
from playhall.storage.results import ResultStore

NUMBERS_MAX = 3
DECIMALS = 3
MAGNITUDE_MAX = 10**12
_DIGITS = 14  # Of one number, in hexadecimal.
_MIDDLE = 16**_DIGITS // 2

_Counts = dict[str, int]  # By the next byte.


def sortable(score: Sequence[float], lowest_first: bool) -> str:
    sign = 1 if lowest_first else -1
    return "".join([f"{_MIDDLE + sign * round(number * 10**DECIMALS):0{_DIGITS}x}" for number in score])


def _path(board: str, code: str) -> list[tuple[str, str]]:
    """The row for each byte, and that byte."""
    return [(f"ranks/{board}/{at}/{code[:at]}", code[at : at + 2]) for at in range(0, len(code), 2)]


async def move_counts(changes: Changes, moves: Mapping[tuple[str, str], int]) -> None:
    """`moves` says, for a board and a sortable score, how many more entries have that score."""
    steps: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (board, code), step in moves.items():
        for row, byte in _path(board, code):
            steps[row][byte] += step
    rows = [row for row, bytes_moved in steps.items() if any(bytes_moved.values())]
    await changes.load(rows)
    for row in rows:
        counts = changes.get(row, _Counts) or {}
        for byte, step in steps[row].items():
            counts[byte] = counts.get(byte, 0) + step
            if not counts[byte]:
                del counts[byte]
        changes.put(row, counts or None)


async def standings(
    store: ResultStore, board: str, codes: Sequence[str]
) -> tuple[list[tuple[int, int]], int]:
    """For each score, how many entries are better and how many are equal; and how many there are in all."""
    paths, root = [_path(board, code) for code in codes], f"ranks/{board}/0/"
    found = await store.get({root, *(row for path in paths for row, _ in path)})
    rows = defaultdict(dict, {row: read(stored, _Counts) for row, stored in found.items()})
    return [
        (
            sum(count for row, byte in path for other, count in rows[row].items() if other < byte),
            rows[path[-1][0]].get(path[-1][1], 0),
        )
        for path in paths
    ], sum(rows[root].values())


async def spread(store: ResultStore, board: str, lowest_first: bool, count: int) -> list[tuple[float, int]]:
    """The best values of a score's first number, each with how many entries have it."""
    start, end = under(f"ranks/{board}/{_DIGITS - 2}")
    return [
        (
            (int(row.removeprefix(start) + byte, 16) - _MIDDLE) * (1 if lowest_first else -1) / 10**DECIMALS,
            held,
        )
        for row, stored in await store.scan(start, end, count)
        for byte, held in sorted(read(stored, _Counts).items())
    ][:count]
