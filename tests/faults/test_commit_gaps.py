"""How far apart commits are kept, on a fake clock and a disk that takes no time."""

import asyncio

import pytest

from playhall.hall.clock import Clock
from playhall.hall.rooms.committer import GAP_SECONDS, Committer
from tests.faults.fakes import MemoryStorage


class Room:
    def __init__(self, committer, waits):
        self.committer, self.waits = committer, waits

    def write(self):
        self.since = asyncio.get_running_loop().time()
        self.committer.pending_for(self)

    def commit_stored(self, pending):
        self.waits.append(asyncio.get_running_loop().time() - self.since)


async def write_for_a_second(room_count):
    """2,000 commands, and then one more after a rest. Returns the number of commits, and each wait."""
    committer, commits, waits = Committer(MemoryStorage(), Clock(0)), [], []
    committer.observers.append(lambda writes, seconds: commits.append(writes))
    rooms = [Room(committer, waits) for _ in range(room_count)]
    for number in range(2000):
        rooms[number % room_count].write()
        await asyncio.sleep(0.0005)
    await asyncio.sleep(0.1)
    rooms[0].write()
    await committer.drain()
    return len(commits), waits


@pytest.mark.parametrize("room_count", [1, 8])
def test_a_few_rooms_never_wait_however_fast_they_write(run, room_count):
    assert run(write_for_a_second(room_count)) == (2001, [0] * 2001)


def test_many_rooms_share_commits_and_a_lone_command_after_them_goes_at_once(run):
    commits, waits = run(write_for_a_second(200))
    assert commits < 300 and len(waits) == 2001
    assert max(waits) <= GAP_SECONDS + 1e-6 and waits[-1] == 0
