"""What the hall needs from a database. Entries and snapshots are opaque lines of JSON here.

Unless named otherwise, times are the hall's uptime, which outlasts restarts and stands still in an outage.
"""

import logging
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple, Protocol
from zlib import crc32

from msgspec import Struct

from playhall.storage.results import ResultStore

log = logging.getLogger("playhall")

PAGE_BYTES = 256 * 1024  # Logs are read and deleted about this much at a time.
CLOCK_READINGS_MAX = 1000


class StorageError(Exception):
    """The database could not be opened, read or written. The message is fit for the host."""


class DatabaseDamaged(StorageError):
    """Trying again will not help."""


class HostedElsewhere(StorageError):
    """Another server that shares this database has the room open."""


class RoomsLost(StorageError):
    """These logs were not written, because they have been opened since. The rest of the commit is stored."""

    def __init__(self, room_ids: set[int]) -> None:
        super().__init__(f"{len(room_ids)} rooms have been opened by another server.")
        self.room_ids = room_ids


class RoomKey(NamedTuple):
    game: str
    name: str


class RoomRecord(NamedTuple):
    id: int  # Of this log. A room that rolls over keeps its name and gets a new id.
    game: str
    name: str
    origin: float  # When the room's own clock read zero.
    played: bool  # Someone sent a command, so it is worth keeping.
    hosted: bool  # A server has it in memory, so `wake` is not up to date.
    wake: float | None
    updated_unix: float


class ClockReading(NamedTuple):
    """The hall's clock and the wall clock, at one moment."""

    uptime: float
    unix: float


class StoredRoom(NamedTuple):
    record: RoomRecord
    snapshot: bytes | None
    entries: list[bytes]  # Those after the snapshot, or the first page of them.
    snapshot_seq: int = 0  # Of the last entry that it includes.
    more: bool = False  # Whether the log may go on after `entries`.


def sound_snapshot(record: RoomRecord, snapshot: bytes | None, checksum: int | None) -> bytes | None:
    if snapshot is None or crc32(snapshot) == checksum:
        return snapshot
    log.warning("%s/%s is rebuilt from its log. Its snapshot fails its checksum.", record.game, record.name)
    return None


class RoomWrite(Struct, gc=False):
    """One room's share of a commit. The first write of a new room must carry its record."""

    room_id: int
    first_seq: int
    entries: list[bytes] = []
    record: RoomRecord | None = None
    snapshot: tuple[int, bytes] | None = None  # With the seq of the last entry that it includes.
    delete: bool = False
    former_name: str | None = None  # If the record gives the log another name.
    events: tuple[tuple[str, bytes], ...] = ()  # For the result store's inbox, each with its game.
    rows: dict[str, bytes | None] | None = None  # For its rows. No other room writes the same.


class Storage(Protocol):
    signing_key: bytes
    clock: float  # The hall's clock, as last stored.
    results: ResultStore

    async def open_room(self, key: RoomKey) -> StoredRoom | None:
        """A room to host, as of every commit that has ended. A stored room is opened before it is written."""

    async def commit(self, writes: Sequence[RoomWrite], clock: float) -> None:
        """Store all of the writes, in order, or none. After a `StorageError` it is unknown which.

        The exception is `RoomsLost`, which only a database with several servers raises.
        """

    async def due_rooms(self, before: float) -> list[RoomKey]:
        """Rooms that nobody hosts and that must wake by then, which includes those whose server died."""

    async def find_room(self, key: RoomKey) -> RoomRecord | None: ...

    async def list_rooms(self, updated_before_unix: float | None = None) -> list[RoomRecord]: ...

    async def latest_rooms(self, containing: str, count: int) -> list[RoomRecord]:
        """The last to be updated of those whose "game/name" has that text in it, newest first."""

    async def rooms_beginning(self, game: str, prefix: str) -> list[RoomRecord]:
        """Those whose name begins with that text."""

    def stream_log(self, room_id: int, after_seq: int = 0) -> AsyncIterator[bytes]:
        """The entries in order, read a page at a time. A reader who stops early pays for no more."""

    async def read_log(self, room_id: int, after_seq: int = 0) -> list[bytes]:
        """For a caller that keeps them all anyway."""
        return [entry async for entry in self.stream_log(room_id, after_seq)]

    async def log_length(self, room_id: int) -> int: ...

    async def count_rooms(self) -> int: ...

    async def delete_rooms(self, room_ids: Sequence[int]) -> None:
        """Delete these rooms at once. Their logs can no longer be read. The caller hosts none of them."""

    async def sweep(self) -> None:
        """Erase the logs of deleted rooms, in steps so small that commits hardly wait for them."""

    async def read_clock_readings(self) -> list[ClockReading]:
        """The last `CLOCK_READINGS_MAX` that were added, oldest first."""

    async def add_clock_reading(self, reading: ClockReading) -> None: ...

    async def read_bans(self) -> dict[str, float]:
        """The barred players and addresses, and the Unix time (or infinity) at which each ban ends."""

    async def write_ban(self, subject: str, until_unix: float | None) -> None:
        """None lifts the ban."""

    async def close(self) -> None: ...
