"""What a cluster costs: CPU per command against the single process, and how soon a dead node's rooms move.

python -m bench.cluster [WORKLOAD...] [--seconds 5] [--rounds 3]
"""

import argparse
import asyncio
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import aiohttp
import psutil
import redis as redis_client

from bench.loads import Figures, Load
from bench.servers import PLAYHALL, Server, game_file, open_files_max, serving
from tests.support.services import Postgres, Redis, sql
from tests.support.wire import Wire

LOADS = {
    "paced": Load(rate=2000, warm_seconds=1),
    "flat-out": Load(warm_seconds=1),
    "crowd": Load("crowd", "crowd", rooms=10, members=50, rate=5000, warm_seconds=1),
}
SINGLE, LOCAL, RELAYED = PATHS = ("single process", "local", "relayed")
COSTS = ("host", "relay", "PostgreSQL", "Redis")  # CPU seconds.
SIZES = ("WAL", "tables", "bus")  # Bytes.
FAILOVER_ROOMS = min(2000, (open_files_max() - 200) // 2)
JOINING_AT_ONCE = 50


@contextmanager
def nodes(count: int, game: str, database: str, redis: Redis) -> Iterator[list[Server]]:
    flags = (game_file(game), "--database", database, "--bus", redis.url)
    with ExitStack() as running:
        yield [running.enter_context(serving(PLAYHALL, flags)) for _ in range(count)]


async def join_each(
    http: aiohttp.ClientSession, node: Server, game: str, rooms: int, **hello: bool
) -> list[Wire]:
    """One player in each of the load generator's rooms."""
    turns = asyncio.Semaphore(JOINING_AT_ONCE)

    async def join(number: int) -> Wire:
        async with turns:
            wire = Wire(await http.ws_connect(f"http://127.0.0.1:{node.port}/v1/rooms/{game}/room-{number}"))
            await wire.hello(**hello)
            await wire.expect("welcome")
            return wire

    return await asyncio.gather(*map(join, range(rooms)))


def http_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


async def open_rooms_at(node: Server, game: str, rooms: int) -> None:
    """A spectator comes and goes, which makes that node the host."""
    async with http_session() as http:
        for wire in await join_each(http, node, game, rooms, watch=True):
            await wire.socket.send_json({"t": "command", "id": 1, "name": "Leave"})
            await wire.close()


def measure(load: Load, path: str, seconds: float, postgres: Postgres, redis: Redis) -> Figures:
    with ExitStack() as running:
        if path == SINGLE:
            servers = [running.enter_context(serving(PLAYHALL, [game_file(load.game)]))]
        else:
            database = asyncio.run(postgres.new_database())
            servers = running.enter_context(nodes(1 + (path == RELAYED), load.game, database, redis))
            asyncio.run(open_rooms_at(servers[0], load.game, load.rooms))
            bus = running.enter_context(redis_client.Redis.from_url(redis.url))
        parts = dict(zip(COSTS, servers, strict=False))
        if path != SINGLE:
            for name, service in (("PostgreSQL", postgres), ("Redis", redis)):
                parts[name] = Server(psutil.Process(service.process.pid), service.port, 0)

        def sample() -> Figures:
            totals = {name: sum(part.cpu_seconds()) for name, part in parts.items()}
            if path != SINGLE:
                query = "SELECT (pg_current_wal_lsn() - '0/0')::float8, pg_total_relation_size('log')"
                ((totals["WAL"], totals["tables"]),) = asyncio.run(sql(database, query))
                totals["bus"] = bus.info("stats")["total_net_input_bytes"]
            return totals

        run, before, after = load.generate(PLAYHALL, servers[-1].port, seconds, sample)
    each = {name: (after[name] - before[name]) / run["commands"] for name in after}
    costs = {name: 1e6 * each.get(name, 0) for name in COSTS}
    return {
        "commands/s": run["commands"] / run["seconds"],
        **{f"{name} µs": cost for name, cost in costs.items()},
        "total µs": sum(costs.values()),
        "PostgreSQL and Redis %": 100 * (costs["PostgreSQL"] + costs["Redis"]) / sum(costs.values()),
        "p50 ms": run["p50_ms"],
        "p99 ms": run["p99_ms"],
        **{f"{name} bytes": each.get(name, 0) for name in SIZES},
    }


async def fail_over(host: Server, survivor: Server, rooms: int) -> list[float]:
    """Seconds from the host's death until each room has acknowledged a move."""
    await open_rooms_at(host, "turns", rooms)
    async with http_session() as http:
        first = await join_each(http, survivor, "turns", rooms)
        second = await join_each(http, survivor, "turns", rooms)
        host.process.kill()
        killed_at = time.monotonic()

        async def move(wire: Wire) -> float:
            answer = await wire.command("Place", {"cell": 0})
            assert answer["t"] == "ack", answer
            return time.monotonic() - killed_at

        waits = await asyncio.gather(*map(move, first))
        await asyncio.gather(*(wire.close() for wire in first + second))
    return waits


def measure_failover(rooms: int, postgres: Postgres, redis: Redis) -> Figures:
    with nodes(2, "turns", asyncio.run(postgres.new_database()), redis) as (host, survivor):
        waits = asyncio.run(fail_over(host, survivor, rooms))
    return {"rooms": rooms, "first s": min(waits), "median s": statistics.median(waits), "last s": max(waits)}


def table(title: str, rows: dict[str, list[Figures]]) -> str:
    """The median of each figure over the rounds."""
    names = list(next(iter(rows.values()))[0])
    lines = [[title, *names], ["---"] * (1 + len(names))]
    for label, runs in rows.items():
        medians = (statistics.median(run[name] for run in runs) for name in names)
        lines.append([label, *(f"{value:,.{value < 20:d}f}" if value else "" for value in medians)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    known = [*LOADS, "failover"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", metavar="WORKLOAD", help=f"Of {', '.join(known)}. Default: all."
    )
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(known):
        parser.error(f"The workloads are {', '.join(known)}, not {', '.join(sorted(unknown))}.")
    rounds = range(options.rounds)
    with Postgres(fsync=True) as postgres, Redis() as redis:
        for name in options.workloads or known:
            rows: dict[str, list[Figures]] = {}
            if name == "failover":
                rows["kill -9"] = [measure_failover(FAILOVER_ROOMS, postgres, redis) for _ in rounds]
            else:
                for path in PATHS * options.rounds:
                    rows.setdefault(path, []).append(
                        measure(LOADS[name], path, options.seconds, postgres, redis)
                    )
            print(table(name, rows), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
