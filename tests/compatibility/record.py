"""Plays games on real servers, and keeps what this version wrote and offered for later versions to match.

    python -m tests.compatibility.record [sqlite] [postgres] [puzzles] [surface]

Run it just before a release. It replaces this version's files, so never run it for a released version.
"""

import asyncio
import json
import re
import shutil
import sys
import tempfile
import time
from importlib.metadata import version
from math import dist
from pathlib import Path
from random import Random

import aiohttp
import msgspec

from playhall import AddBot, Leave, Rename, members
from playhall.client import Client
from playhall.core.results.today import DAY_SECONDS, day_of
from playhall.games.robots import board as boards
from playhall.games.robots import state as robots
from playhall.games.robots.codes import write_code
from playhall.games.robots.daily import OpenDaily, SubmitDaily, daily
from playhall.games.robots.puzzle import Puzzle
from playhall.games.robots.rules import Submit
from playhall.games.scavenger import state as scavenger
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.walking import Move
from playhall.games.tictactoe.rules import Place, board
from playhall.loading import load_game
from playhall.social import Say
from playhall.testing import assert_replays
from tests.compatibility import guild, league, surface
from tests.compatibility.databases import open_recording, save_postgres, save_sqlite
from tests.compatibility.records import read_records
from tests.robots.playing import shortest
from tests.support.server import Server, eventually
from tests.support.services import Postgres, Redis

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
SOURCES = {name: name for name in GAMES} | {"guild": guild.__file__, "league": league.__file__}
# The versions of the guild at which each room is played. A long room rolls over at the first of them.
GUILD_ROOMS = {
    f"{age}-{length}": versions
    for age, versions in {"old": (1,), "both": (1, 2), "new": (2,)}.items()
    for length in ("short", "long")
}


async def chatter(room):
    for number in range(LOG_ENTRIES_MAX + 5):
        await room.send(Say(f"Line {number} " + "is long enough to bring a snapshot " * 4))


async def found_guild(ada, bo, cy, name):
    one, two, three = [await client.join("guild", name) for client in (ada, bo, cy)]
    await one.send(AddBot("apprentice"))
    await one.until(lambda: one[guild.ledger].days)
    await two.send(Rename("Zoë", "#336699"))
    for room in (one, two, three):
        await room.send(guild.Work("Lit the forge 🔥"))
    for line in ("/set wage 7", "/set poll_time 86400", "/set mute Cy", "/team Keep it quiet", "/nonsense"):
        await one.send(Say(line))
    await three.send(Leave())
    await two.send(Say("/poll wage 9"))
    if name.endswith("long"):
        await chatter(two)
    await asyncio.gather(one.close(), two.close(), three.close())


async def play_guild(ada, bo, cy, game_version):
    for name, versions in GUILD_ROOMS.items():
        if game_version == versions[0]:
            await found_guild(ada, bo, cy, name)
        if game_version in versions:
            one = await ada.join("guild", name)
            await one.send(guild.Work(f"Worked at version {game_version}"))
            await one.send(Say("Good luck 🎲"))
            await one.close()


async def play_bundled(ada, bo):
    rolled = await ada.join("tictactoe", "rolled-over")
    await chatter(rolled)
    await rolled.close()
    for game, story in GAMES.items():
        one, two = await ada.join(game, ROOM), await bo.join(game, ROOM)
        await two.send(Rename("Zoë"))
        await one.send(Say("Good luck 🎲"))
        await story(one, two)
        await asyncio.gather(one.close(), two.close())


async def play_daily(ada):
    room = await ada.join("robots", await ada.create_room("robots", settings={"daily": True}))
    await room.until(lambda: room[daily].ready)
    await room.send(OpenDaily(room[daily].day))
    await room.until(lambda: room[daily].puzzle)
    await room.send(SubmitDaily(room[daily].day, shortest(room[daily].puzzle)))
    await room.until(lambda: room[daily].streak == 1)
    await room.close()


async def begin_league_game(ada, bo, name):
    one, two = await ada.join("league", name), await bo.join("league", name)
    await one.until(lambda: one[members].phase == "playing")
    await one.send_transient(league.Dribble(2.5))
    await asyncio.sleep(1)  # For its sample.
    return one, two


async def play_league(url, ada, bo):
    """Two rated games, and one that goes on over days. Returns the short code of that one."""
    for goals in (3, 4):
        name, _ = await asyncio.gather(ada.queue("league"), bo.queue("league"))
        one, two = await begin_league_game(ada, bo, name)
        await one.send(league.Score(goals))
        await asyncio.gather(one.close(), two.close())
    await asyncio.gather(*(each.close() for each in await begin_league_game(ada, bo, ROOM)))
    async with aiohttp.request("POST", f"{url}/v1/rooms/league/{ROOM}/code") as response:
        return (await response.json())["code"]


