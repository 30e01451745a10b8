"""The rooms that retention leaves alone. Each says so as it leaves memory, so none is loaded to ask."""

import time
from collections.abc import Sequence

from msgspec import Struct

from playhall.core.declare.codec import encode
from playhall.core.members.roster import Members
from playhall.results.rows import key, read
from playhall.storage.interface import RoomRecord
from playhall.storage.results import ResultStore


class Spared(Struct, array_like=True):
    log: int  # Tells the room from a later one of the same name.
    started: bool


def spared_key(record: RoomRecord) -> str:
    return key("spared", record.game, record.name)


def spared_rows(record: RoomRecord, members: Members) -> dict[str, bytes | None]:
    spared = members.holds_seats and bool(members.seats) and members.phase != "finished"
    return {spared_key(record): encode(Spared(record.id, members.phase == "playing")) if spared else None}


async def forget_spared(store: ResultStore, deleted: Sequence[RoomRecord]) -> None:
    if found := await store.get([spared_key(record) for record in deleted]):
        await store.write(dict.fromkeys(found))


async def not_spared(
    store: ResultStore, records: Sequence[RoomRecord], invited_seconds: float
) -> list[RoomRecord]:
    """A game that has not started is spared only for as long as an invitation lasts."""
    found = await store.get([spared_key(record) for record in records])

    def is_spared(record: RoomRecord) -> bool:
        spared = read(found[spared_key(record)], Spared) if spared_key(record) in found else None
        invited = record.updated_unix + invited_seconds > time.time()
        return spared is not None and spared.log == record.id and (spared.started or invited)

    return [record for record in records if not is_spared(record)]
