"""Plays each bundled game on a real server, and keeps what this version wrote for later versions to open.

    python -m tests.compatibility.record

Run it just before a release. It replaces this version's folder, so never run it for a released version.
"""

import asyncio
import json
import shutil
import tempfile
from importlib.metadata import version
from math import dist
from pathlib import Path

from playhall import Rename, members
from playhall.client import Client
from playhall.games.robots import state as robots
from playhall.games.robots.rules import Submit
from playhall.games.scavenger import state as scavenger
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.walking import Move
from playhall.games.tictactoe.rules import Place, board
from playhall.social import Say
from playhall.storage.sqlite.folder import DATABASE_NAME
from tests.robots.playing import shortest
from tests.support.server import Server, eventually

ROOM = "kept"
BANNED_ADDRESS = "192.0.2.1"
LOG_ENTRIES_MAX = 60
FLAGS = f"""--idle-room-seconds=0 --log-entries-max={LOG_ENTRIES_MAX} --commands-per-second=1000
    --set=robots.countdown_time=2 --set=tictactoe.turn_seconds=600"""


async def play_tictactoe(x, o):
    for turn, cell in enumerate((0, 3, 1, 4, 2)):
        await (o if turn % 2 else x).send(Place(cell))
    assert x[members].winners == (x.you,) and x[board].line


async def play_robots(one, two):
    await one.until(lambda: one[robots.current].open)
    puzzle = one[robots.current]
    await one.send(Submit(puzzle.number, shortest(puzzle.puzzle)))
    await one.until(lambda: one[robots.current].number > puzzle.number)
    await two.send(Say("/poll countdown_time 30"))


async def play_scavenger(one, two):
    start = one[scavenger.footprints].at[one.you]
    goal = min((lying.spot for lying in one[scavenger.ground].items.values()), key=lambda at: dist(at, start))
    while not one[scavenger.bag].items:
        await one.send_transient(Move(*goal))
        await asyncio.sleep(0.1)
    await one.send(Drop(one[scavenger.bag].items[0].id, 0))


GAMES = {"tictactoe": play_tictactoe, "robots": play_robots, "scavenger": play_scavenger}


async def play(url):
    async with asyncio.timeout(90), Client(url, name="Ada") as ada, Client(url, name="Bo") as bo:
        rolled = await ada.join("tictactoe", "rolled-over")
        for number in range(LOG_ENTRIES_MAX + 5):
            await rolled.send(Say(f"Line {number} " + "is long enough to bring a snapshot " * 4))
        for game, story in GAMES.items():
            one, two = await ada.join(game, ROOM), await bo.join(game, ROOM)
            await two.send(Rename("Zoë"))
            await one.send(Say("Good luck 🎲"))
            await story(one, two)
            await asyncio.gather(one.close(), two.close())
        return {"player": one.you, "token": ada.token}


def main():
    target = Path(__file__).parent / version("playhall")
    with tempfile.TemporaryDirectory() as scratch:
        with Server(Path(scratch), *GAMES, *FLAGS.split()) as server:
            guest = asyncio.run(play(server.url))
            server.run("rooms", "ban", BANNED_ADDRESS)
            eventually(lambda: "stored" in server.run("rooms", "list", "tictactoe"))
        assert "ERROR" not in server.output, server.output
        shutil.rmtree(target, ignore_errors=True)
        (target / "data").mkdir(parents=True)
        shutil.copyfile(server.data / DATABASE_NAME, target / "data" / DATABASE_NAME)
        for game in GAMES:
            print(server.run("export", game, ROOM, "-o", target / f"{game}.jsonl"), end="")
        rooms = [[row["game"], row["room"]] for row in json.loads(server.run("rooms", "list", "--json"))]
    contents = {"rooms": sorted(rooms), "banned": BANNED_ADDRESS, "guest": guest}
    (target / "contents.json").write_text(json.dumps(contents, indent=2) + "\n")


if __name__ == "__main__":
    main()
