"""Sharing workers, retries and bots' turns, on a fake clock."""

import asyncio
from functools import wraps

import pytest

from playhall import Action, DeclarationError, Game, Room, ServerCommand, State, replace
from playhall.core.members.membership import Connect, CreateRoom, Disconnect, Profile
from playhall.core.run.work import perform
from playhall.hall.hall import Hall
from playhall.hall.jobs.turns import Claimant, Turns
from playhall.settings import Settings
from playhall.storage.interface import RoomKey
from playhall.testing import TestRoom
from tests.faults.fakes import FakeClockLoop, MemoryStorage
from tests.support import unruly


def on_fake_clock(test):
    @wraps(test)
    def run(*arguments, **named):
        with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
            runner.run(test(*arguments, **named))

    return run


def now():
    return asyncio.get_running_loop().time()


class Desk(State):
    asked: int | None = None
    answer: str = ""


class Tell(ServerCommand):
    asked: int | None = None
    answer: str = ""


class Told(Action):
    desk: Desk


def game_with(job, **options):
    game = Game("desk", seats=1)
    desk = game.common(Desk)

    @desk.reducer
    def note(state: Desk, action: Told) -> Desk:
        return action.desk

    @game.command
    def tell(room: Room, command: Tell):
        yield Told(Desk(command.asked, command.answer))

    game.job(lambda room: room[desk].asked, **options)(job)
    return game


class SlowWorkers:
    def __init__(self):
        self.runs = 0

    async def run(self, game, work, seed):
        self.runs += 1
        await asyncio.sleep(0.2)
        return perform(game, work, seed)

    async def close(self):
        pass


def hall_of(game, workers=None, **settings):
    return Hall([game], MemoryStorage(), Settings(**settings), workers=workers or SlowWorkers())


async def ask(hall, name, number):
    room = hall.room(RoomKey("desk", name), CreateRoom())
    await room.execute(Tell(number))
    return room


async def answer_in(hall, name):
    return (await hall.room(RoomKey("desk", name)).ready()).state["desk"].answer


async def finish_times(claims, count=2):
    """Each claim is who makes it, when, and for how long."""
    turns = Turns(count)

    async def claim(by, at, seconds):
        await asyncio.sleep(at)
        await turns.run(Claimant(*by), lambda: asyncio.sleep(seconds))
        return now()

    return await asyncio.gather(*(claim(*each) for each in claims))


@on_fake_clock
async def test_games_and_then_rooms_take_turns():
    flood = [(("flood", "solve", "one"), 0, 0.1)] * 50
    times = await finish_times(
        [*flood, (("flood", "solve", "two"), 0.01, 0.1), (("calm", "bots", "x"), 0.01, 0.1)]
    )
    assert max(times[-2:]) < 0.5 < max(times)


@pytest.mark.parametrize("newcomer", [("calm", "bots", "x"), ("flood", "bots", "x")])
@on_fake_clock
async def test_long_jobs_on_every_worker_make_way_and_still_end(newcomer):
    flood = [(("flood", "solve", f"room{number}"), 0, 60) for number in range(4)]
    *long, short = await finish_times([*flood, (newcomer, 5, 0.1)])
    assert short < 6.5 and min(long) == 60 and max(long) < 130


@on_fake_clock
async def test_the_only_worker_is_never_taken_away():
    assert await finish_times([(("a", "x", "r"), 0, 60), (("b", "x", "r"), 1, 1)], count=1) == [60, 61]


@pytest.mark.parametrize(("pure", "runs"), [(True, 2), (False, 21)])
@on_fake_clock
async def test_rooms_share_the_answers_of_a_pure_job_alone(pure, runs):
    def square(number: int):
        return Tell(answer=str(number**2))

    hall = hall_of(game_with(square, pure=pure), workers := SlowWorkers())
    for number in range(20):
        await ask(hall, f"room{number}", 3 + number % 2)
    await asyncio.sleep(5)
    await ask(hall, "late", 3)
    await asyncio.sleep(1)
    assert [await answer_in(hall, name) for name in ("room0", "room19", "late")] == ["9", "16", "9"]
    assert workers.runs == runs
    await hall.stop()


