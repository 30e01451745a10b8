"""Players come and go for a long time, while the server's memory is sampled.

python -m bench.soak --minutes 20
"""

import argparse
import asyncio
import contextlib
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median

import psutil

from playhall import Leave, Refused
from playhall.client import Client, Disconnected, RoomClient
from playhall.games.tictactoe.rules import Place, board
from playhall.social import Say
from tests.support.server import Server

SAMPLE_SECONDS = 5


async def play_tictactoe(tab: RoomClient, random: Random) -> None:
    while True:
        await tab.until(lambda: tab[board].turn == tab.you or tab[board].ending)
        if tab[board].ending:
            return
        await asyncio.sleep(random.uniform(0.1, 0.5))
        await tab.send(Place(random.choice([cell for cell in range(9) if tab[board].cells[cell] is None])))


async def visit(url: str, random: Random) -> str:
    """One new guest's stay: a game from the queue, a chat in a lasting room, or just a look."""
    kind = random.choices(("game", "chat", "look"), (6, 2, 1))[0]
    async with Client(url) as client:
        if kind == "game":
            tab = await client.join("tictactoe", await client.queue("tictactoe"))
            await play_tictactoe(tab, random)
        elif kind == "chat":
            tab = await client.join(random.choice(("robots", "scavenger")), "public")
            await tab.send(Say("Hello, everyone."))
            await asyncio.sleep(random.uniform(0, 6))
        else:
            tab = await client.join("tictactoe", f"look-{random.getrandbits(48):x}")
        if random.random() < 0.5:
            await tab.send(Leave())
    return kind


async def soak(server: Server, minutes: float, players: int) -> None:
    visits: Counter[str] = Counter()

    async def come_and_go(random: Random) -> None:
        while True:
            try:
                visits[await asyncio.wait_for(visit(server.url, random), 60)] += 1
            except (Refused, Disconnected) as error:
                visits[error.code] += 1
            except TimeoutError:
                visits["timed out"] += 1

    crowd = asyncio.gather(*(come_and_go(Random(number)) for number in range(players)))
    process, started, samples = psutil.Process(server.process.pid), time.monotonic(), []
    while time.monotonic() - started < minutes * 60:
        await asyncio.sleep(SAMPLE_SECONDS)
        samples.append(process.memory_info().rss / 2**20)
    crowd.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await crowd
    print(f"Visits: {dict(visits)}")
    size = max(1, len(samples) // 5)
    fifths = [median(samples[start : start + size]) for start in range(0, len(samples) - size + 1, size)]
    print("Median resident MiB in each fifth of the run:", ", ".join(f"{value:.1f}" for value in fifths))
    print("Errors that the server logged:", server.output.count("ERROR"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure a server's memory while players come and go.")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--players", type=int, default=30, help="How many are present at a time.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), python=sys.executable) as running:
        asyncio.run(soak(running, options.minutes, options.players))
