"""Filling an empty PostgreSQL database from another storage, in one transaction."""

from collections.abc import AsyncIterator, Callable
from typing import Any
from zlib import crc32

from playhall.storage.interface import RoomKey, Storage, StorageError
from playhall.storage.postgres.database import transaction
from playhall.storage.results import ResultStore

ROOMS_PER_COPY = 500
RESULT_ROWS_PER_COPY = 5000
_IN_USE = "SELECT EXISTS (SELECT FROM rooms), EXISTS (SELECT FROM nodes WHERE expires > clock_timestamp())"


async def copy_into(url: str, source: Storage, progress: Callable[[int, int], None]) -> tuple[int, int]:
    """Returns how many rooms and entries there were. `progress` is told the rooms done, and their number."""
    records = await source.list_rooms()
    snapshots: list[tuple[int, int, int, bytes]] = []
    done = entries = 0

    async def log_rows(start: int) -> AsyncIterator[tuple[int, int, bytes]]:
        nonlocal done, entries
        for record in records[start : start + ROOMS_PER_COPY]:
            stored = await source.open_room(RoomKey(record.game, record.name))
            assert stored is not None
            length = 0
            async for entry in source.stream_log(record.id):
                length += 1
                yield record.id, length, entry
            if stored.snapshot is not None:
                snapshots.append((record.id, stored.snapshot_seq, crc32(stored.snapshot), stored.snapshot))
            done, entries = done + 1, entries + length
            progress(done, len(records))

    async with transaction(url) as database:
        # No node can start meanwhile: it would wait for the lock on the format.
        has_rooms, has_nodes = await database.fetchrow(_IN_USE)
        if has_rooms:
            raise StorageError("That database already holds rooms. Migrate into an empty one.")
        if has_nodes:
            raise StorageError("A server is using that database. Stop it first.")
        await database.execute(
            "UPDATE hall SET signing_key = $1, clock = $2", source.signing_key, source.clock
        )
        await database.copy_records_to_table("rooms", records=[(*record, None) for record in records])
        for start in range(0, len(records), ROOMS_PER_COPY):
            await database.copy_records_to_table("log", records=log_rows(start))
            await database.copy_records_to_table("snapshots", records=snapshots)
            snapshots.clear()
        readings = await source.read_clock_readings()
        await database.execute("DELETE FROM clock_readings")
        await database.copy_records_to_table("clock_readings", records=readings, columns=("uptime", "unix"))
        await _copy_results(database, source.results)
        bans = await source.read_bans()
        await database.executemany("INSERT INTO bans VALUES ($1, $2) ON CONFLICT DO NOTHING", bans.items())
        await database.execute("ANALYZE rooms, log, snapshots, result_rows")
    return len(records), entries


async def _copy_results(database: Any, source: ResultStore) -> None:
    if await database.fetchval("SELECT EXISTS (SELECT FROM result_rows)"):
        raise StorageError("That database already holds results. Migrate into an empty one.")
    start = ""
    while rows := await source.scan(start, "\x7f", RESULT_ROWS_PER_COPY):
        await database.copy_records_to_table("result_rows", records=rows)
        start = rows[-1][0] + " "
    events = [(each.game, each.event) for each in await source.read_inbox(None, 2**31)]
    await database.copy_records_to_table("result_inbox", records=events, columns=("game", "event"))
