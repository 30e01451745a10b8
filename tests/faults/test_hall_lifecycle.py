"""Rooms coming into memory and leaving it, on a fake clock."""

import asyncio
import json
from random import Random

import pytest

from playhall import Action, Actions, Command, Context, Game, Refused, Rename, Room, State, WentOffline
from playhall.client import Client, Disconnected
from playhall.games.tictactoe import game as tictactoe
from playhall.hall.directory import SingleNode
from playhall.hall.hall import Hall
from playhall.settings import Settings
from playhall.storage.interface import RoomKey
from tests.faults.fakes import Connection, InlineWorkers, MemoryStorage
from tests.support import ledger


def open_hall(game: Game, settings=None, storage=None, **options):
    hall = Hall(
        [game], storage or MemoryStorage(), settings or Settings(), workers=InlineWorkers(), **options
    )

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


def game_that_beats_every(seconds, version=1):
    game = Game("pulse", version=version, seats=(1, 2), grace_seconds=30)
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


class Bag(State):
    things: tuple[int, ...] = ()


class Pack(Command):
    properly: bool


class Packed(Action):
    properly: bool


def test_a_failed_roll_over_keeps_the_log_and_waits_before_the_next_try(run, caplog):
    game = Game("bag", seats=(1, 2))

    @game.common(Bag).reducer
    def note_packing(state: Bag, action: Packed) -> Bag:
        return Bag((1,) if action.properly else [1])

    @game.command
    def pack(room: Context, command: Pack) -> Actions:
        yield Packed(command.properly)

    async def story():
        hall, new_client = open_hall(game, Settings(log_entries_max=10, commands_per_second=1000))
        async with new_client() as client:
            room = await client.join("bag", "den")
            for _ in range(60):
                await room.send(Pack(properly=False))
            (log,) = hall.storage.logs.values()
            assert len(log) > 60
            assert caplog.text.count("so its log goes on") == 1
            for _ in range(70):
                await room.send(Pack(properly=True))
        lengths = [len(log) for log in hall.storage.logs.values()]
        assert lengths[:2] == [110, 10]
        await hall.stop()

    run(story())


class CountingStorage(MemoryStorage):
    openings = commits = 0

    async def open_room(self, key):
        self.openings += 1
        return await super().open_room(key)

    async def commit(self, writes, clock):
        self.commits += 1
        await super().commit(writes, clock)


class OneOfMany(SingleNode):
    shared = True


@pytest.mark.parametrize(("directory", "code"), [(SingleNode, "room_damaged"), (OneOfMany, "restarting")])
def test_a_due_room_of_a_later_version_is_tried_once_and_is_damaged_only_on_a_single_server(
    run, directory, code
):
    async def story():
        storage = CountingStorage()
        newer, new_client = open_hall(game_that_beats_every(1, version=2), storage=storage)
        async with new_client() as client:
            room = await client.join("pulse", "den")
            await room.until(lambda: room.state["pulse"]["due"] > 0)
        await newer.stop()
        storage.openings = 0
        older, _ = open_hall(game_that_beats_every(1), storage=storage.reopen(), directory=directory())
        await asyncio.sleep(60)
        assert storage.openings == 1 and bool(older.damaged) == (code == "room_damaged")
        with pytest.raises(Refused) as refusal:
            await older.room(RoomKey("pulse", "den")).ready()
        assert refusal.value.code == code
        await older.stop()

    run(story())


@pytest.mark.parametrize(
    ("game", "commits"), [(Game("pulse", seats=(1, 2)), 2), (game_that_beats_every(1000), 130)]
)
def test_the_clock_is_stored_each_second_only_while_a_deadline_runs(run, game, commits):
    async def story():
        hall, new_client = open_hall(game, storage=CountingStorage())
        async with new_client() as client:
            await client.join("pulse", "den")
            await asyncio.sleep(5)
            hall.storage.commits = 0
            await asyncio.sleep(130)
            assert hall.storage.commits == pytest.approx(commits, abs=1)
        await hall.stop()

    run(story())
