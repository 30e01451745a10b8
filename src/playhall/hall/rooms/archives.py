"""The closed logs that a room leaves behind as it rolls over."""

from playhall.core.run.entries import ReplayError, read_entry
from playhall.hall.rooms.journal import archive_name, is_archive
from playhall.storage.interface import DatabaseDamaged, RoomRecord, Storage

_NAME_LENGTH_KEPT = 49  # By `archive_name`.


async def archives_of(storage: Storage, room: RoomRecord) -> list[RoomRecord]:
    if is_archive(room):
        return []
    alike = await storage.rooms_beginning(room.game, f"{room.name[:_NAME_LENGTH_KEPT]}-")
    named = {each.name: each for each in alike if each.name == archive_name(each._replace(name=room.name))}
    if len(room.name) < _NAME_LENGTH_KEPT:
        return list(named.values())
    # Rooms with long names that begin alike are told apart only by what each log says that it follows.
    chain = [room]
    while earlier := named.pop(await _follows(storage, chain[-1]), None):
        chain.append(earlier)
    return chain[1:]


async def _follows(storage: Storage, record: RoomRecord) -> str:
    try:
        async for first in storage.stream_log(record.id):
            return read_entry(first).follows or ""
    except (ReplayError, DatabaseDamaged):
        pass  # A damaged room must still be deleted.
    return ""
