"""One hosted room's account with storage: its entries, snapshots, record and roll-overs."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from playhall.core.declare.codec import encode
from playhall.core.run.machine import Machine
from playhall.hall.rooms.committer import Parcel
from playhall.storage.interface import RoomKey, RoomRecord, RoomWrite

if TYPE_CHECKING:
    from playhall.hall.hall import Hall

# A snapshot is due when the log since the last has this many bytes, and twice that snapshot's size.
SNAPSHOT_AFTER_BYTES = 64 * 1024


def new_record(hall: "Hall", key: RoomKey, origin: float) -> RoomRecord:
    return RoomRecord(hall.random.getrandbits(53), key.game, key.name, origin, False, True, None, time.time())


def archive_name(record: RoomRecord) -> str:
    """What a log is called once its room has rolled over."""
    return f"{record.name[:49]}-{record.id:014x}"


def is_archive(record: RoomRecord) -> bool:
    return record.name.endswith(f"-{record.id:014x}")


class Journal:
    __slots__ = (
        "_entries_max",
        "_hall",
        "_machine",
        "_record_stale",
        "_snapshot_due",
        "_unsnapshotted",
        "record",
    )

    def __init__(self, hall: "Hall", machine: Machine, record: RoomRecord, unsnapshotted_bytes: int) -> None:
        self._hall = hall
        self._entries_max = hall.settings.log_entries_max
        self._machine = machine
        self.record = record
        self._record_stale = True
        self._unsnapshotted = unsnapshotted_bytes
        self._snapshot_due = SNAPSHOT_AFTER_BYTES

    def mark_played(self) -> None:
        self.record = self.record._replace(played=True)
        self._record_stale = True

    def append(self, parcel: Parcel, entry: bytes) -> None:
        """Add the entry that the machine has just made."""
        seq = self._machine.seq
        write = self._write_in(parcel, seq)
        write.entries.append(entry)
        if self._record_stale:
            self._record_stale = False
            write.record = self.record = self.record._replace(
                hosted=True, wake=None, updated_unix=time.time()
            )
        self._unsnapshotted += len(entry)
        if seq >= self._entries_max and self._machine.may_roll_over(entry, self._entries_max):
            self._roll_over(parcel, write)
        elif self._unsnapshotted > self._snapshot_due:
            self._snapshot(write)

    def release(self, parcel: Parcel, deadline: float | None) -> None:
        """Leave the room to storage, to wake at a time on the room's clock."""
        write = self._write_in(parcel, self._machine.seq + 1)
        updated = self.record.updated_unix if self._record_stale else time.time()
        wake = None if deadline is None else deadline + self.record.origin
        write.record = self.record._replace(hosted=False, wake=wake, updated_unix=updated)
        if self._unsnapshotted > self._snapshot_due // 8:
            self._snapshot(write)

    def delete(self, parcel: Parcel) -> None:
        self._write_in(parcel, self._machine.seq + 1).delete = True

    def _write_in(self, parcel: Parcel, first_seq: int) -> RoomWrite:
        if not parcel.writes:
            parcel.writes.append(RoomWrite(self.record.id, first_seq))
        return parcel.writes[-1]

    def _snapshot(self, write: RoomWrite) -> None:
        self._unsnapshotted = 0
        if snapshot := self._try(lambda: encode(self._machine.snapshot())):
            write.snapshot = self._machine.seq, snapshot
            self._snapshot_due = max(SNAPSHOT_AFTER_BYTES, 2 * len(snapshot))

    def _roll_over(self, parcel: Parcel, write: RoomWrite) -> None:
        old = self.record
        if first_entry := self._try(lambda: self._machine.roll_over(archive_name(old))):
            write.record = old._replace(name=archive_name(old), hosted=False, updated_unix=time.time())
            write.former_name = old.name
            fresh = new_record(self._hall, RoomKey(old.game, old.name), old.origin)
            self.record = fresh._replace(played=old.played)
            parcel.writes.append(RoomWrite(fresh.id, 1, [first_entry], self.record))
            self._unsnapshotted = len(first_entry)

    def _try(self, make: Callable[[], bytes]) -> bytes | None:
        try:
            return make()
        except Exception as error:
            self._machine.report("The state does not match its declaration, so it has no snapshot", error)
            return None
