"""A new room that begins with a copy of a log."""

from collections.abc import Sequence

from msgspec import Raw

from playhall.core.declare.codec import encode, to_json
from playhall.core.members.roster import Created, members
from playhall.core.run.entries import read_entry
from playhall.hall.hall import Hall
from playhall.hall.rooms.journal import new_record
from playhall.storage.interface import RoomKey, RoomWrite

# A room whose clock starts in the future resumes at its last entry, however much later it is loaded.
_FAR_AHEAD_SECONDS = 1e9


async def store_copy(hall: Hall, key: RoomKey, log: Sequence[bytes]) -> None:
    """Store an unlisted room under a free name. Its clock stands until somebody enters it."""
    if await hall.storage.open_room(key) is not None:
        raise FileExistsError(f"There already is a room named {key.name}.")
    record = new_record(key, hall.clock.uptime() + _FAR_AHEAD_SECONDS, hall.random)
    record = record._replace(played=True, hosted=False)
    await hall.storage.commit(
        [RoomWrite(record.id, 1, [_unlisted(log[0]), *log[1:]], record)], hall.clock.uptime()
    )


def _unlisted(first: bytes) -> bytes:
    def without_listing(stored: Raw) -> Raw:
        return Raw(encode(to_json(stored) | {"listed": False}))

    entry = read_entry(first)
    for action in entry.actions:
        if action.name == Created.__name__:
            action.args = without_listing(action.args)
    if entry.base is not None:
        entry.base.state[members.name] = without_listing(entry.base.state[members.name])
    return encode(entry)
