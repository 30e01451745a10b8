"""What one badly behaved client or game costs the other players, and how long a stop takes.

python -m bench.neighbours [--only deletion|games|clients]
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import multiprocessing
import re
import resource
import socket
import statistics
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

import aiohttp

from bench.servers import open_files_max, scratch_folder
from playhall.calls import call
from playhall.hall.admin import Admin
from playhall.hall.rooms.journal import archive_name
from playhall.server.http.admin import ask_live_server
from playhall.storage.interface import RoomRecord, RoomWrite
from playhall.storage.sqlite.storage import SqliteStorage
from tests.support import ledger, unruly
from tests.support.server import Server, eventually
from tests.support.wire import Wire

PLAYERS, MOVES_PER_SECOND, SECONDS = 10, 25, 4
CONNECTIONS_AT_STOP = 2000
OLD_LOGS, OLD_ENTRIES, OLD_ENTRY_BYTES = 20, 25_000, 400
FLAGS = ledger.__file__, "--metrics-port=0"
LONG_LINE = "\N{GAME DIE}" * 1000  # Large updates soon fill the buffers of a client that does not read.
HANDSHAKE = (
    "GET /v1/rooms/ledger/{} HTTP/1.1\r\nHost: bench\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def frame(message: object) -> bytes:
    text = json.dumps(message).encode()
    length = bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2)
    return b"\x81" + length + bytes(4) + text


def command(name: str, number: int, **args: object) -> dict[str, object]:
    return {"t": "command", "id": number, "name": name, "args": args}


WRITES = b"".join(frame(command("Write", number, line="flood")) for number in range(5000))
CASES = {  # What the neighbour sends without a pause.
    "Nobody misbehaves": None,
    "A flood of commands": WRITES,
    "A flood of 16 KiB messages": frame(command("Write", 1, line=[[]] * 4000)) * 20,
    "A flood of WebSocket pings": b"\x89\x80\0\0\0\0" * 50_000,
    "A client that never reads": b"",
}
UNRULY_CASES = {  # Where another game misbehaves, how, in how many rooms, and for how many seconds.
    "A looping handler, sent again and again": ("handler", "loop", 1, 30),
    "A handler of 0.5 s, sent again and again": ("handler", "compute:{}", 1, 10),
    "A flood of jobs: 100 rooms want 0.5 s each, every second": ("job", "compute:{}", 100, 10),
}


def misbehave(port: int, room: str, flood: bytes) -> None:
    """It never reads, and a flooder comes back as soon as it is cut off."""
    while True:
        with socket.create_connection(("127.0.0.1", port)) as link, contextlib.suppress(ConnectionError):
            link.sendall(HANDSHAKE.format(room).encode())
            link.recv(4096)
            link.sendall(frame({"t": "hello", "tab": "rude"}))
            time.sleep(0.1 if flood else 3600)
            while True:
                link.sendall(flood)


async def play(wire: Wire, offset: float, line: str, seconds: int) -> list[float]:
    """Latency counts from when each move was due, so a stall is charged to every move that it delays."""
    start, latencies = time.perf_counter() + offset, []

    async def send() -> None:
        for number in range(seconds * MOVES_PER_SECOND):
            await asyncio.sleep(start + number / MOVES_PER_SECOND - time.perf_counter())
            await wire.socket.send_json(command("Write", number, line=line))

    sending = asyncio.create_task(send())
    while len(latencies) < seconds * MOVES_PER_SECOND:
        text = await wire.socket.receive_str(timeout=30)
        if text.startswith('{"t":"ack"'):
            latencies.append(time.perf_counter() - start - json.loads(text)["id"] / MOVES_PER_SECOND)
        elif not text.startswith('{"t":"update"'):
            raise SystemExit(f"A well-behaved player got {text}")
    await sending
    await wire.close()
    return latencies


async def measure(
    http: aiohttp.ClientSession,
    server: Server,
    room: str,
    flood: bytes | None,
    beside: bool,
    seconds: int = SECONDS,
) -> str:
    wires = [await Wire.join(http, server, "ledger", room) for _ in range(PLAYERS)]
    arguments = server.port, room if beside else "elsewhere", flood
    neighbour = multiprocessing.Process(target=misbehave, args=arguments, daemon=True)
    earlier = await count_byes(http, server)
    if flood is not None:
        neighbour.start()
    line, gap = LONG_LINE if flood == b"" else "move", 1 / PLAYERS / MOVES_PER_SECOND
    played = await asyncio.gather(
        *(play(wire, 0.2 + seat * gap, line, seconds) for seat, wire in enumerate(wires))
    )
    byes = await count_byes(http, server) - earlier
    if flood is not None:
        neighbour.kill()
        neighbour.join()
    cuts = statistics.quantiles([each * 1000 for latencies in played for each in latencies], n=100)
    return f"{cuts[49]:.1f} ms | {cuts[98]:.1f} ms | {', '.join(byes) or '-'}"


async def store_old_logs(folder: Path) -> None:
    """A room that has rolled over many times, with its rows among each other as a busy server leaves them."""
    storage = SqliteStorage(folder, survive_power_cut=False)
    room = RoomRecord(1, "ledger", "old", 0.0, True, True, None, time.time())
    closed = [room._replace(id=number) for number in range(2, OLD_LOGS + 1)]
    logs = [room, *(each._replace(name=archive_name(each)) for each in closed)]
    await storage.commit([RoomWrite(each.id, 1, [], each) for each in logs], 0)
    for start in range(1, OLD_ENTRIES, 500):
        rows = ((each.id, seq) for seq in range(start, start + 500) for each in logs)
        await storage.commit([RoomWrite(log, seq, [b"x" * OLD_ENTRY_BYTES]) for log, seq in rows], 0)
    await storage.commit([RoomWrite(each.id, 0, [], each._replace(hosted=False)) for each in logs], 0)
    await storage.close()


async def beside_a_deletion(http: aiohttp.ClientSession) -> AsyncIterator[str]:
    with scratch_folder() as folder:
        server = Server(folder, *FLAGS, python=sys.executable)
        await store_old_logs(server.data)
        with server:
            yield f"| Before the deletion | {await measure(http, server, 'hut', None, False)} |"
            deleting = asyncio.create_task(ask_live_server(server.data, call(Admin.delete, "ledger", "old")))
            row = await measure(http, server, "den", None, False)
            if deleting.done():
                print("The deletion ended before the players did.", file=sys.stderr)
            await deleting
    yield f"| Deleting {OLD_LOGS} logs of {OLD_ENTRIES:,} entries | {row} |"


async def beside_unruly_rooms(
    http: aiohttp.ClientSession, where: str, how: str, rooms: int, seconds: int
) -> str:
    """Each of those rooms asks for it again, a second after each answer."""

    async def pester(wire: Wire, index: int) -> None:
        for number in itertools.count():
            await asyncio.sleep(1)
            args = {"where": where, "how": how.format(0.5 + (number + index) / 1e6)}
            await wire.socket.send_json(command("Do", number, **args))
            while json.loads(await wire.socket.receive_str()).get("id") != number:
                pass

    with scratch_folder() as folder, Server(folder, unruly.__file__, *FLAGS, python=sys.executable) as server:
        wires = [await Wire.join(http, server, "unruly", f"room{number}") for number in range(rooms)]
        async with asyncio.TaskGroup() as group:  # A pest that fails ends the run.
            pests = [group.create_task(pester(wire, index)) for index, wire in enumerate(wires)]
            row = await measure(http, server, "den", None, False, seconds)
            for pest in pests:
                pest.cancel()
        if "held up every room" not in server.output and not await count_waiting_jobs(http, server):
            raise SystemExit("The other game did not misbehave.")
    return row


async def beside_games(http: aiohttp.ClientSession) -> AsyncIterator[str]:
    for title, case in UNRULY_CASES.items():
        yield f"| {title} | {await beside_unruly_rooms(http, *case)} |"


async def read_metrics(http: aiohttp.ClientSession, server: Server) -> str:
    async with http.get(eventually(lambda: re.search(r"\S+/metrics", server.output))[0]) as response:
        return await response.text()


async def count_waiting_jobs(http: aiohttp.ClientSession, server: Server) -> int:
    return sum(map(int, re.findall(r"jobs_waiting{.*} (\d+)", await read_metrics(http, server))))


async def count_byes(http: aiohttp.ClientSession, server: Server) -> Counter[str]:
    rows = re.findall(r'byes_total{code="(\w+)"} (\d+)', await read_metrics(http, server))
    return Counter({code: int(count) for code, count in rows})


async def time_a_stop(http: aiohttp.ClientSession, server: Server) -> str:
    rooms = (f"room-{number // 2}" for number in range(CONNECTIONS_AT_STOP))
    wires = await asyncio.gather(*(Wire.join(http, server, "ledger", room) for room in rooms))
    began = time.perf_counter()
    status = server.stop()
    took = time.perf_counter() - began
    told = sum([(await wire.expect("bye"))["retry"] for wire in wires])
    return f"SIGTERM to exit: {took:.2f} s, status {status}; {told} of {len(wires)} told to retry."


async def beside_clients(http: aiohttp.ClientSession) -> AsyncIterator[str]:
    with scratch_folder() as folder, Server(folder, *FLAGS, python=sys.executable) as server:
        for number, (title, flood) in enumerate(CASES.items()):
            yield f"| {title} | {await measure(http, server, f'den{number}', flood, True)} |"
        stop = await time_a_stop(http, server)
    # In their room, an unlimited flood would measure how fast these players can read its updates.
    unlimited = (*FLAGS, "--commands-per-second=1000000")
    with scratch_folder() as folder, Server(folder, *unlimited, python=sys.executable) as server:
        row = await measure(http, server, "den", WRITES, False)
    yield f"| A flood in another room, with the rate limit lifted | {row} |\n\n{stop}"


PARTS = {"deletion": beside_a_deletion, "games": beside_games, "clients": beside_clients}


async def main(parts: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * CONNECTIONS_AT_STOP, open_files_max()))
    print("| Beside | Median | p99 | Closed as |\n|---|---|---|---|")
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        for part in parts:
            async for row in PARTS[part](http):
                print(row, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    only = parser.parse_args().only
    asyncio.run(main([only] if only else list(PARTS)))
