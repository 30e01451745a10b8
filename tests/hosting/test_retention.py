"""`--keep-days` under clocks that jump, and what deleting a room takes with it."""

import asyncio
import json
import time
from random import Random

import pytest

from playhall.core.declare.codec import encode
from playhall.core.results.today import DAY_SECONDS
from playhall.hall import retention
from playhall.hall.ageing import expiry_date
from playhall.hall.containment.quarantine import Mark
from playhall.hall.hall import Hall
from playhall.results.rows import under
from playhall.results.seats import OpenGame, Seat, seat_key
from playhall.settings import Settings
from playhall.storage.interface import ClockReading, RoomWrite
from tests.faults.fakes import FakeClockLoop, InlineWorkers, MemoryStorage
from tests.storage.test_contract import entries, record
from tests.support import ledger
from tests.support.wire import Wire

YEAR = 365


class Machine:
    """A host's computer, with a disk and a wall clock that can be wrong. All times are in days."""

    def __init__(self, monkeypatch, keep_days):
        self.storage, self.keep_days, self.error = MemoryStorage(), keep_days, 0
        self._loop = FakeClockLoop()
        monkeypatch.setattr(time, "time", lambda: 2e9 + self._loop.time() + self.error * DAY_SECONDS)
        for name in ("ROUND_SECONDS", "WATCH_SECONDS"):
            monkeypatch.setattr(retention, name, DAY_SECONDS / 24)
        for name in ("rooms.table.ROUND_SECONDS", "clock.BEAT_SECONDS"):
            monkeypatch.setattr(f"playhall.hall.{name}", DAY_SECONDS / 24)

    def off(self, days):
        self._loop.fake_time += days * DAY_SECONDS

    def serve(self, *steps):
        """A number is time that passes, a name is a room that is used, and a tuple sets the clock's error."""

        async def run():
            settings = Settings(keep_days=self.keep_days)
            hall = Hall([], self.storage, settings, workers=InlineWorkers())
            hall.spawn(retention.Retention(hall).run())
            await asyncio.sleep(1)
            for step in steps:
                if isinstance(step, str):
                    used = record(hash(step), step, hosted=False, updated_unix=time.time())
                    await self.storage.commit(
                        [RoomWrite(used.id, 1, entries(1, 1), used)], hall.clock.uptime()
                    )
                elif isinstance(step, tuple):
                    (self.error,) = step
                else:
                    await asyncio.sleep(step * DAY_SECONDS)
            await hall.stop()

        self._loop.run_until_complete(run())
        return sorted(each.name for each in self.storage.records.values())

    def close(self):
        self._loop.close()


@pytest.fixture
def machine(monkeypatch):
    machine = Machine(monkeypatch, keep_days=10)
    yield machine
    machine.close()


@pytest.mark.parametrize(("played_at", "restarted_at"), [(0, YEAR), (-YEAR, 0)])
def test_a_start_under_another_date_deletes_nothing_and_rooms_still_expire(machine, played_at, restarted_at):
    machine.error = played_at
    machine.serve("den")
    machine.error = restarted_at
    assert machine.serve() == ["den"]
    assert machine.serve("attic", 8) == ["attic", "den"]
    assert machine.serve(3) == []


@pytest.mark.parametrize("error", [YEAR, -YEAR])
def test_a_clock_that_is_wrong_for_a_while_costs_no_room(machine, error):
    assert machine.serve("before", 1, (error,), "during", 1, (0,), 6) == ["before", "during"]
    assert machine.serve(6) == (["during"] if error > 0 else [])


def test_a_clock_that_flaps_at_every_start_does_not_add_up(machine):
    machine.serve("den")
    for machine.error in (YEAR, 0) * 30 + (YEAR,):
        assert machine.serve() == ["den"]


def test_a_jump_is_remembered_from_before_the_host_set_keep_days(machine):
    machine.keep_days, machine.error = None, -YEAR
    machine.serve("den", (0,), 1)
    machine.keep_days = 10
    assert machine.serve() == ["den"]


@pytest.mark.parametrize("hours_on", [23.99, 8])
def test_a_server_that_is_restarted_daily_or_off_at_night_expires_rooms_on_the_day(machine, hours_on):
    machine.serve("den")
    for day in range(11):
        if day != 9:  # Whose evening is the very limit.
            assert machine.serve(hours_on / 24) == (["den"] if day < 9 else [])
        else:
            machine.serve(hours_on / 24)
        machine.off(1 - hours_on / 24)


def test_whatever_the_jumps_a_room_outlasts_its_days_less_one_for_each_jump():
    for seed in range(300):
        random, uptime, error = Random(seed), 0.0, 0.0
        readings, stamps = [ClockReading(0.0, 0.0)], []
        for jumps in range(6):
            for _ in range(3):
                uptime += random.uniform(0, 5) * DAY_SECONDS
                stamps.append((uptime, uptime + error, jumps))
                before = expiry_date([*readings, ClockReading(uptime, uptime + error)], 20 * DAY_SECONDS)
                for used, stamp, jumps_then in stamps:
                    assert stamp >= before or (uptime - used) / DAY_SECONDS >= 20 - (jumps - jumps_then), seed
            error = random.choice((0, 0.5, 30, -30, YEAR, -YEAR)) * DAY_SECONDS
            readings.append(ClockReading(uptime, uptime + error))


def rows_under(machine, prefix):
    return [row for row, _ in asyncio.run(machine.storage.results.scan(*under(prefix), 10))]


def test_a_room_that_expires_while_it_is_set_aside_bars_no_later_one(machine):
    machine.serve("den", 8, "attic")
    mark = encode(Mark(1, {}, "its replay", 0))
    rooms = sorted(f"quarantine/{each.game}/{each.name}" for each in machine.storage.records.values())
    asyncio.run(machine.storage.results.write(dict.fromkeys(rooms, mark)))
    assert machine.serve(3) == ["attic"]
    assert rows_under(machine, "quarantine") == rooms[:1]


def test_seats_in_a_deleted_room_are_forgotten_also_without_keep_days(machine):
    machine.keep_days = None
    machine.serve("den")
    (den,) = machine.storage.records.values()
    seats = {
        seat_key("ann", den.game, room): encode(Seat(1, OpenGame(den.game, room, False, "playing", [], 1, 0)))
        for room in ("den", "deleted")
    }
    asyncio.run(machine.storage.results.write(seats))
    machine.serve(1)
    assert rows_under(machine, "open") == [seat_key("ann", den.game, "den")]


@pytest.mark.parametrize("stem", ["den", "d" * 60])
async def test_deleting_a_room_takes_its_closed_logs_and_no_others(http, start_server, stem):
    server = start_server(ledger.__file__, "--log-entries-max=10")

    async def logs():
        return {
            row["room"] for row in json.loads(await asyncio.to_thread(server.run, "rooms", "list", "--json"))
        }

    async def roll_over_twice(room, line):
        wire = await Wire.join(http, server, "ledger", room)
        for _ in range(25):
            await wire.command("Write", {"line": line})

    await roll_over_twice(f"{stem}-2", "to be kept")
    others = await logs()
    await roll_over_twice(stem, "to be erased")
    assert len(await logs()) >= len(others) + 3 >= 6
    await asyncio.to_thread(server.run, "rooms", "delete", "ledger", stem)
    assert await logs() == others
    await asyncio.to_thread(server.stop)
    stored = (server.data / "playhall.sqlite3").read_bytes()
    assert b"to be kept" in stored and b"to be erased" not in stored
