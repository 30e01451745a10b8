"""Deleting rooms for good, whether or not they are in memory."""

from collections.abc import Sequence

from playhall.core.declare.declarations import Refused
from playhall.hall.hall import Hall
from playhall.storage.interface import RoomKey, RoomRecord

DELETED = Refused("room_deleted", "The host has deleted this room.")


async def delete_rooms(hall: Hall, records: Sequence[RoomRecord]) -> None:
    """Turn out whoever is in them, and delete their logs. Raises `StorageError`."""
    ids = {RoomKey(record.game, record.name): record.id for record in records}
    ids = {key: room_id for key, room_id in ids.items() if key not in hall.deleting}
    with hall.table.barring(ids.keys()):
        for key in ids:
            if (room := hall.rooms.get(key)) is not None:
                room.close(DELETED)
                await room.outbox.stored()
                if (latest := await hall.storage.find_room(key)) is not None:
                    ids[key] = latest.id  # It may have just rolled over.
        if ids:
            await hall.storage.delete_rooms(list(ids.values()))
    hall.table.note_deleted(ids.keys())


def is_at_rest(hall: Hall, record: RoomRecord) -> bool:
    key = RoomKey(record.game, record.name)
    # The record of a room that was open at a crash dates from when it was loaded, until it wakes.
    due = record.wake is not None and record.wake <= hall.now()
    waking = due and key.game in hall.games and key not in hall.damaged
    return not (record.hosted or waking or key in hall.rooms)
