"""The keys of the result store, and changes to it that are gathered and then written as one.

count                                   the id of the last event
result/ID                               a result
room/GAME/ROOM/ID                       a room's results
open/PLAYER/GAME/ROOM                   a seat in a game that is not over; rooms write these themselves
player/PLAYER/name                      as of their last result
player/PLAYER/played/ID                 their results; `unlisted` in place of `played` for the rest
player/PLAYER/tally/GAME                how many games, wins and draws
player/PLAYER/profile/GAME
player/PLAYER/rating/GAME/QUEUE         and its past values, under trend/GAME/QUEUE/ID
player/PLAYER/entry/BOARD               BOARD is GAME/NAME/QUEUE/PERIOD
order/BOARD/SCORE/ID/PLAYER             the same entry, where a scan finds the best first
ranks/BOARD/DEPTH/PREFIX                how many scores begin with each next byte
board/GAME/NAME                         its kind of period, for commands that do not load the game
code/…, code-of/…, code-end/…           short codes: see `hall/codes.py`
hook/GAME/DUE/ID                        an event that the game's hook has yet to take
device/EXPIRY/HASH                      the guest whom a one-time link stands for
spared/GAME/ROOM                        a room that holds its seats, which retention leaves alone
"""

from collections.abc import AsyncIterator, Iterable
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import quote

from playhall.core.declare.codec import decoder, encode
from playhall.storage.results import ResultStore

T = TypeVar("T")

ROWS_PER_PAGE = 500


def key(*parts: str | int) -> str:
    """Numbers sort by size."""
    return "/".join([_escaped(part) if isinstance(part, str) else f"{part:012x}" for part in parts])


@lru_cache(maxsize=256)
def _escaped(part: str) -> str:
    return quote(part, safe="")


def number_in(row_key: str) -> int:
    return int(row_key.rpartition("/")[2], 16)


def under(prefix: str) -> tuple[str, str]:
    """The range of the keys that continue this one."""
    return f"{prefix}/", f"{prefix}0"


async def pages_under(
    store: ResultStore, prefix: str, first: str = ""
) -> AsyncIterator[list[tuple[str, bytes]]]:
    start, end = under(prefix)
    start += first
    while page := await store.scan(start, end, ROWS_PER_PAGE):
        yield page
        start = page[-1][0] + " "


def read(stored: bytes, kind: type[T]) -> T:
    value: T = decoder(kind)(stored)
    return value


class Changes:
    """A row is loaded before it is read. `write` fails if another such write came after `version`."""

    def __init__(self, store: ResultStore, version: int) -> None:
        self._store = store
        self._version = version
        self._loaded: dict[str, bytes | None] = {}
        self._changed: dict[str, bytes | None] = {}

    async def load(self, keys: Iterable[str]) -> None:
        wanted = dict.fromkeys(each for each in keys if each not in self._loaded)
        self._loaded |= wanted | await self._store.get(wanted)

    def get(self, row_key: str, kind: type[T]) -> T | None:
        stored = self._changed[row_key] if row_key in self._changed else self._loaded[row_key]
        return None if stored is None else read(stored, kind)

    def put(self, row_key: str, value: Any) -> None:
        """None deletes the row."""
        self._changed[row_key] = None if value is None else encode(value)

    async def write(self, counted: Iterable[int] = ()) -> bool:
        rows = {each: value for each, value in self._changed.items() if value != self._loaded.get(each, b"")}
        return await self._store.write(rows, self._version, list(counted))