@on_fake_clock
async def test_two_hundred_async_jobs_run_at_once_and_take_no_worker():
    async def call(number: int):
        await asyncio.sleep(3)
        return Tell(answer="called")

    hall = hall_of(game_with(call), workers := SlowWorkers())
    for number in range(200):
        await ask(hall, f"room{number}", 1)
    await asyncio.sleep(3.1)
    assert {await answer_in(hall, f"room{number}") for number in range(200)} == {"called"}
    assert workers.runs == 0
    await hall.stop()


@on_fake_clock
async def test_retries_go_on_after_the_room_leaves_memory_and_end_in_the_failure_command():
    attempts = []

    async def call(number: int):
        attempts.append(now())
        await asyncio.sleep(100)

    game = game_with(call, seconds=2, retries=6, on_failure=lambda number, error: Tell(answer=error))
    hall = hall_of(game, idle_room_seconds=1)
    await ask(hall, "den", 1)
    loaded = []
    for _ in range(120):
        await asyncio.sleep(1)
        loaded.append((bool(hall.rooms), len(attempts)))
    assert (False, 5) in loaded and loaded[-1] == (False, 7)
    assert attempts[-1] - attempts[-2] == pytest.approx(2 + 32, abs=0.1)
    assert await answer_in(hall, "den") == "It took more than its 2 seconds."
    await hall.stop()


@on_fake_clock
async def test_jobs_that_never_end_stop_in_a_deserted_room():
    def again(number: int):
        return Tell(number + 1)

    hall = hall_of(game_with(again), idle_room_seconds=1)
    await ask(hall, "den", 1)
    await asyncio.sleep(60)
    assert not hall.rooms
    await hall.stop()


@on_fake_clock
async def test_a_bot_acts_though_what_its_when_reads_keeps_moving():
    game = Game("chase", seats=2)
    desk = game.common(Desk)

    @desk.reducer
    def note(state: Desk, action: Told) -> Desk:
        return action.desk

    @game.timer(lambda room: (room[desk].asked or 0) / 20)
    def move(room: Room):
        yield Told(replace(room[desk], asked=int(room.now * 20) + 2))

    @game.command
    def catch(room, command: unruly.Do):
        yield Told(replace(room[desk], answer="caught"))

    game.bot("keen", when=lambda view: not view[desk].answer)(lambda view: unruly.Do())
    hall = hall_of(game)
    room = hall.room(RoomKey("chase", "den"), CreateRoom(reserved=(Profile("ann"),), bots=("keen",)))
    await room.execute(Connect(Profile("ann")))
    await asyncio.sleep(0.5)
    assert room.machine.state["desk"].answer == ""
    await asyncio.sleep(1)
    assert room.machine.state["desk"].answer == "caught"
    await room.execute(Disconnect(("ann",)))
    await hall.stop()


async def test_a_test_room_runs_async_jobs_with_their_retries():
    attempts = []

    async def call(number: int):
        attempts.append(number)
        await asyncio.sleep(0)
        return Tell(answer=str(1 / number))

    room = TestRoom(game_with(call, retries=2, on_failure=lambda number, error: Tell(answer=error)))
    room.send(Tell(4))
    assert room.machine.state["desk"].answer == "0.25"
    room.send(Tell(0))
    assert "ZeroDivisionError" in room.machine.state["desk"].answer and attempts == [4, 0, 0, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"retries": -1}, "whole number"),
        ({"seconds": 0}, "above 0"),
        ({"on_failure": Tell}, "on_failure=lambda"),
        ({"on_failure": lambda number: Tell()}, "request, error"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(DeclarationError, match=cause):
        game_with(None, **options)
