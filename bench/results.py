"""What a leaderboard, a rank and "Your games" cost with many players, and what they cost those who play.

python -m bench.results [--players 100000] [--keep FOLDER]

It measures at that size and at a tenth of it, with ten results for each player.
"""

import argparse
import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles

import aiohttp
import jwt
from msgspec.structs import replace

from bench.servers import PLAYHALL, Failed, game_file, scratch_folder, serving
from playhall.core.declare.codec import encode
from playhall.core.results.result import Participant, Result
from playhall.games.tictactoe import game
from playhall.results import counting
from playhall.results.rows import Changes, key
from playhall.storage.sqlite.storage import SqliteStorage

RESULTS_PER_PLAYER = 10
RESULTS_PER_WRITE = 5000
READS_PER_SECOND, MOVES_PER_SECOND = 100, 200
BOARD = "/v1/games/tictactoe/leaderboards/rating"
READS = {
    "A leaderboard page": (BOARD, False),
    "One's own rank": (f"{BOARD}?limit=1", True),
    '"Your games"': ("/v1/me/rooms", True),
}


def _result(number: int, winner: int, loser: int) -> Result[None]:
    players = {
        f"p{winner:09}": Participant(f"Player {winner}", 1, won=True),
        f"p{loser:09}": Participant(f"Player {loser}", 2),
    }
    return Result(game.name, f"room-{number:011}", players, None, 1.9e9 + number, "2030-03-17", queue="")


async def fill(folder: Path, players: int) -> None:
    """Two rated games of each player go through the server's own counting. The rest are history alone."""

    def complain(message: str, error: BaseException | None) -> None:
        raise Failed(message) from error

    storage, random = SqliteStorage(folder, survive_power_cut=False), Random(0)
    store, unrated = storage.results, players * (RESULTS_PER_PLAYER - 1)
    for start in range(0, unrated, RESULTS_PER_WRITE):
        rows = {}
        for number in range(start + 1, min(start + RESULTS_PER_WRITE, unrated) + 1):
            winner = (number - 1) // (RESULTS_PER_PLAYER - 1)
            result = _result(number, winner, (winner + 1 + number % 7) % players)
            rows[key("result", number)] = encode(replace(result, id=number, queue=None))
            rows[key("room", game.name, result.room, number)] = b"0"
            rows |= {key("player", player, "played", number): b"0" for player in result.players}
        await store.write(rows | {"count": encode(number)})
    for start in range(0, players, RESULTS_PER_WRITE):
        changes = Changes(store, await store.version())
        firsts = range(start, min(start + RESULTS_PER_WRITE, players))
        pairs = [random.sample((first, (first + random.randint(1, 9)) % players), 2) for first in firsts]
        events = [_result(unrated + first + 1, *pair) for first, pair in zip(firsts, pairs, strict=True)]
        await counting.count(changes, {game.name: game}, events, complain)
        await changes.write()
    await storage.close()


async def _timed(seconds: float, per_second: float, work: Callable[[], Awaitable[None]]) -> list[float]:
    """Milliseconds for each call, one after another and at most so often."""
    times, start = [], time.perf_counter()
    while len(times) < 2 or time.perf_counter() - start < seconds:
        began = time.perf_counter()
        await work()
        times.append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(start + len(times) / per_second - time.perf_counter())
    return times


async def measure(port: int, secret: bytes, players: int, seconds: float) -> dict[str, float]:
    random, figures = Random(1), {}
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http:

        async def ask(path: str, signed: bool) -> None:
            token = jwt.encode({"sub": f"p{random.randrange(players):09}"}, secret, "HS256")
            async with http.get(
                path, headers={"Authorization": f"Bearer {token}"} if signed else {}
            ) as answer:
                body = await answer.json()
            ranked = body.get("players") == players and (not signed or body["you"]["rank"])
            if not (ranked or len(body.get("finished", ())) >= RESULTS_PER_PLAYER):
                raise Failed(f"{path} gave {str(body)[:300]}")

        for title, read in READS.items():
            await ask(*read)
            times = await _timed(seconds, READS_PER_SECOND, lambda read=read: ask(*read))
            figures[f"{title}: median, ms"] = median(times)

        room = f"/v1/rooms/turns/bench-{time.time_ns()}"
        tabs, turns, reads = [], count(), cycle(READS.values())
        for _ in range(2):
            tabs.append(await http.ws_connect(room))
            await tabs[-1].send_json({"t": "hello", "tab": "bench"})
            await tabs[-1].receive()

        async def move() -> None:
            turn = next(turns)
            tab = tabs[turn % 2]
            await tab.send_json({"t": "command", "id": turn + 1, "name": "Place", "args": {"cell": turn % 9}})
            while (message := json.loads(await tab.receive_str(timeout=30)))["t"] != "ack":
                if message["t"] != "update":
                    raise Failed(f"A player got {message}")

        alone = await _timed(2 * seconds, MOVES_PER_SECOND, move)
        beside, _ = await asyncio.gather(
            _timed(2 * seconds, MOVES_PER_SECOND, move),
            _timed(2 * seconds, READS_PER_SECOND, lambda: ask(*next(reads))),
        )
        figures["A move, with no readers: p99, ms"] = quantiles(alone, n=100, method="inclusive")[-1]
        figures[f"A move, beside {READS_PER_SECOND} reads a second: p99, ms"] = quantiles(
            beside, n=100, method="inclusive"
        )[-1]
    return figures


def run(folder: Path, players: int, seconds: float) -> dict[str, float]:
    if not (folder / "filled").exists():
        asyncio.run(fill(folder, players))
        (folder / "filled").touch()
    storage = SqliteStorage(folder, read_only=True)
    asyncio.run(storage.close())
    arguments = ["tictactoe", game_file("turns")]
    with serving(PLAYHALL, arguments, data=folder) as server:
        return asyncio.run(measure(server.port, storage.signing_key, players, seconds))


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.results", description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=2, help="for each kind of read (default: 2)")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the filled databases")
    options = parser.parse_args()
    sizes = (options.players // 10, options.players)
    with ExitStack() as stack:
        folder = options.keep or stack.enter_context(scratch_folder())
        columns = [run(folder / str(size), size, options.seconds) for size in sizes]
    print(f"| Measure | {' | '.join(f'{size:,} players' for size in sizes)} |\n|---|---|---|")
    for title in columns[0]:
        print(f"| {title} | {' | '.join(f'{column[title]:.1f}' for column in columns)} |")


if __name__ == "__main__":
    main()
