"""One hosted room's account with storage: its entries, snapshots, record and roll-overs."""

import time
from collections.abc import Callable
from random import Random

from playhall.core.declare.codec import encode
from playhall.core.run.machine import Machine
from playhall.core.run.mistakes import FAULTS
from playhall.hall.rooms.pending import PendingCommit
from playhall.storage.interface import RoomKey, RoomRecord, RoomWrite

# A snapshot is due when the log since the last has this many bytes, and twice that snapshot's size.
SNAPSHOT_AFTER_BYTES = 64 * 1024
# After a failed roll-over the log grows by a tenth of its limit, and at least this, before the next try.
ROLL_OVER_PAUSE_ENTRIES_MIN = 100
FORK_PREFIX = "fork-"  # Then 16 random characters.


def new_record(key: RoomKey, clock_zero: float, random: Random) -> RoomRecord:
    return RoomRecord(random.getrandbits(53), key.game, key.name, clock_zero, False, True, None, time.time())


def archive_name(record: RoomRecord) -> str:
    """What a log is called once its room has rolled over."""
    return f"{record.name[:49]}-{record.id:014x}"


def is_archive(record: RoomRecord) -> bool:
    return record.name.endswith(f"-{record.id:014x}")


def is_fork(name: str) -> bool:
    """A fork is played under its players' real ids, so nothing of it may outlive it."""
    return name.startswith(FORK_PREFIX) and len(name) == len(FORK_PREFIX) + 16


class Journal:
    __slots__ = (
        "_entries_max",
        "_machine",
        "_random",
        "_record_stale",
        "_roll_over_at",
        "_snapshot_due",
        "_unsnapshotted",
        "record",
    )

    def __init__(
        self, machine: Machine, record: RoomRecord, unsnapshotted_bytes: int, entries_max: int, random: Random
    ) -> None:
        self._random = random
        self._entries_max = self._roll_over_at = entries_max
        self._machine = machine
        self.record = record
        self._record_stale = True
        self._unsnapshotted = unsnapshotted_bytes
        self._snapshot_due = SNAPSHOT_AFTER_BYTES

    def mark_stale(self) -> None:
        """Store the record again with the next entry."""
        self._record_stale = True

    def mark_played(self) -> None:
        self.record = self.record._replace(played=True)
        self._record_stale = True

    def move_clock(self, zero: float) -> None:
        self.record = self.record._replace(origin=zero)
        self._record_stale = True

    def append(self, pending: PendingCommit, entry: bytes) -> None:
        """Add the entry that the machine has just made."""
        seq = self._machine.seq
        write = self._write_in(pending, seq)
        write.entries.append(entry)
        if self._record_stale:
            self._record_stale = False
            write.record = self.record = self.record._replace(
                hosted=True, wake=None, updated_unix=time.time()
            )
        self._unsnapshotted += len(entry)
        if seq >= self._roll_over_at and self._machine.may_roll_over(entry, self._entries_max):
            self._roll_over(pending, write)
        elif self._unsnapshotted > self._snapshot_due:
            self._snapshot(write)

    def release(self, pending: PendingCommit, deadline: float | None) -> None:
        """Leave the room to storage, to wake at a time on the room's clock."""
        write = self._write_in(pending, self._machine.seq + 1)
        updated = self.record.updated_unix if self._record_stale else time.time()
        wake = None if deadline is None else deadline + self.record.origin
        write.record = self.record._replace(hosted=False, wake=wake, updated_unix=updated)
        if self._unsnapshotted > self._snapshot_due // 8:
            self._snapshot(write)

    def add_results(self, pending: PendingCommit, events: list[bytes], rows: dict[str, bytes | None]) -> None:
        """They are stored with what the room has written so far, or not at all."""
        write = self._write_in(pending, self._machine.seq + 1)
        write.events += tuple([(self.record.game, event) for event in events])
        write.rows = (write.rows or {}) | rows

    def delete(self, pending: PendingCommit) -> None:
        self._write_in(pending, self._machine.seq + 1).delete = True

    def _write_in(self, pending: PendingCommit, first_seq: int) -> RoomWrite:
        if not pending.writes:
            pending.writes.append(RoomWrite(self.record.id, first_seq))
        return pending.writes[-1]

    def _snapshot(self, write: RoomWrite) -> None:
        self._unsnapshotted = 0
        if snapshot := self._try(lambda: encode(self._machine.snapshot()), "it has no snapshot"):
            write.snapshot = self._machine.seq, snapshot
            self._snapshot_due = max(SNAPSHOT_AFTER_BYTES, 2 * len(snapshot))

    def _roll_over(self, pending: PendingCommit, write: RoomWrite) -> None:
        old = self.record
        if first_entry := self._try(lambda: self._machine.roll_over(archive_name(old)), "its log goes on"):
            write.record = old._replace(name=archive_name(old), hosted=False, updated_unix=time.time())
            write.former_name = old.name
            fresh = new_record(RoomKey(old.game, old.name), old.origin, self._random)
            self.record = fresh._replace(played=old.played)
            pending.writes.append(RoomWrite(fresh.id, 1, [first_entry], self.record))
            self._unsnapshotted = len(first_entry)
            self._roll_over_at = self._entries_max
        else:
            pause = max(self._entries_max // 10, ROLL_OVER_PAUSE_ENTRIES_MIN)
            self._roll_over_at = self._machine.seq + pause

    def _try(self, make: Callable[[], bytes], otherwise: str) -> bytes | None:
        try:
            return make()
        except FAULTS as error:
            self._machine.report(f"The state does not match its declaration, so {otherwise}", error)
            return None
