"""`--keep-days`: deleting the rooms that nobody has used for that long."""

import asyncio
import contextlib
import logging
import time

from playhall.core.results.today import DAY_SECONDS
from playhall.hall.ageing import expiry_date, gap_seconds
from playhall.hall.deletion import delete_rooms, is_at_rest
from playhall.hall.hall import Hall
from playhall.hall.results.open_games import sweep_seats
from playhall.results.spared import not_spared
from playhall.storage.interface import ClockReading, RoomKey, StorageError

log = logging.getLogger("playhall")

ROUND_SECONDS = 60.0
WATCH_SECONDS = 1.0
GAP_SECONDS_MIN = 120.0  # Less is drift, a restart, or the lag of the stored clock.
DELETIONS_PER_COMMIT = 20


class Retention:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._readings: list[ClockReading] | None = None
        self._last_seat = ""

    async def run(self) -> None:
        """Run until cancelled."""
        self._hall.spawn(self._watch_wall_clock())
        while True:
            try:
                # Again each round, since another node's wall clock may differ from this one's.
                self._readings = readings = await self._hall.storage.read_clock_readings()
                with contextlib.suppress(StorageError):  # On a full disk, deleting matters more.
                    await self._note_gap()
                await self._hall.storage.sweep()
                await self._delete_old_rooms([*readings, self._read_clocks()])
                self._last_seat = await sweep_seats(self._hall.storage, self._last_seat)
            except StorageError as error:
                log.error("Could not look for old rooms. %s", error)
            await asyncio.sleep(ROUND_SECONDS)

    async def _watch_wall_clock(self) -> None:
        """Also without `--keep-days`, which the host may set later."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            with contextlib.suppress(StorageError):  # Failing commits are logged, and this is tried again.
                await self._note_gap()

    async def _note_gap(self) -> None:
        readings, now = self._readings, self._read_clocks()
        if readings is None or (readings and abs(gap_seconds(readings[-1], now)) < GAP_SECONDS_MIN):
            return
        await self._hall.storage.add_clock_reading(now)
        if readings and self._hall.settings.keep_days is not None:
            days = gap_seconds(readings[-1], now) / DAY_SECONDS
            if abs(days) > 1:
                log.warning("The date has jumped by %+.0f days. --keep-days counts one at most.", days)
        readings.append(now)

    def _read_clocks(self) -> ClockReading:
        return ClockReading(self._hall.clock.uptime(), time.time())

    async def _delete_old_rooms(self, readings: list[ClockReading]) -> None:
        hall, days = self._hall, self._hall.settings.keep_days
        if days is None:
            return
        before, deleted = expiry_date(readings, days * DAY_SECONDS), 0
        old = await hall.storage.list_rooms(before)
        for start in range(0, len(old), DELETIONS_PER_COMMIT):
            # A room may have been used, and even unloaded again, while earlier ones were being deleted.
            keys = [RoomKey(record.game, record.name) for record in old[start : start + DELETIONS_PER_COMMIT]]
            fresh = await asyncio.gather(*map(hall.storage.find_room, keys))
            unused = [
                each for each in fresh if each and each.updated_unix < before and is_at_rest(hall, each)
            ]
            invited_seconds = hall.settings.invited_room_days * DAY_SECONDS
            unused = await not_spared(hall.storage.results, unused, invited_seconds)
            deleted += await delete_rooms(hall, unused)
            await hall.storage.sweep()
        if deleted:
            log.info("Deleted %d rooms that were last used over %g days ago.", deleted, days)
