"""Telling rooms what they want to know: the date, and their people's records."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from playhall.core.declare.declarations import Refused
from playhall.core.results.records import PlayhallTellRecords, records
from playhall.core.results.today import DRIFT_SECONDS_MAX, day_of
from playhall.hall.results.counter import ResultCounter
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.rooms.live import LiveRoom
from playhall.pacing import Backoff
from playhall.results.players import read_for_room
from playhall.storage.interface import RoomKey, StorageError
from playhall.storage.results import ResultStore

WATCH_SECONDS = 0.5
RETRY = Backoff(0.1, 30.0)


class Lookups:
    def __init__(
        self,
        rooms: Mapping[RoomKey, HostedRoom],
        store: ResultStore,
        counter: ResultCounter,
        spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
    ) -> None:
        self._rooms = rooms
        self._store = store
        self._counter = counter
        self._spawn = spawn
        self._reading: set[RoomKey] = set()

    def read_records(self, key: RoomKey) -> None:
        if key not in self._reading:
            self._reading.add(key)
            self._spawn(self._read_while_wanted(key))

    async def _read_while_wanted(self, key: RoomKey) -> None:
        failures = 0
        try:
            while (room := self._rooms.get(key)) and room.machine and room.machine.state[records.name].wanted:
                failures = 0 if await self._read(room) else failures + 1
                await asyncio.sleep(RETRY.seconds(failures))
        finally:
            self._reading.discard(key)

    async def _read(self, room: HostedRoom) -> bool:
        machine = room.machine
        assert machine is not None
        wanted = machine.state[records.name].wanted
        with contextlib.suppress(StorageError, Refused):
            if await room.outbox.stored() and await self._counter.catch_up():
                found = await read_for_room(self._store, list(wanted), room.key.game, machine.members.queue)
                if room.machine is machine:  # After a reload, the same numbers may stand for later requests.
                    await room.execute(PlayhallTellRecords(wanted, found))
                return True
        return False

    async def watch_the_date(self, now: Callable[[], float]) -> None:
        """Run until cancelled. The wall clock may be set at any time, so no timer can stand for midnight."""
        day, lead = day_of(time.time()), time.time() - now()
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if day != day_of(time.time()) or abs(time.time() - now() - lead) > DRIFT_SECONDS_MAX:
                day, lead = day_of(time.time()), time.time() - now()
                for room in list(self._rooms.values()):
                    if room.game.result_rules.reads_today and isinstance(room.state, LiveRoom):
                        room.state.tell_today()
                        await asyncio.sleep(0)
