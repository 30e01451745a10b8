"""Where all that outlives a room is kept: an inbox of events, and rows of JSON in the order of their keys.

Each database offers only these few operations, so ratings, ranks and history are written once, in
`playhall.results`, and behave alike on all of them. Keys are ASCII, and no key or value has a line break.
"""

from bisect import bisect_left, insort
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol, Self

Rows = Mapping[str, bytes | None]  # None deletes the row.


class InboxEvent(NamedTuple):
    number: int
    game: str
    event: bytes


class ResultStore(Protocol):
    """Each method may raise `StorageError`."""

    async def version(self) -> int:
        """How many conditional writes there have been."""

    async def read_inbox(self, games: Sequence[str] | None, count: int) -> list[InboxEvent]:
        """The oldest events that have not been counted: of these games, or of all."""

    async def get(self, keys: Collection[str]) -> dict[str, bytes]: ...

    async def scan(self, start: str, end: str, count: int, reverse: bool = False) -> list[tuple[str, bytes]]:
        """The first rows with `start <= key < end`; with `reverse`, the last ones, from the end."""

    async def write(self, rows: Rows, if_version: int | None = None, counted: Sequence[int] = ()) -> bool:
        """Change the rows and take those events from the inbox, all or nothing.

        With `if_version`, it does nothing and returns False if another such write has come between.
        """


class MemoryResults:
    """Where no database has any. It never waits, so its callers' coroutines need no event loop."""

    def __init__(self) -> None:
        self._version = self._events = 0
        self._inbox: dict[int, tuple[str, bytes]] = {}
        self._rows: dict[str, bytes] = {}
        self._keys: list[str] = []

    def __copy__(self) -> Self:
        twin = type(self)()
        vars(twin).update(vars(self), _inbox=self._inbox.copy(), _rows=self._rows.copy(), _keys=self._keys[:])
        return twin

    def commit(self, events: Sequence[tuple[str, bytes]], rows: Rows) -> None:
        """A room's share."""
        for event in events:
            self._events += 1
            self._inbox[self._events] = event
        for key, value in rows.items():
            if value is not None:
                if key not in self._rows:
                    insort(self._keys, key)
                self._rows[key] = value
            elif self._rows.pop(key, None) is not None:
                del self._keys[bisect_left(self._keys, key)]

    async def version(self) -> int:
        return self._version

    async def read_inbox(self, games: Sequence[str] | None, count: int) -> list[InboxEvent]:
        events = (InboxEvent(number, *each) for number, each in self._inbox.items())
        return [each for each in events if games is None or each.game in games][:count]

    async def get(self, keys: Collection[str]) -> dict[str, bytes]:
        return {key: self._rows[key] for key in keys if key in self._rows}

    async def scan(self, start: str, end: str, count: int, reverse: bool = False) -> list[tuple[str, bytes]]:
        keys = self._keys[bisect_left(self._keys, start) : bisect_left(self._keys, end)]
        return [(key, self._rows[key]) for key in (keys[::-1] if reverse else keys)[:count]]

    async def write(self, rows: Rows, if_version: int | None = None, counted: Sequence[int] = ()) -> bool:
        if if_version is not None:
            if if_version != self._version:
                return False
            self._version += 1
        self.commit((), rows)
        for number in counted:
            self._inbox.pop(number, None)
        return True