async def play(scratch, target, database_flags, bus_flags):
    """Ends in a crash, with one room open and one player in the queue."""
    assert time.time() % DAY_SECONDS < DAY_SECONDS - 600, (
        "Record after midnight UTC, so that it is all one day."
    )
    flags = [*database_flags, *bus_flags]
    server = Server(scratch, *SOURCES.values(), *FLAGS.split(), *flags)
    server.env = {"GUILD_VERSION": "1"}
    with server:
        ada, bo, cy = (Client(server.url, name=name) for name in ("Ada", "Bo", "Cy"))
        await play_guild(ada, bo, cy, 1)
        server.stop()
        server.env = {"LEAGUE_HOOK": "stuck"}
        server.start()
        await play_guild(ada, bo, cy, 2)
        await play_bundled(ada, bo)
        await play_daily(ada)
        code = await play_league(server.url, ada, bo)
        server.run("rooms", "ban", BANNED_ADDRESS, *flags)
        eventually(lambda: "stored" in server.run("rooms", "list", "tictactoe", *flags))
        eventually(lambda: "playing" not in server.run("rooms", "list", "league", *flags))
        waiting = asyncio.create_task(cy.queue("tictactoe"))
        crashed = await ada.join("tictactoe", "crashed")
        await crashed.send(Say("Good luck 🎲"))
        await asyncio.sleep(1)
        rooms = json.loads(server.run("rooms", "list", "--json", *flags))
        server.kill()
        waiting.cancel()
        for client in (ada, bo, cy):
            await client.close()
    assert "ERROR" not in server.output, server.output
    states = {}
    for game, room in sorted((row["game"], row["room"]) for row in rooms):
        closed = re.search("-[0-9a-f]{14}$", room)
        path = (scratch if closed else target) / f"{game}-{room}.jsonl"
        server.run("export", SOURCES[game], room, "-o", path, *database_flags)
        states[f"{game}/{room}"] = last_state(load_game(SOURCES[game]), path)
    write_json(target / "states.json", states)
    visitors = {"banned": BANNED_ADDRESS, "player": crashed.you, "token": ada.token, "code": code}
    write_json(target / "visitors.json", visitors | {"unix": time.time(), "day": day_of(time.time())})
    return server


def last_state(game, replay):
    room = assert_replays(game, replay)
    stored = (piece for piece in game.rules.slices.values() if piece.sample_seconds or not piece.transient)
    return plain({piece.name: room[piece] for piece in stored})


def plain(value):
    return msgspec.to_builtins(value, enc_hook=dict, str_keys=True)


def loaded_games():
    return {name: load_game(source) for name, source in SOURCES.items()}


async def write_records(target, scratch, postgres=None):
    """From the saved database, as a later version will find it."""
    visitors = json.loads((target / "visitors.json").read_text(encoding="utf-8"))
    async with open_recording(target, scratch / "saved", lambda: postgres) as storage:
        write_json(target / "records.json", plain(await read_records(storage, loaded_games(), visitors)))


def write_json(path, values):
    """A line for each key."""
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


async def record_sqlite(scratch, release):
    target = emptied(release / "sqlite")
    save_sqlite((await play(scratch, target, [], [])).data, target)
    await write_records(target, scratch)


async def record_postgres(scratch, release):
    target = emptied(release / "postgres")
    with Postgres() as postgres, Redis() as redis:
        url = await postgres.new_database()
        await play(scratch, target, ["--database", url], ["--bus", redis.url])
        save_postgres(postgres, url, target)
        await write_records(target, scratch, postgres)
    for replay in target.glob("*.jsonl"):  # They are like SQLite's.
        replay.unlink()


async def record_puzzles(scratch, release):
    random, puzzles = Random(1), {}
    for goal in range(len(boards.SYMBOLS)):
        drawn = boards.random_board(random)
        free = set(range(256)) - set(boards.CENTRE) - {drawn.goals[goal].square}
        puzzle = Puzzle(drawn, tuple(random.sample(sorted(free), len(boards.COLORS))), goal)
        puzzles[write_code(puzzle)] = msgspec.to_builtins(puzzle)
    write_json(release / "puzzles.json", puzzles)


async def record_surface(scratch, release):
    facts = await surface.released_facts(scratch)
    (release / "surface.txt").write_text("".join(f"{fact}\n" for fact in sorted(facts)), encoding="utf-8")


PARTS = {
    "sqlite": record_sqlite,
    "postgres": record_postgres,
    "puzzles": record_puzzles,
    "surface": record_surface,
}


def main():
    release = Path(__file__).parent / version("playhall")
    release.mkdir(exist_ok=True)
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(asyncio.wait_for(PARTS[part](Path(scratch), release), 180))
        print(f"Recorded {part} in {release}")


if __name__ == "__main__":
    main()
