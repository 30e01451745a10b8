"""Faults done to a real server process and its real data folder."""

import asyncio
import json
import resource
import sqlite3
import sys
from collections import Counter
from contextlib import AsyncExitStack, closing
from itertools import count
from random import Random

import pytest

from playhall import Refused
from playhall.client import Client, Disconnected
from playhall.storage.interface import RoomKey
from playhall.storage.sqlite.folder import DATABASE_NAME
from playhall.storage.sqlite.storage import SqliteStorage
from tests.support.ledger import Break, Write, book
from tests.support.server import eventually
from tests.support.wire import Wire

LEDGER = ("tests.support.ledger", "--commands-per-second", "100000")


def sql(server, statement):
    with closing(sqlite3.connect(server.data / DATABASE_NAME)) as database, database:
        return database.execute(statement).fetchall()


async def logged_actions(server, room=None):
    storage = SqliteStorage(server.data, read_only=True)
    records = [await storage.find_room(RoomKey("ledger", room))] if room else await storage.list_rooms()
    logs = [await storage.read_log(record.id) for record in records]
    await storage.close()
    return [action for log in logs for entry in log for action in json.loads(entry)["actions"]]


@pytest.mark.timeout(0)
async def test_kill_9_under_load_loses_and_doubles_nothing(start_server, pytestconfig):
    server, random = start_server(*LEDGER, python=sys.executable), Random(0)  # A new hash seed each time.
    acknowledged, numbers, busy = [], count(), True

    async def keep_writing(tab):
        while busy:
            line = f"line {next(numbers)}"
            await tab.send(Write(line))
            acknowledged.append(line)

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(server.url)) for _ in range(12)]
        tabs = [await client.join("ledger", f"room{number % 4}") for number, client in enumerate(clients)]
        writers = asyncio.gather(*(keep_writing(tab) for tab in tabs for _ in range(3)))
        for _ in range(pytestconfig.getoption("kills")):
            for tab in tabs:
                target = tab[book].count + random.randint(1, 30)
                await asyncio.wait_for(tab.until(lambda: tab[book].count >= target), 60)  # noqa: B023
            server.kill()
            await asyncio.to_thread(server.start)
        busy = False
        await asyncio.wait_for(writers, 60)
        for tab in tabs:
            await tab.send(Write("last"))
        rooms = [tabs[number::4] for number in range(4)]
        for room in rooms:
            for tab in room:
                await asyncio.wait_for(tab.until(lambda: tab[book].count == room[-1][book].count), 60)  # noqa: B023
    lines = Counter(
        each["args"]["line"] for each in await logged_actions(server) if each["name"] == "Written"
    )
    assert lines == Counter(acknowledged) + Counter(last=12)
    assert sum(room[0][book].count for room in rooms) == lines.total()


async def test_a_crash_keeps_identity_receipts_and_the_time_left(http, start_server):
    server = start_server("tictactoe", "--set", "tictactoe.turn_seconds=600")
    x = await Wire.join(http, server, "tictactoe", "den")
    await Wire.join(http, server, "tictactoe", "den")
    await x.command("Place", {"cell": 4})
    server.kill()
    await asyncio.sleep(2)  # The outage itself, which the room's clock must not count.
    server.start()
    again = await Wire.join(http, server, "tictactoe", "den", token=x.token, tab=x.tab)
    assert (again.you, again.state["board"]) == (x.you, x.state["board"])
    assert 0 <= json.loads(again.received[0])["at"] - json.loads(x.received[-2])["at"] < 2
    assert await again.command("Place", {"cell": 4}, id=1) == {"t": "ack", "id": 1}


async def test_an_exception_in_a_handler_is_logged_and_changes_nothing(start_server):
    server = start_server(*LEDGER)
    async with Client(server.url) as client:
        tab = await client.join("ledger", "den")
        with pytest.raises(Refused, match="game_error") as refusal:
            await tab.send(Break())
        await tab.send(Write("fine"))
        assert tab[book].recent == ("fine",)
    assert "on purpose" in server.output and "on purpose" not in refusal.value.message


@pytest.mark.parametrize("disk", ["full", "read-only"])
async def test_a_disk_that_takes_no_writes_refuses_commands_and_recovers(start_server, disk):
    server = start_server(*LEDGER)
    async with Client(server.url) as client:
        tab = await client.join("ledger", "den")
        await tab.send(Write("before"))
        # The kernel fails each write past this size: one that grows the file, or any at all.
        size = (server.data / f"{DATABASE_NAME}-wal").stat().st_size if disk == "full" else 0
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        for _ in range(2):
            with pytest.raises(Refused, match="storage_unavailable"):
                await tab.send(Write("lost"))
        with pytest.raises(Refused, match="storage_unavailable"):
            await client.create_room("ledger")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        await tab.send(Write("after"))
        assert tab[book].recent == ("before", "after")


async def test_a_damaged_snapshot_falls_back_to_the_log_and_a_damaged_room_stops_no_other(start_server):
    server = start_server(*LEDGER)
    async with Client(server.url) as client:
        for name in ("sound", "broken"):
            tab = await client.join("ledger", name)
            await asyncio.gather(*(tab.send(Write("x" * 1000)) for _ in range(80)))
    server.stop()
    flipped = "CAST(replace(CAST(snapshot AS TEXT), '\"count\":', '\"count\":1') AS BLOB)"
    assert len(sql(server, f"UPDATE snapshots SET snapshot = {flipped} RETURNING room")) == 2
    in_broken = "room = (SELECT id FROM rooms WHERE name = 'broken')"
    sql(server, f"UPDATE log SET entry = 'rubbish' WHERE seq = 5 AND {in_broken}")
    damaged = sql(server, f"SELECT * FROM log WHERE {in_broken}")
    server.start()
    async with Client(server.url) as client:
        with pytest.raises(Disconnected, match="room_damaged"):
            await client.join("ledger", "broken")
        assert (await client.join("ledger", "sound"))[book].count == 80
    assert "ledger/broken cannot be loaded" in server.output
    assert sql(server, f"SELECT * FROM log WHERE {in_broken}") == damaged


async def test_after_a_crash_timers_and_jobs_go_on_with_nobody_connected(start_server):
    server = start_server(*LEDGER)
    async with Client(server.url) as client:
        await (await client.join("ledger", "den")).send(Write("hello"))
        server.kill()
    server.start()
    eventually(lambda: sql(server, "SELECT 1 FROM log WHERE CAST(entry AS TEXT) LIKE '%Audited%'"))
    names = [action["name"] for action in await logged_actions(server, "den")]
    assert names[-3:] == ["WentOffline", "Chimed", "Audited"]
