"""Storage in PostgreSQL, which many halls share. Opening a room takes its lease."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import Any

from playhall.storage.interface import (
    CLOCK_READINGS_MAX,
    PAGE_BYTES,
    ClockReading,
    HostedElsewhere,
    RoomKey,
    RoomRecord,
    RoomsLost,
    RoomWrite,
    Storage,
    StorageError,
    StoredRoom,
    sound_snapshot,
)
from playhall.storage.postgres.batch import Batch
from playhall.storage.postgres.database import Connections, transaction
from playhall.storage.postgres.gathering import Gatherer
from playhall.storage.postgres.leases import UNKNOWN_EPOCH, Leases
from playhall.storage.postgres.results import PostgresResults
from playhall.storage.postgres.schema import FORMAT_VERSION, RESULTS_FROM_VERSION
from playhall.storage.results import MemoryResults, ResultStore

SHARED_CONNECTIONS = 4
READ_SECONDS = 30.0
RESIGN_SECONDS = 2.0
DUE_ROOMS_MAX = 5000
ROOMS_PER_OPENING_MAX = 100
PAGE_ENTRIES_MAX = 512

_RECORD = ", ".join(RoomRecord._fields)
_PAGE = f"""array(SELECT entry FROM (
        SELECT seq, entry, sum(octet_length(entry)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS bytes
        FROM log WHERE room = id AND log.seq > {{after}} ORDER BY seq LIMIT {PAGE_ENTRIES_MAX}
    ) AS page WHERE bytes - octet_length(entry) < {PAGE_BYTES} ORDER BY seq)"""
_CONTENTS = f"snapshots.seq, checksum, snapshot, {_PAGE.format(after='coalesce(snapshots.seq, 0)')}"
_OPEN = f"""WITH found AS (
        SELECT rooms.*, origin + greatest($3 - stopped, 0) AS resumed
        FROM unnest($1::text[], $2::text[]) AS wanted(game, name) JOIN rooms USING (game, name)),
    restarted AS (
        UPDATE rooms SET origin = resumed, stopped = NULL FROM found
        WHERE rooms.id = found.id AND rooms.stopped = found.stopped)
    SELECT {_RECORD.replace("origin", "resumed")}, {_CONTENTS}
    FROM found LEFT JOIN snapshots ON snapshots.room = id"""
_READ = f"""SELECT {_RECORD}, {_CONTENTS}
    FROM rooms LEFT JOIN snapshots ON snapshots.room = id WHERE game = $1 AND name = $2"""
_READ_PAGE = f"SELECT {_PAGE.format(after='$2')} FROM rooms WHERE id = $1"
_LENGTH = "SELECT (SELECT max(seq) FROM log WHERE room = $1) FROM rooms WHERE id = $1"
# The rows found say whether a log is at its end. Fewer are deleted if another node has just swept this page.
_SWEEP = f"""WITH next AS (SELECT room FROM discarded ORDER BY room LIMIT 16 FOR UPDATE SKIP LOCKED),
    page AS (SELECT ctid AS place FROM log WHERE room = ANY(array(TABLE next)) LIMIT {PAGE_ENTRIES_MAX}),
    swept AS (DELETE FROM log WHERE ctid = ANY(array(TABLE page))),
    done AS (
        DELETE FROM discarded
        WHERE room = ANY(array(TABLE next)) AND (SELECT count(*) FROM page) < {PAGE_ENTRIES_MAX})
    SELECT FROM next"""
_ADD_READING = f"""WITH added AS (INSERT INTO clock_readings (uptime, unix) VALUES ($1, $2) RETURNING id)
    DELETE FROM clock_readings WHERE id <= (TABLE added) - {CLOCK_READINGS_MAX}"""
_DUE = f"""SELECT game, name FROM rooms WHERE wake <= $1 AND NOT hosted AND NOT EXISTS (
        SELECT FROM leases WHERE (leases.game, leases.name) = (rooms.game, rooms.name))
    AND ($2::text[] IS NULL OR game = ANY($2)) ORDER BY wake LIMIT {DUE_ROOMS_MAX}"""


def new_node_id() -> int:
    return secrets.randbits(63)


def _is_full(page: list[bytes]) -> bool:
    return len(page) == PAGE_ENTRIES_MAX or sum(map(len, page)) >= PAGE_BYTES


class PostgresStorage(Storage):
    """Made by `connect`. Whoever hosts rooms on it must call `leases.renew` well within the lease's time."""

    def __init__(
        self, signing_key: bytes, clock: float, pools: Sequence[Connections], lease_seconds: float, node: int
    ) -> None:
        self.signing_key = signing_key
        self.clock = clock
        self.shared, self._writer, heartbeat = self._pools = pools
        self.leases = Leases(self.shared, heartbeat, lease_seconds, node)
        self.results: ResultStore = PostgresResults(self.shared)
        self.games: list[str] | None = None  # If set, only their rooms are ever due.
        self._opened: dict[int, tuple[RoomKey, int]] = {}  # A log's room, and the epoch it was read under.
        self._opening = Gatherer(self._open_rooms, ROOMS_PER_OPENING_MAX)
        self._is_node = self._read_only = self._failed = False
        self.outdated = False  # Its format is an earlier one, which only `read_only` leaves as it is.

    @classmethod
    async def connect(
        cls,
        url: str,
        *,
        node: int | None = None,
        lease_seconds: float = 60.0,
        survive_power_cut: bool = True,
        read_only: bool = False,
    ) -> "PostgresStorage":
        """With `read_only` it is no node of the cluster, and opens rooms without their leases."""
        async with transaction(url, read_only=read_only) as connection:
            signing_key, clock = await connection.fetchrow("SELECT signing_key, clock FROM hall")
            version = await connection.fetchval("SELECT version FROM format")
        # Leases need not wait for the disk: the first commit that relies on one is behind it in the WAL.
        pools = (
            await Connections.open(url, SHARED_CONNECTIONS, READ_SECONDS),
            await Connections.open(url, 1, max(lease_seconds, 5), durable=survive_power_cut),
            await Connections.open(url, 1, lease_seconds),
        )
        storage = cls(signing_key, clock, pools, lease_seconds, node or new_node_id())
        storage._read_only, storage.outdated = read_only, version < FORMAT_VERSION
        if version < RESULTS_FROM_VERSION:
            storage.results = MemoryResults()
        if not read_only:
            storage._is_node = True
            try:
                for pool in pools:  # Later, the database may have no connection left to give.
                    await pool.fetch("SELECT")
                storage.clock = await storage.leases.join()
            except StorageError:
                await storage.close()
                raise
        return storage

    async def open_room(self, key: RoomKey) -> StoredRoom | None:
        if self._read_only:
            rows = await self.shared.fetch(_READ, *key)
            return self._stored_room(rows[0]) if rows else None
        stored = await self._opening.get(key)
        if isinstance(stored, HostedElsewhere):
            raise stored
        return stored

    async def _open_rooms(self, keys: list[RoomKey]) -> dict[RoomKey, StoredRoom | HostedElsewhere]:
        leases = self.leases
        epochs = {key: leases.epochs[key] for key in await leases.claim(keys)}
        rooms: dict[RoomKey, StoredRoom | HostedElsewhere] = {
            key: HostedElsewhere(f"Another node hosts {key.game}/{key.name}.")
            for key in keys
            if key not in epochs
        }
        if not epochs:
            return rooms
        # A statement of its own, so that it sees any commit that the claim had to wait for.
        rows = await self.shared.fetch(_OPEN, *zip(*epochs, strict=True), leases.shared_clock())
        for row in rows:
            stored = self._stored_room(row)
            key = RoomKey(stored.record.game, stored.record.name)
            self._opened[stored.record.id] = key, epochs[key]
            rooms[key] = stored
        return rooms

    def _stored_room(self, row: Sequence[Any]) -> StoredRoom:
        *fields, seq, checksum, snapshot, entries = row
        record = self._record(fields)
        if sound_snapshot(record, snapshot, checksum) is not snapshot:
            return StoredRoom(record, None, [], more=True)
        return StoredRoom(record, snapshot, entries, seq or 0, more=_is_full(entries))

    async def commit(self, writes: Sequence[RoomWrite], clock: float) -> None:
        leases = self.leases
        leases.check_joined()
        leases.set_clock(clock)  # Each renewal stores it.
        self.clock = clock
        failed, self._failed = self._failed, True
        try:
            if writes:
                await self._write(writes)
            elif failed:  # Only a write shows that the database takes them again.
                await self._writer.fetch("UPDATE hall SET clock = clock")
        except RoomsLost:
            self._failed = False
            raise
        self._failed = False

    async def _write(self, writes: Sequence[RoomWrite]) -> None:
        leases = self.leases
        await self._lease_new_logs(writes)
        batch, held = Batch(leases.lead), {}
        for write in writes:
            if lease := self._opened.get(write.room_id):
                held[write.room_id] = lease
                batch.add(lease[1], write)
        standing = set((await self._writer.fetch(*batch.statement()))[0][0]) if held else set()
        lost = set()
        for write in writes:
            key, epoch = held.get(write.room_id, (None, UNKNOWN_EPOCH))
            if epoch not in standing:
                lost.add(write.room_id)
            if epoch not in standing or write.delete or (write.record and not write.record.hosted):
                if self._opened.get(write.room_id) == (key, epoch):
                    del self._opened[write.room_id]
                if key and epoch in batch.released and leases.epochs.get(key) == epoch:
                    del leases.epochs[key]
        if lost:
            raise RoomsLost(lost)

    async def _lease_new_logs(self, writes: Sequence[RoomWrite]) -> None:
        new = {
            write.room_id: RoomKey(write.record.game, write.former_name or write.record.name)
            for write in writes
            if write.first_seq == 1 and write.record and write.room_id not in self._opened
        }
        if unopened := {key for key in new.values() if key not in self.leases.epochs}:
            await self.leases.claim(unopened)
        epochs = self.leases.epochs
        self._opened |= {room: (key, epochs[key]) for room, key in new.items() if key in epochs}

    async def abandon(self, keys: set[RoomKey]) -> None:
        """Free the leases of rooms that left memory without a last commit."""
        self._opened = {room: lease for room, lease in self._opened.items() if lease[0] not in keys}
        await self.leases.abandon(keys)

    def forfeit(self) -> None:
        """Fail every commit and claim, until `leases.rejoin`."""
        self._opened.clear()
        self.leases.forfeit()

    async def due_rooms(self, before: float) -> list[RoomKey]:
        if not self.leases.joined:
            return []
        return [RoomKey(*row) for row in await self.shared.fetch(_DUE, before - self.leases.lead, self.games)]

    async def find_room(self, key: RoomKey) -> RoomRecord | None:
        rows = await self.shared.fetch(f"SELECT {_RECORD} FROM rooms WHERE game = $1 AND name = $2", *key)
        return self._record(rows[0]) if rows else None

    async def list_rooms(self, updated_before_unix: float | None = None) -> list[RoomRecord]:
        query = f"""SELECT {_RECORD} FROM rooms WHERE updated_unix < coalesce($1, 'infinity'::float8)
            ORDER BY game, name"""
        return [self._record(row) for row in await self.shared.fetch(query, updated_before_unix)]

    async def latest_rooms(self, containing: str, count: int) -> list[RoomRecord]:
        query = f"""SELECT {_RECORD} FROM rooms WHERE strpos(game || '/' || name, $1) > 0
            ORDER BY updated_unix DESC LIMIT $2"""
        return [self._record(row) for row in await self.shared.fetch(query, containing, count)]

    async def rooms_beginning(self, game: str, prefix: str) -> list[RoomRecord]:
        query = f"SELECT {_RECORD} FROM rooms WHERE game = $1 AND name >= $2 AND name < $3"
        rows = await self.shared.fetch(query, game, prefix, prefix + "\U0010ffff")
        return [self._record(row) for row in rows]

    async def stream_log(self, room_id: int, after_seq: int = 0) -> AsyncIterator[bytes]:
        begun = False
        while rows := await self.shared.fetch(_READ_PAGE, room_id, after_seq):
            ((page,),) = rows
            for entry in page:
                yield entry
            if not _is_full(page):
                return
            begun, after_seq = True, after_seq + len(page)
        if begun:
            raise StorageError("The room was deleted while it was being read.")

    async def log_length(self, room_id: int) -> int:
        rows = await self.shared.fetch(_LENGTH, room_id)
        return int(rows[0][0] or 0) if rows else 0

    async def count_rooms(self) -> int:
        return int((await self.shared.fetch("SELECT count(*) FROM rooms"))[0][0])

    async def delete_rooms(self, room_ids: Sequence[int]) -> None:
        """A room that another node hosts is left alone."""
        rows = await self.shared.fetch("SELECT id, game, name FROM rooms WHERE id = ANY($1)", room_ids)
        rooms = {RoomKey(game, name): room for room, game, name in rows}
        won = await self.leases.claim(rooms) if rooms else set()
        epochs, batch = self.leases.epochs, Batch(self.leases.lead)
        for key in won:
            batch.add(epochs[key], RoomWrite(rooms[key], 0, delete=True))
            self._opened.pop(rooms[key], None)
        if won:
            await self.shared.fetch(*batch.statement())
        for key in won:
            if epochs.get(key) in batch.released:
                del epochs[key]

    async def sweep(self) -> None:
        while await self.shared.fetch(_SWEEP):
            pass

    async def read_clock_readings(self) -> list[ClockReading]:
        rows = await self.shared.fetch("SELECT uptime, unix FROM clock_readings ORDER BY id")
        return [ClockReading(uptime + self.leases.lead, unix) for uptime, unix in rows]

    async def add_clock_reading(self, reading: ClockReading) -> None:
        await self.shared.fetch(_ADD_READING, reading.uptime - self.leases.lead, reading.unix)

    async def read_bans(self) -> dict[str, float]:
        return dict(await self.shared.fetch("SELECT subject, until_unix FROM bans"))

    async def write_ban(self, subject: str, until_unix: float | None) -> None:
        if until_unix is None:
            await self._writer.fetch("DELETE FROM bans WHERE subject = $1", subject)
        else:
            query = "INSERT INTO bans VALUES ($1, $2) ON CONFLICT (subject) DO UPDATE SET until_unix = $2"
            await self._writer.fetch(query, subject, until_unix)

    async def close(self) -> None:
        if self._is_node:
            self._is_node = False
            with contextlib.suppress(StorageError, TimeoutError):  # Then the leases run out by themselves.
                await asyncio.wait_for(self.leases.resign(), RESIGN_SECONDS)
        for pool in self._pools:
            pool.close()

    def _record(self, row: Sequence[Any]) -> RoomRecord:
        record, lead = RoomRecord(*row), self.leases.lead
        wake = None if record.wake is None else max(record.wake + lead, 0.0)
        return record._replace(origin=record.origin + lead, wake=wake)
