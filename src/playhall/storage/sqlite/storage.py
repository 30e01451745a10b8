"""Storage in one SQLite file.

The log is appended in arrival order and has no index, because an index by room would dirty a page
per room at every commit. Each row points to its room's previous row instead. `rooms.head` is brought
up to date every few thousand rows; `hall.linked` says how far, and later rows are simply scanned.

Each statement gives up the interpreter lock, which a busy event loop is slow to hand back. So work
is done in few statements: many rows to an insert, and many entries to a result row.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from playhall.storage.interface import (
    CLOCK_READINGS_MAX,
    PAGE_BYTES,
    ClockReading,
    RoomKey,
    RoomRecord,
    RoomWrite,
    Storage,
    StorageError,
    StoredRoom,
    sound_snapshot,
)
from playhall.storage.sqlite import log
from playhall.storage.sqlite.folder import (
    connect,
    explain,
    lock_folder,
    prepare_database,
    stand_in_for_later_tables,
)
from playhall.storage.sqlite.reserve import Reserve, may_lack_space
from playhall.storage.sqlite.results import SqliteResults, result_statements
from playhall.storage.sqlite.thread import CallThread

T = TypeVar("T")

UNLINKED_ROWS_MAX = 5000
_PROBE_BYTES_MIN = 16 * 1024
_SWEEP_REST = 3  # Times as long as a step took.
_PLAY_SECONDS = 1.0  # After a room's write, others are expected for so long.
_BUSY_ROOMS = 24  # In one commit.
_ROWS_PER_INSERT = 128
_LOG_COLUMNS = 5
_RECORD = ", ".join(RoomRecord._fields)
# An upsert, since SQLite has UPDATE with FROM only from 3.33 on.
_LINK_HEADS = f"""INSERT INTO rooms ({_RECORD}, head) SELECT {_RECORD}, latest
    FROM (SELECT room, max(id) AS latest FROM log WHERE id > ? GROUP BY +room) JOIN rooms ON id = room
    WHERE true ON CONFLICT (id) DO UPDATE SET head = excluded.head"""
_SAVE_RECORD = f"""INSERT INTO rooms ({_RECORD}) VALUES ({", ".join("?" * len(RoomRecord._fields))})
    ON CONFLICT (id) DO UPDATE
    SET {", ".join(f"{name} = excluded.{name}" for name in RoomRecord._fields[1:])}"""


class SqliteStorage(Storage):
    """With `read_only`, it takes no lock and can read beside a live server."""

    def __init__(self, folder: Path, *, survive_power_cut: bool = True, read_only: bool = False) -> None:
        self.folder = folder
        try:
            with ExitStack() as opened:
                if read_only:
                    self.is_new = False
                    self._database = connect(folder, read_only=True)
                else:
                    opened.callback(lock_folder(folder).close)
                    self.is_new = prepare_database(folder)
                    self._reserve = Reserve(folder)
                    self._database = self._connect_writer(survive_power_cut)
                opened.callback(self._database.close)
                self._reading = connect(folder, read_only=True)
                opened.callback(self._reading.close)
                if read_only:
                    stand_in_for_later_tables(self._database)
                    stand_in_for_later_tables(self._reading)
                hall = self._database.execute("SELECT signing_key, clock FROM hall").fetchone()
                self._opened = opened.pop_all()
        except sqlite3.Error as error:
            raise explain(f"Cannot open the data folder {folder}", error) from error
        self.signing_key: bytes = hall[0]
        self.clock: float = hall[1]
        self._heads: dict[int, int | None] = {}  # The last row of each hosted room.
        self._position: tuple[int, int] | None = None  # The last row, and `hall.linked`.
        self._written_at = -inf  # When a room's write last came, on the event loop's clock.
        self._wanted_bytes = 0  # By the last commit, if it failed for lack of space.
        self._writer = CallThread("sqlite-writer")
        self._reader = CallThread("sqlite-reader")  # Long reads must not hold up commits.
        read, write = partial(self._run, self._reader), partial(self._run, self._writer)
        self.results = SqliteResults(self._reading, read, self._database, write, self._execute_together)

    def _connect_writer(self, survive_power_cut: bool) -> sqlite3.Connection:
        def attempt() -> sqlite3.Connection:
            with ExitStack() as opened:
                database = connect(self.folder, read_only=False)
                opened.callback(database.close)
                database.execute(f"PRAGMA synchronous = {'FULL' if survive_power_cut else 'NORMAL'}")
                database.execute("UPDATE rooms SET hosted = 0, wake = 0 WHERE hosted")
                if self._reserve.spent:
                    _checkpoint(database)
                self._reserve.refill(database)
                opened.pop_all()
            return database

        try:
            return attempt()
        except sqlite3.Error as error:
            if not may_lack_space(error):
                raise
        self._reserve.spend()
        return attempt()

    async def open_room(self, key: RoomKey) -> StoredRoom | None:
        return await self._run(self._writer, self._open_room, key)

    async def commit(self, writes: Sequence[RoomWrite], clock: float) -> None:
        # Under load the writer would interrupt the event loop each time that the interpreter lock is free.
        self._writer.set_patient(len(writes) >= _BUSY_ROOMS)
        if writes:
            self._written_at = asyncio.get_running_loop().time()
        await self._run(self._writer, self._commit_in_own_space, writes, clock)

    async def due_rooms(self, before: float) -> list[RoomKey]:
        query = "SELECT game, name FROM rooms WHERE wake <= ? AND NOT hosted ORDER BY wake"
        return [RoomKey(*row) for row in await self._select(query, before)]

    async def find_room(self, key: RoomKey) -> RoomRecord | None:
        return await self._run(self._reader, _find_room, self._reading, key)

    async def list_rooms(self, updated_before_unix: float | None = None) -> list[RoomRecord]:
        query = f"SELECT {_RECORD} FROM rooms WHERE updated_unix < coalesce(?, 1e99) ORDER BY game, name"
        return [_record(row) for row in await self._select(query, updated_before_unix)]

    async def latest_rooms(self, containing: str, count: int) -> list[RoomRecord]:
        query = f"""SELECT {_RECORD} FROM rooms WHERE instr(game || '/' || name, ?)
            ORDER BY updated_unix DESC LIMIT ?"""
        return [_record(row) for row in await self._select(query, containing, count)]

    async def rooms_beginning(self, game: str, prefix: str) -> list[RoomRecord]:
        query = f"SELECT {_RECORD} FROM rooms WHERE game = ? AND name >= ? AND name < ?"
        return [_record(row) for row in await self._select(query, game, prefix, prefix + "\U0010ffff")]

    async def stream_log(self, room_id: int, after_seq: int = 0) -> AsyncIterator[bytes]:
        database, begun = self._reading, False
        while stretch := await self._run(self._reader, log.read_stretch, database, room_id, after_seq):
            for entry in stretch.first:
                yield entry
            after_seq += len(stretch.first)
            for page in stretch.later:
                for entry in await self._run(self._reader, log.read_page, database, room_id, page):
                    yield entry
                after_seq = page.last_seq
            if stretch.ends_log:
                return
            begun = True
        if begun:
            raise StorageError("The room was deleted while it was being read.")

    async def log_length(self, room_id: int) -> int:
        return await self._run(self._reader, log.length, self._reading, room_id)

    async def count_rooms(self) -> int:
        return int((await self._select("SELECT count(*) FROM rooms"))[0][0])

    async def delete_rooms(self, room_ids: Sequence[int]) -> None:
        writes = [RoomWrite(room, 0, delete=True) for room in room_ids]
        await self._write_for_host(lambda: self._commit(writes, self.clock))

    def drop_snapshots(self) -> None:
        """For new rules that keep the old version number. Call it while nothing else is being written."""
        self._database.execute("DELETE FROM snapshots")

    async def sweep(self) -> None:
        now = asyncio.get_running_loop().time
        while True:
            began = now()
            if not await self._write_for_host(self._sweep_some):
                return
            if self._written_at > began - _PLAY_SECONDS:  # People are playing, and get most of the time.
                await asyncio.sleep(_SWEEP_REST * (now() - began))

    async def read_clock_readings(self) -> list[ClockReading]:
        rows = await self._select("SELECT uptime, unix FROM clock_readings ORDER BY id")
        return [ClockReading(*row) for row in rows]

    async def add_clock_reading(self, reading: ClockReading) -> None:
        statements = [
            ("INSERT INTO clock_readings (uptime, unix) VALUES (?, ?)", reading),
            ("DELETE FROM clock_readings WHERE id <= last_insert_rowid() - ?", (CLOCK_READINGS_MAX,)),
        ]
        await self._run(self._writer, self._execute_together, statements)

    async def read_bans(self) -> dict[str, float]:
        return dict(await self._select("SELECT subject, until_unix FROM bans"))

    async def write_ban(self, subject: str, until_unix: float | None) -> None:
        statement: tuple[str, Any] = "REPLACE INTO bans VALUES (?, ?)", (subject, until_unix)
        if until_unix is None:
            statement = "DELETE FROM bans WHERE subject = ?", (subject,)
        await self._write_for_host(lambda: self._execute_together([statement]))

    async def close(self) -> None:
        await self._run(self._reader, self._reading.close)
        await self._run(self._writer, self._opened.close)
        self._reader.stop()
        self._writer.stop()

    async def _select(self, query: str, *parameters: object) -> list[Any]:
        return await self._run(self._reader, lambda: self._reading.execute(query, parameters).fetchall())

    async def _run(self, thread: CallThread, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return await thread.run(function, *arguments)
        except sqlite3.Error as error:
            raise explain(f"The database in {self.folder} failed", error) from error

    async def _write_for_host(self, write: Callable[[], T]) -> T:
        """What the host does to get out of trouble may use the reserve."""

        def attempt() -> T:
            try:
                return write()
            except sqlite3.Error as error:
                if not may_lack_space(error):
                    raise
            self._reserve.spend()
            _checkpoint(self._database)
            self._database.execute("PRAGMA max_page_count = 4294967294").fetchall()
            try:
                return write()
            finally:
                self._reserve.refill(self._database)

        return await self._run(self._writer, attempt)

    def _commit_in_own_space(self, writes: Sequence[RoomWrite], clock: float) -> None:
        try:
            if self._wanted_bytes and not writes:
                self._try_space()
            self._commit(writes, clock)
            self._wanted_bytes = 0
        except sqlite3.Error as error:
            if may_lack_space(error):
                size = sum(len(entry) for write in writes for entry in write.entries)
                self._wanted_bytes = min(max(self._wanted_bytes, size, _PROBE_BYTES_MIN), PAGE_BYTES)
                _checkpoint(self._database)
                self._reserve.refill(self._database)
            raise

    def _try_space(self) -> None:
        """Storing the clock needs no new page, so it does not show that a move would fit."""
        add = "REPLACE INTO snapshots VALUES (-1, 0, 0, zeroblob(?))", (self._wanted_bytes,)
        self._execute_together([add, ("DELETE FROM snapshots WHERE room = -1", ())])

    def _sweep_some(self) -> bool:
        if statements := log.sweeping(self._database):
            self._execute_together(statements)
        return bool(statements)

    def _open_room(self, key: RoomKey) -> StoredRoom | None:
        database = self._database
        record = _find_room(database, key)
        if record is None:
            return None
        (self._heads[record.id],) = database.execute(f"SELECT {log.HEAD}", {"room": record.id}).fetchone()
        query = "SELECT seq, checksum, CAST(snapshot AS BLOB) FROM snapshots WHERE room = ?"
        seq, checksum, snapshot = database.execute(query, (record.id,)).fetchone() or (0, None, None)
        if (snapshot := sound_snapshot(record, snapshot, checksum)) is None:
            seq = 0
        first, later, ends_log = log.read_stretch(database, record.id, seq) or ([], [], True)
        return StoredRoom(record, snapshot, first, seq, more=bool(later) or not ends_log)

    def _commit(self, writes: Sequence[RoomWrite], clock: float) -> None:
        database = self._database
        position, self._position = self._position, None  # Unknown, if this commit fails.
        query = "SELECT max(coalesce((SELECT max(id) FROM log), 0), linked), linked FROM hall"
        row, linked = position or database.execute(query).fetchone()
        heads: dict[int, int | None] = {}
        values: list[object] = []
        others: list[tuple[str, Any]] = []
        released = []
        events: list[tuple[str, bytes]] = []
        rows: dict[str, bytes | None] = {}
        for write in writes:
            room = write.room_id
            previous, seq = heads.get(room) or self._heads.get(room), write.first_seq
            for entry in write.entries:
                row += 1
                # sqlite3 binds a bytearray at once, but first looks for an adapter for bytes.
                values += (row, room, seq, previous, bytearray(entry))
                if not seq % log.MILESTONE_ENTRIES:
                    others.append(("REPLACE INTO milestones VALUES (?, ?, ?)", (room, seq, row)))
                previous, seq = row, seq + 1
            heads[room] = previous
            if write.events or write.rows:
                events += write.events
                rows |= write.rows or {}
            if write.record or write.snapshot or write.delete:
                others += _room_statements(write)
                if write.delete or (write.record and not write.record.hosted):
                    released.append(room)
        if events or rows:
            others += result_statements(events, rows)
        size = _ROWS_PER_INSERT * _LOG_COLUMNS
        chunks = (values[start : start + size] for start in range(0, len(values), size))
        statements = [(_insert(len(chunk) // _LOG_COLUMNS), chunk) for chunk in chunks] + others
        link = row - linked > UNLINKED_ROWS_MAX
        if link:
            statements.append((_LINK_HEADS, (linked,)))
            linked = row
        # A busy server stores its clock twice a second, which spares most commits a second page.
        store_clock = link or not writes or clock - self.clock > 0.5
        if store_clock:
            statements.append(("UPDATE hall SET clock = ?, linked = ?", (clock, linked)))
        self._execute_together(statements)
        self._position = row, linked
        self._heads |= heads
        for room in released:
            self._heads.pop(room, None)
        if store_clock:
            self.clock = clock

    def _execute_together(self, statements: Sequence[tuple[str, Any]]) -> None:
        database = self._database
        if len(statements) > 1:
            statements = [("BEGIN IMMEDIATE", ()), *statements, ("COMMIT", ())]
        try:
            for statement in statements:
                database.execute(*statement)
        finally:
            if database.in_transaction:
                database.rollback()


def _room_statements(write: RoomWrite) -> list[tuple[str, Any]]:
    room = write.room_id
    if write.delete:
        return log.discarding(room)
    statements: list[tuple[str, Any]] = []
    if write.record:
        statements.append((_SAVE_RECORD, write.record))
    if write.snapshot:
        seq, snapshot = write.snapshot
        statements.append(
            ("REPLACE INTO snapshots VALUES (?, ?, ?, ?)", (room, seq, crc32(snapshot), snapshot))
        )
    return statements


@cache
def _insert(rows: int) -> str:
    return "INSERT INTO log VALUES " + ", ".join(["(?, ?, ?, ?, ?)"] * rows)


def _record(row: Sequence[Any]) -> RoomRecord:
    record = RoomRecord(*row)
    return record._replace(played=bool(record.played), hosted=bool(record.hosted))


def _find_room(database: sqlite3.Connection, key: RoomKey) -> RoomRecord | None:
    row = database.execute(f"SELECT {_RECORD} FROM rooms WHERE game = ? AND name = ?", key).fetchone()
    return None if row is None else _record(row)


def _checkpoint(database: sqlite3.Connection) -> None:
    """The next commit then writes over the write-ahead log, and needs no space of its own."""
    with suppress(sqlite3.Error):
        database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
