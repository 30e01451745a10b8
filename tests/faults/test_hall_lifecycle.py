"""Rooms coming into memory and leaving it, on a fake clock."""

import asyncio
import json
from random import Random

import pytest

from playhall import Game
from playhall.client import Client
from playhall.games.tictactoe import game as tictactoe
from playhall.hall.hall import Hall
from playhall.settings import Settings
from tests.faults.fakes import Connection, FakeClockLoop, InlineWorkers, MemoryStorage
from tests.support import ledger


@pytest.fixture
def run():
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        yield runner.run


def open_hall(game: Game, **options):
    hall = Hall([game], MemoryStorage(), Settings(), workers=InlineWorkers(), **options)

    async def dial(path):
        def begin(peer):
            return hall.room_session(peer, *path.split("/")[-2:])

        return Connection(Random(0), begin, lambda faults: None, lambda message: None)

    return hall, lambda: Client("http://simulated", dial=dial)


def test_a_room_that_was_only_visited_leaves_memory_and_then_the_disk(run):
    async def story():
        hall, new_client = open_hall(ledger.game)
        async with new_client() as client:
            await client.join("ledger", "visited")
            await (await client.join("ledger", "played")).send(ledger.Write("hello"))
        await asyncio.sleep(120)
        assert not hall.rooms and len(await hall.storage.list_rooms()) == 2
        await asyncio.sleep(900)
        assert not hall.rooms and [room.name for room in await hall.storage.list_rooms()] == ["played"]
        await hall.stop()

    run(story())


def test_an_unloaded_room_wakes_for_its_deadline(run, monkeypatch):
    monkeypatch.setattr(tictactoe, "grace_seconds", 86_400)

    async def story():
        hall, new_client = open_hall(tictactoe, defaults={"tictactoe": {"turn_seconds": 300}})
        async with new_client() as one, new_client() as two:
            await one.join("tictactoe", "den")
            deadline = (await two.join("tictactoe", "den")).state["board"]["deadline"]
        await asyncio.sleep(200)
        assert not hall.rooms
        await asyncio.sleep(200)
        ((*_, last),) = hall.storage.logs.values()
        assert json.loads(last)["command"] == "time_out"
        assert json.loads(last)["at"] == pytest.approx(deadline, abs=0.01)
        await hall.stop()

    run(story())
