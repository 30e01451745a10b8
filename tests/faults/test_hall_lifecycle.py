"""Rooms coming into memory and leaving it, on a fake clock."""

import asyncio
import json
from random import Random

import pytest

from playhall import Action, Actions, Game, Rename, Room, State, WentOffline
from playhall.client import Client, Disconnected
from playhall.games.tictactoe import game as tictactoe
from playhall.hall.hall import Hall
from playhall.settings import Settings
from tests.faults.fakes import Connection, FakeClockLoop, InlineWorkers, MemoryStorage
from tests.support import ledger


@pytest.fixture
def run():
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        yield runner.run


def open_hall(game: Game, settings=None, **options):
    hall = Hall([game], MemoryStorage(), settings or Settings(), workers=InlineWorkers(), **options)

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


class Pulse(State):
    due: float = 0.0


class Beat(Action):
    due: float


def game_that_beats_every(seconds):
    game = Game("pulse", seats=(1, 2), grace_seconds=30)
    pulse = game.common(Pulse)

    @pulse.reducer
    def note_beat(state: Pulse, action: Beat) -> Pulse:
        return Pulse(action.due)

    @game.timer(lambda room: room[pulse].due)
    def beat(room: Room) -> Actions:
        yield Beat(room.now + seconds)

    return game


@pytest.mark.parametrize("seconds", [1, 100])
def test_a_repeating_timer_rests_once_everyone_has_left_and_runs_again_for_a_visitor(run, seconds):
    async def story():
        hall, new_client = open_hall(game_that_beats_every(seconds))
        async with new_client() as client:
            await client.join("pulse", "visited")
            await (await client.join("pulse", "played")).send(Rename("Ada"))
        await asyncio.sleep(1200)
        (log,) = hall.storage.logs.values()
        length = len(log)
        await asyncio.sleep(600)
        assert not hall.rooms and len(log) == length
        async with new_client() as client:
            room = await client.join("pulse", "played")
            await room.until(lambda: room.state["pulse"]["due"] > room.now)
        await hall.stop()

    run(story())


def test_a_reducer_that_fails_when_someone_goes_offline_does_not_lock_the_room(run):
    game = Game("pulse", seats=(1, 2))

    @game.common(Pulse).reducer
    def note_absence(state: Pulse, action: WentOffline) -> Pulse:
        raise KeyError(action.player)

    async def story():
        hall, new_client = open_hall(game)
        async with new_client() as client:
            await (await client.join("pulse", "den")).send(Rename("Ada"))
        await asyncio.sleep(120)
        async with new_client() as client, asyncio.timeout(5):
            await (await client.join("pulse", "den")).send(Rename("Bo"))
        await hall.stop()

    run(story())


def test_a_log_that_has_rolled_over_cannot_be_played_on(run):
    async def story():
        hall, new_client = open_hall(ledger.game, Settings(log_entries_max=10))
        async with new_client() as client:
            room = await client.join("ledger", "den")
            for _ in range(10):
                await room.send(ledger.Write("hello"))
            earlier = next(iter(hall.storage.records.values()))
            with pytest.raises(Disconnected, match="unknown_room"):
                await client.join("ledger", earlier.name)
        assert hall.storage.records[earlier.id] == earlier
        await hall.stop()

    run(story())
