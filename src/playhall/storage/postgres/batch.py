"""A grouped commit as one statement, in which each room's part happens only if its epoch still stands."""

from functools import cache
from typing import Any
from zlib import crc32

from playhall.storage.interface import RoomRecord, RoomWrite

# A name, the rows that it is given (each begins with the epoch), and what is done with those that stand.
_PARTS = {
    "entries": (
        "room bigint, seq bigint, entry bytea",
        "INSERT INTO log SELECT room, seq, entry FROM {rows}",
    ),
    "records": (
        "id bigint, game text, name text, origin float8, played boolean, hosted boolean, wake float8, "
        "updated_unix float8",
        f"""INSERT INTO rooms SELECT {", ".join(RoomRecord._fields)} FROM {{rows}}
        ON CONFLICT (id) DO UPDATE
        SET {", ".join(f"{name} = excluded.{name}" for name in RoomRecord._fields[1:])}""",
    ),
    "snapshots": (
        "room bigint, seq bigint, checksum bigint, snapshot bytea",
        """INSERT INTO snapshots SELECT room, seq, checksum, snapshot FROM {rows}
        ON CONFLICT (room) DO UPDATE
        SET seq = excluded.seq, checksum = excluded.checksum, snapshot = excluded.snapshot""",
    ),
    "deleted_log": ("room bigint", "INSERT INTO discarded SELECT room FROM {rows} ON CONFLICT DO NOTHING"),
    "deleted_snapshots": (
        "room bigint",
        "DELETE FROM snapshots WHERE room = ANY(array(SELECT room FROM {rows}))",
    ),
    "deleted_records": ("room bigint", "DELETE FROM rooms WHERE id = ANY(array(SELECT room FROM {rows}))"),
    "events": (
        "game text, event bytea",
        "INSERT INTO result_inbox (game, event) SELECT game, event FROM {rows}",
    ),
    "kept_rows": (
        "key text, value bytea",
        """INSERT INTO result_rows SELECT key, value FROM {rows}
        ON CONFLICT (key) DO UPDATE SET value = excluded.value""",
    ),
    "dropped_rows": ("key text", "DELETE FROM result_rows WHERE key = ANY(array(SELECT key FROM {rows}))"),
    "released": ("", "DELETE FROM leases WHERE epoch = ANY(array(SELECT epoch FROM {rows}))"),
}


class Batch:
    def __init__(self, lead: float) -> None:
        """`lead` is how far the hall's clock is ahead of the one that the database keeps."""
        self._lead = lead
        self._epochs: set[int] = set()
        self._entries: list[tuple[int, int, int, bytes]] = []
        self._records: dict[int, tuple[Any, ...]] = {}
        self._snapshots: dict[int, tuple[Any, ...]] = {}
        self._deleted: dict[int, tuple[int, int]] = {}
        self._events: list[tuple[int, str, bytes]] = []
        self._rows: dict[str, tuple[int, str, bytes | None]] = {}
        self.released: set[int] = set()

    def add(self, epoch: int, write: RoomWrite) -> None:
        room = write.room_id
        self._epochs.add(epoch)
        for seq, entry in enumerate(write.entries, write.first_seq):
            self._entries.append((epoch, room, seq, entry))
        if write.events or write.rows:
            self._events += [(epoch, *event) for event in write.events]
            self._rows |= {key: (epoch, key, value) for key, value in (write.rows or {}).items()}
        if record := write.record:
            wake = None if record.wake is None else record.wake - self._lead
            self._records[room] = epoch, *record._replace(origin=record.origin - self._lead, wake=wake)
        if write.snapshot:
            seq, snapshot = write.snapshot
            self._snapshots[room] = epoch, room, seq, crc32(snapshot), snapshot
        if write.delete:
            self._deleted[room] = epoch, room
        if write.delete or (record and not record.hosted):
            self.released.add(epoch)
        elif record:
            self.released.discard(epoch)  # A fresh log has taken over the name, and its lease.

    def statement(self) -> tuple[Any, ...]:
        """The query and its arguments. It returns one array: the epochs that stood."""
        tables = {
            "entries": self._entries,
            "records": self._records.values(),
            "snapshots": self._snapshots.values(),
        }
        parts: dict[str, Any] = tables
        if deleted := self._deleted:
            # The parts of one statement do not see each other's rows.
            parts = {name: [row for row in parts[name] if row[1] not in deleted] for name in tables}
            parts |= dict.fromkeys(("deleted_log", "deleted_snapshots", "deleted_records"), deleted.values())
        parts["events"] = self._events
        parts["kept_rows"] = [row for row in self._rows.values() if row[2] is not None]
        parts["dropped_rows"] = [row[:2] for row in self._rows.values() if row[2] is None]
        parts["released"] = [(epoch,) for epoch in self.released]
        names = tuple(name for name, rows in parts.items() if rows)
        columns = (column for name in names for column in zip(*parts[name], strict=True))
        return _query(names), list(self._epochs), *columns


@cache
def _query(names: tuple[str, ...]) -> str:
    # The lock makes a claim wait for this commit, and this commit see a claim that came first.
    steps, count = ["standing AS (SELECT epoch FROM leases WHERE epoch = ANY($1) FOR KEY SHARE)"], 1
    for name in names:
        declared, action = _PARTS[name]
        columns = [column.split() for column in ("epoch bigint", *declared.split(",")) if column]
        arrays = ", ".join(f"${number}::{kind}[]" for number, (_, kind) in enumerate(columns, count + 1))
        count += len(columns)
        rows = f"unnest({arrays}) AS given({', '.join(column for column, _ in columns)})"
        rows += " WHERE (epoch IN (TABLE standing)) IS TRUE"  # A lookup in a hash; without IS TRUE, a join.
        steps.append(f"{name}_part AS ({action.format(rows=rows)})")
    return f"WITH {', '.join(steps)} SELECT array(TABLE standing)"
