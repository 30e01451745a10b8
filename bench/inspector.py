"""How long the inspector takes over a log of 100,000 actions: python -m bench.inspector"""

import asyncio
import re
import secrets
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import aiohttp

from playhall import Start
from playhall.games.tictactoe.rules import Place, game
from playhall.storage.interface import RoomRecord, RoomWrite
from playhall.storage.sqlite.storage import SqliteStorage
from playhall.testing import TestRoom

ACTIONS = 100_000
STEPS = 300


def long_log() -> list[bytes]:
    """Two players' rematches of tic-tac-toe."""
    room = TestRoom(game, careful=False)
    players = {name: room.join(name) for name in ("ada", "bob")}
    while len(players["ada"].heard) < ACTIONS:
        for cell in (0, 3, 1, 4, 2):
            players[players["ada"].state["board"]["turn"]].send(Place(cell))
        for player in players.values():
            player.send(Start())
    return room.log


async def measure(url: str, token: str, entries: int) -> None:
    async with aiohttp.ClientSession(url, headers={"Authorization": f"Bearer {token}"}) as http:

        async def milliseconds(path: str) -> float:
            started = time.perf_counter()
            async with http.get(path, raise_for_status=True) as response:
                await response.read()
            return 1000 * (time.perf_counter() - started)

        room, random = "/v1/inspect/tictactoe/long", Random(1)
        opening, waits = asyncio.create_task(milliseconds(f"{room}/step")), []
        while not opening.done():
            waits.append(await milliseconds("/healthz"))
            await asyncio.sleep(0.005)
        print(f"{entries} entries; first opening {opening.result():.0f} ms")
        print(
            f"another request meanwhile: median {statistics.median(waits):.1f} ms, most {max(waits):.1f} ms"
        )
        steps = [await milliseconds(f"{room}/step?seq={random.randint(1, entries)}") for _ in range(STEPS)]
        print(f"a step at random: median {statistics.median(steps):.1f} ms, most {max(steps):.1f} ms")
        print(f"a search of the whole log: {await milliseconds(f'{room}/timeline?q=nothing'):.0f} ms")


async def store(folder: Path, game_name: str, log: list[bytes]) -> None:
    storage = SqliteStorage(folder)
    record = RoomRecord(1, game_name, "long", 0.0, True, False, None, time.time())
    await storage.commit([RoomWrite(record.id, 1, log, record)], 0.0)
    await storage.close()


def main() -> None:
    log, token = long_log(), secrets.token_hex(16)
    with TemporaryDirectory() as folder:
        asyncio.run(store(Path(folder), game.name, log))
        flags = ["--port", "0", "--data", folder, "--inspector-token", token]
        command = [sys.executable, "-m", "playhall", "serve", game.name, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://\S+", server.stdout.readline())[0]
                asyncio.run(measure(url, token, len(log)))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
