"""What an idle room leaves behind in memory."""

import asyncio
import gc
import weakref

from playhall.hall.hall import Hall
from playhall.settings import Settings
from tests.faults.fakes import FakeClockLoop, InlineWorkers, MemoryStorage
from tests.server.test_wire_fuzz import Recorder
from tests.support.ledger import game


async def play_and_go():
    hall = Hall([game], MemoryStorage(), Settings(), workers=InlineWorkers())
    session = hall.room_session(Recorder(), "ledger", "den")
    session.receive('{"t":"hello","tab":"one"}')
    await asyncio.sleep(1)
    session.receive('{"t":"command","id":1,"name":"Write","args":{"line":"a timer and a job follow"}}')
    await asyncio.sleep(5)
    assert session.room.machine.state["book"].audited == 1
    room = weakref.ref(session.room)
    session.lost()
    del session
    await asyncio.sleep(120)
    await hall.stop()
    return room


def test_an_idle_room_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
            assert runner.run(play_and_go())() is None
    finally:
        gc.enable()
