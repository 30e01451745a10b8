"""Deleting rooms for good, whether or not they are in memory."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from playhall.core.declare.declarations import Refused
from playhall.hall.hall import Hall
from playhall.hall.rooms.archives import archives_of
from playhall.results.spared import forget_spared
from playhall.storage.interface import RoomKey, RoomRecord, StorageError

SWEEP_SECONDS = 5.0
DELETED = Refused("room_deleted", "The host has deleted this room.")


async def delete_rooms(hall: Hall, records: Sequence[RoomRecord]) -> int:
    """Turn out whoever is in them, delete all their logs, and count those. Raises `StorageError`."""
    keys = {RoomKey(record.game, record.name) for record in records} - hall.deleting
    logs: dict[RoomKey, int] = {}
    with hall.table.barring(keys):
        for key in keys:
            if (room := hall.rooms.get(key)) is not None:
                room.close(DELETED)
                await room.outbox.stored()
            if (latest := await hall.storage.find_room(key)) is not None:  # It may have just rolled over.
                for each in (latest, *await archives_of(hall.storage, latest)):
                    logs[RoomKey(each.game, each.name)] = each.id
        if logs:
            await hall.storage.delete_rooms(list(logs.values()))
            with suppress(StorageError):  # On a full disk. A row that stays spares no later room.
                await hall.quarantine.release(*keys)  # Or it would bar a later room of the same name.
                await forget_spared(hall.storage.results, records)
    hall.table.note_deleted(logs.keys())
    return len(logs)


async def sweep_soon(hall: Hall) -> None:
    """Erase the logs of deleted rooms. What takes longer than a caller will wait goes on behind it."""

    async def sweep() -> None:
        with suppress(StorageError):  # Retention sweeps again each minute, and logs a failure.
            await hall.storage.sweep()

    await asyncio.wait([hall.spawn(sweep())], timeout=SWEEP_SECONDS)


def is_at_rest(hall: Hall, record: RoomRecord) -> bool:
    key = RoomKey(record.game, record.name)
    # The record of a room that was open at a crash dates from when it was loaded, until it wakes.
    due = record.wake is not None and record.wake <= hall.clock.uptime()
    waking = due and key.game in hall.games and key not in hall.damaged
    return not (record.hosted or waking or key in hall.rooms)
