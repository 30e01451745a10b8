"""The fixed step in a real hall, on a fake clock."""

import asyncio
import json
from types import SimpleNamespace

from playhall import Actions, Game, Room
from playhall.core.replicate.patch import apply_patch
from playhall.hall.hall import Hall
from playhall.settings import Settings
from tests.faults.fakes import InlineWorkers, MemoryStorage
from tests.ticks import rink


class SlowStorage(MemoryStorage):
    seconds = 0.0

    async def commit(self, writes, clock):
        await asyncio.sleep(self.seconds)
        await super().commit(writes, clock)


class Tab:
    address = "127.0.0.1"

    def __init__(self, hall, tab="one", token=None, **hello):
        self.messages = []
        self.session = hall.room_session(self, next(iter(hall.games)), "den")
        self.say(t="hello", tab=tab, token=token, **hello)

    def say(self, **message):
        self.session.receive(json.dumps(message))

    def push(self, step, **args):
        self.say(t="command", name="Push", step=step, args=args)

    def send(self, *messages):
        for message in map(json.loads, messages):
            self.messages.append(message)
            if message["t"] == "welcome":
                self.state, self.token = message["state"], message["token"]
            elif message["t"] == "update":
                self.state = apply_patch(self.state, message["patch"])

    def close(self):
        pass


async def playing(game=rink.game, storage=None):
    hall = Hall([game], storage or SlowStorage(), Settings(), workers=InlineWorkers())
    tab = Tab(hall)
    await asyncio.sleep(0.1)
    return SimpleNamespace(hall=hall, tab=tab, machine=next(iter(hall.rooms.values())).machine)


def test_steps_and_updates_keep_their_rates_and_stop_with_the_last_player(run):
    async def story():
        room = await playing()
        steps, updates = room.machine.state["dot"].steps, len(room.tab.messages)
        await asyncio.sleep(10)
        assert abs(room.machine.state["dot"].steps - steps - 600) <= 1
        assert abs(len(room.tab.messages) - updates - 300) <= 1
        room.tab.session.lost()
        steps = room.machine.state["dot"].steps
        await asyncio.sleep(2)
        assert room.machine.state["dot"].steps == steps
        await room.hall.stop()

    run(story())


def test_inputs_at_60_hz_are_acknowledged_and_leave_commands_their_allowance(run):
    async def story():
        room = await playing()
        before = room.tab.state["puck"]["x"]
        for step in range(1, 601):
            room.tab.push(step, dx=1)
            await asyncio.sleep(1 / 60)
        await asyncio.sleep(0.1)
        assert room.tab.state["playhall_input"]["taken"] == 600 == room.tab.state["puck"]["x"] - before
        for step in range(1000):
            room.tab.push(step, dx=1)
        room.tab.say(t="command", id=1, name="End")
        await asyncio.sleep(0.1)
        assert {message["t"] for message in room.tab.messages} == {"welcome", "update", "ack"}
        await room.hall.stop()

    run(story())


def test_a_display_follows_the_steps_but_sees_no_body_and_keeps_no_empty_room_stepping(run):
    async def story():
        room = await playing(rink.make(party=True)[0])
        display = Tab(room.hall, "screen", display=True)
        await asyncio.sleep(0.1)
        for step in range(1, 61):
            room.tab.push(step, dx=1)
            await asyncio.sleep(1 / 60)
        await asyncio.sleep(0.1)
        assert display.state["dot"] == room.tab.state["dot"] and display.state["dot"]["steps"] > 60
        assert room.tab.state["puck"]["x"] == 60 and display.state["puck"]["x"] == 0
        display.push(1, dx=1)
        assert display.messages[-1]["code"] == "not_seated"
        room.tab.session.lost()
        steps = room.machine.state["dot"].steps
        await asyncio.sleep(2)
        assert room.machine.state["dot"].steps == steps
        await room.hall.stop()

    run(story())


def test_a_bad_input_is_refused_by_name(run):
    async def story():
        room = await playing()
        room.tab.push(1, dx=9)
        assert room.tab.messages[-1]["code"] == "bad_arguments"
        await room.hall.stop()

    run(story())


def test_an_idle_tab_does_not_get_in_the_way_of_the_one_that_steers(run):
    async def story():
        room = await playing()
        other = Tab(room.hall, "two", room.tab.token)
        for step in range(1, 31):
            room.tab.push(step)
            other.push(1000 + step, dx=1)
            await asyncio.sleep(1 / 60)
        await asyncio.sleep(0.1)
        assert other.state["puck"]["x"] == 30
        await room.hall.stop()

    run(story())


def test_a_slow_commit_stops_no_step_and_a_sample_holds_back_no_update(run):
    async def story():
        room = await playing()
        room.hall.storage.seconds = 2.0
        for _ in range(30):
            await asyncio.sleep(0.1)
            assert room.machine.state["dot"].steps - room.tab.state["dot"]["steps"] <= 2
        steps = room.machine.state["dot"].steps
        room.tab.push(1, mark=True)
        await asyncio.sleep(1)
        assert room.machine.state["dot"].steps >= steps + 59 and not room.tab.state["marks"]["dots"]
        await asyncio.sleep(4)
        assert room.tab.state["marks"]["dots"]
        await room.hall.stop()

    run(story())


def test_a_tick_that_always_fails_is_logged_about_once_a_second(run, caplog):
    game = Game("broken", seats=1)

    @game.tick(hz=60)
    def tick(room: Room) -> Actions:
        raise ZeroDivisionError

    async def story():
        room = await playing(game)
        await asyncio.sleep(5)
        await room.hall.stop()

    run(story())
    assert 3 <= sum("PlayhallTick failed" in record.getMessage() for record in caplog.records) <= 9
