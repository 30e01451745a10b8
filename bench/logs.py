"""What reading, exporting and deleting a log cost, at two lengths, in both databases.

python -m bench.logs [ENTRIES]
"""

import asyncio
import subprocess
import sys
import time
from collections.abc import Awaitable

import psutil

from bench.servers import game_file, scratch_folder
from bench.stored import WRITES_PER_COMMIT, play, room_record
from playhall.storage.interface import RoomWrite, Storage
from playhall.storage.postgres.storage import PostgresStorage
from playhall.storage.sqlite.storage import SqliteStorage
from tests.support.services import Postgres

USUAL_ENTRIES = 10_000
TAIL_ENTRIES = 100
ROWS = (
    "The first entry, ms",
    f"The last {TAIL_ENTRIES} entries, ms",
    "The whole log, ms",
    "`playhall export`, s",
    "Its peak memory, MiB",
    "Deleting it, ms",
    "The slowest commit meanwhile, ms",
)


async def milliseconds(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - began)


async def drain(storage: Storage, after_seq: int) -> None:
    async for _ in storage.stream_log(1, after_seq):
        pass


async def export(where: list[str]) -> tuple[float, float]:
    began, peak = time.perf_counter(), 0
    command = "-m", "playhall", "export", str(game_file("turns")), "room-0", *where
    child = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=subprocess.DEVNULL)
    process, ended = psutil.Process(child.pid), asyncio.ensure_future(child.wait())
    while not (await asyncio.wait([ended], timeout=0.02))[0]:
        try:
            peak = max(peak, process.memory_info().rss)
        except psutil.NoSuchProcess:
            break
    if await ended:
        raise SystemExit("The export failed.")
    return time.perf_counter() - began, peak / 2**20


async def measure(storage: Storage, log: list[bytes], where: list[str]) -> list[float]:
    neighbour = room_record(1)._replace(hosted=True)
    await storage.commit([RoomWrite(1, 1, [], room_record(0)._replace(hosted=True))], 0)
    await storage.commit([RoomWrite(2, 1, log[:1], neighbour)], 0)
    for start in range(0, len(log), WRITES_PER_COMMIT):
        await storage.commit([RoomWrite(1, start + 1, log[start : start + WRITES_PER_COMMIT])], 0)
    await drain(storage, len(log) - 1)  # Prepares the statements.
    figures = [
        min([await milliseconds(anext(storage.stream_log(1))) for _ in range(5)]),
        min([await milliseconds(drain(storage, len(log) - TAIL_ENTRIES)) for _ in range(5)]),
        await milliseconds(drain(storage, 0)),
        *await export(where),
    ]

    async def delete() -> None:
        await storage.delete_rooms([1])
        await storage.sweep()

    deleting, waits = asyncio.create_task(milliseconds(delete())), []
    while not deleting.done():
        waits.append(await milliseconds(storage.commit([RoomWrite(2, len(waits) + 2, log[-1:])], 0)))
        await asyncio.sleep(0.005)
    await storage.close()
    return [*figures, deleting.result(), max(waits)]


async def main(usual: int) -> None:
    longest, columns = [entry for _, entry in play(10 * usual)], {}
    for length in (usual, 10 * usual):
        with scratch_folder() as folder:
            where = ["--data", str(folder)]
            columns[f"SQLite, {length:,}"] = await measure(SqliteStorage(folder), longest[:length], where)
    with Postgres(fsync=True) as postgres:
        for length in (usual, 10 * usual):
            url = await postgres.new_database()
            storage = await PostgresStorage.connect(url, lease_seconds=600)
            columns[f"PostgreSQL, {length:,}"] = await measure(storage, longest[:length], ["--database", url])
    print(f"| Entries | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for title, *figures in zip(ROWS, *columns.values(), strict=True):
        print(f"| {title} | {' | '.join(f'{figure:,.{int(figure < 20)}f}' for figure in figures)} |")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else USUAL_ENTRIES))
