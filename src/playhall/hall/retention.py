"""`--keep-days`: deleting the rooms that nobody has used for that long."""

import asyncio
import logging
import time

from playhall.hall.deletion import delete_rooms, is_at_rest
from playhall.hall.hall import Hall
from playhall.storage.interface import RoomKey, StorageError

log = logging.getLogger("playhall")

ROUND_SECONDS = 60.0
DELETIONS_PER_COMMIT = 20  # Players' commits wait behind each.
DAY_SECONDS = 86_400


class Retention:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    async def run(self) -> None:
        """Run until cancelled."""
        while True:
            try:
                await self._delete_old_rooms()
            except StorageError as error:
                log.error("Could not look for old rooms. %s", error)
            await asyncio.sleep(ROUND_SECONDS)

    async def _delete_old_rooms(self) -> None:
        hall, days = self._hall, self._hall.settings.keep_days
        if days is None:
            return
        before, deleted = time.time() - days * DAY_SECONDS, 0
        old = await hall.storage.list_rooms(before)
        for start in range(0, len(old), DELETIONS_PER_COMMIT):
            # A room may have been used, and even unloaded again, while earlier ones were being deleted.
            keys = [RoomKey(record.game, record.name) for record in old[start : start + DELETIONS_PER_COMMIT]]
            fresh = await asyncio.gather(*map(hall.storage.find_room, keys))
            unused = [
                each for each in fresh if each and each.updated_unix < before and is_at_rest(hall, each)
            ]
            await delete_rooms(hall, unused)
            deleted += len(unused)
        if deleted:
            log.info("Deleted %d rooms that were last used over %g days ago.", deleted, days)
