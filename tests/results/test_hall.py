"""A real hall's part, in this process: midnight, forks, and a hook that misbehaves."""

import asyncio
import time

import pytest

import playhall
from playhall import Result
from playhall.core.members.membership import Connect, CreateRoom, Expel, Profile
from playhall.core.results.today import unix_of
from playhall.games.tictactoe import game as tictactoe
from playhall.hall.hall import Hall
from playhall.hall.results import deliveries
from playhall.pacing import Backoff
from playhall.results.rows import under
from playhall.settings import Settings
from playhall.storage.interface import RoomKey
from tests.cluster.nodes import until
from tests.faults.fakes import MemoryStorage
from tests.results.contest import game, today
from tests.results.test_carrying import won


@pytest.fixture
async def open_hall():
    halls = []

    def start(games, storage):
        halls.append(Hall(games, storage.reopen(), Settings()))
        return halls[-1]

    yield start
    for hall in halls:
        await hall.stop()


async def test_a_room_hears_of_midnight_and_the_seed_outlasts_a_restart(open_hall, monkeypatch):
    midnight, storage = unix_of("2031-05-18"), MemoryStorage()
    monkeypatch.setattr(time, "time", lambda: midnight - 1)
    hall = open_hall([game], storage)
    machine = await hall.room(RoomKey("contest", "den"), CreateRoom()).ready()
    saturday = machine.state[today.name]
    assert (saturday.room, saturday.day) == ("den", "2031-05-17")
    monkeypatch.setattr(time, "time", lambda: midnight)

    async def next_day():
        return machine.state[today.name].day == "2031-05-18"

    await until(next_day)
    await hall.stop()

    async def told(hall):
        return (await hall.room(RoomKey("contest", "nook"), CreateRoom()).ready()).state[today.name]

    sunday, elsewhere = await told(open_hall([game], storage)), MemoryStorage()
    assert sunday.seed == machine.state[today.name].seed
    assert sunday.seed_of("2031-05-17") == saturday.seed
    elsewhere.signing_key = b"o" * 32
    assert (await told(open_hall([game], elsewhere))).seed != sunday.seed


@pytest.mark.parametrize(("name", "results"), [("den", 1), ("fork-" + "a" * 16, 0)])
async def test_a_fork_leaves_no_result(open_hall, name, results):
    hall, people = open_hall([tictactoe], MemoryStorage()), (Profile("ann"), Profile("bob"))
    room = hall.room(RoomKey("tictactoe", name), CreateRoom(owned=False, matched=True, reserved=people))
    for person in people:
        await room.execute(Connect(person))
    assert len((await hall.results.games_of("ann")).open) == results
    await room.execute(Expel("bob", 0))
    games = await hall.results.games_of("ann")
    assert (games.open, len(games.finished)) == ([], results)


async def test_a_hook_that_hangs_or_cancels_itself_gets_its_event_again(open_hall, monkeypatch):
    monkeypatch.setattr(deliveries, "HOOK_SECONDS", 0.01)
    monkeypatch.setattr(deliveries, "RETRY", Backoff(0, 0))
    hooked, storage, calls = playhall.Game("tictactoe", seats=2), MemoryStorage(), []

    @hooked.hook
    async def tell(result: Result):
        calls.append(result.id)
        if len(calls) == 1:
            await asyncio.Event().wait()
        if len(calls) == 2:
            raise asyncio.CancelledError

    storage.results.commit([won("ann", "bob")], {})
    open_hall([hooked], storage)

    async def taken():
        return calls and not await storage.results.scan(*under("hook"), 1)

    await until(taken)
    assert calls == [1, 1, 1]
