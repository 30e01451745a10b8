"""A paused process, failing writes and a commit that hangs, on a fake clock."""

import asyncio

import pytest

from playhall import Refused
from playhall.games.tictactoe import game as tictactoe
from playhall.games.tictactoe.rules import Place, board
from playhall.hall.rooms import committer
from playhall.storage.interface import StorageError
from tests.faults.fakes import MemoryStorage
from tests.faults.test_hall_lifecycle import open_hall
from tests.support import ledger


class Disk(MemoryStorage):
    def __init__(self):
        super().__init__()
        self.full = self.unreadable = False
        self.answering = asyncio.Event()
        self.answering.set()

    async def commit(self, writes, clock):
        await self.answering.wait()
        if self.full:
            raise StorageError("The disk is full.")
        await super().commit(writes, clock)

    async def due_rooms(self, before):
        if self.unreadable:
            raise StorageError("There are too many connections.")
        return await super().due_rooms(before)


def is_ready(hall):
    try:
        hall.check_ready()
    except Refused:
        return False
    return True


@pytest.mark.parametrize("outage", ["pause", "full", "hang"])
def test_an_outage_of_a_minute_does_not_use_up_a_turn_of_ten_seconds(run, outage):
    async def story():
        hall, new_client = open_hall(
            tictactoe, None, disk := Disk(), defaults={"tictactoe": {"turn_seconds": 10}}
        )
        async with new_client() as one, new_client() as two:
            rooms = [await one.join("tictactoe", "den"), await two.join("tictactoe", "den")]
            mover = next(room for room in rooms if room.you == rooms[1][board].turn)
            if outage == "pause":
                asyncio.get_running_loop().fake_time += 60
            else:
                disk.full = outage == "full"
                if outage == "hang":
                    disk.answering.clear()
                await asyncio.sleep(60)
                assert not is_ready(hall)
                disk.full = False
                disk.answering.set()
            await asyncio.sleep(3)
            await mover.send(Place(4))
            assert is_ready(hall) and mover.state["members"]["phase"] == "playing"
            await asyncio.sleep(11)  # The clock runs again.
            assert mover.state["members"]["winners"] == [mover.you]
        await hall.stop()

    run(story())


def test_a_hung_commit_holds_nothing_for_long_and_its_move_counts_once(run, caplog):
    async def story():
        hall, new_client = open_hall(ledger.game, None, disk := Disk())
        async with new_client() as client:
            room = await client.join("ledger", "den")
            disk.answering.clear()
            moves = [asyncio.create_task(room.send(ledger.Write(f"line {number}"))) for number in range(3)]
            await asyncio.sleep(committer.HUNG_SECONDS - 1)
            assert hall.rooms and room.connected
            await asyncio.sleep(60)
            assert not hall.rooms and not room.connected and not any(move.done() for move in moves)
            disk.answering.set()
            await asyncio.gather(*moves)
            assert room[ledger.book].recent == ("line 0", "line 1", "line 2")
        await hall.stop()

    run(story())
    assert caplog.text.count("storage has not answered") == 1


def test_a_slow_commit_is_given_up_sooner_if_much_waits_behind_it(run, monkeypatch):
    monkeypatch.setattr(committer, "HELD_BYTES_MAX", 5000)

    async def story():
        hall, new_client = open_hall(ledger.game, None, disk := Disk())
        async with new_client() as client:
            room = await client.join("ledger", "den")
            disk.answering.clear()
            moves = asyncio.gather(*(room.send(ledger.Write("x" * 1000)) for _ in range(5)))
            await asyncio.sleep(3)
            assert not hall.rooms
            disk.answering.set()
            await moves
            assert room[ledger.book].count == 5
        await hall.stop()

    run(story())


def test_a_server_that_cannot_read_is_not_ready_and_says_so_once(run, caplog):
    async def story():
        hall, _ = open_hall(ledger.game, None, disk := Disk())
        for disk.unreadable in (True, False):
            await asyncio.sleep(5)
            assert is_ready(hall) != disk.unreadable
        await hall.stop()

    run(story())
    assert caplog.text.count("too many connections") == 1
