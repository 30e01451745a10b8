"""Reading and deleting one room's log, a page at a time.

Each row points to its room's previous row, so a log can only be walked backwards. Every 256th entry is
noted in `milestones`, from where such a walk can begin. A log without them is walked from its last row.
"""

import sqlite3
from typing import Any, NamedTuple

from playhall.storage.interface import PAGE_BYTES, DatabaseDamaged, StorageError

MILESTONE_ENTRIES = 256
SWEPT_ROWS_MAX = 128  # Each may lie on a page of its own, and players' commits wait behind a sweep.

# `rooms.head` is up to date as far as `hall.linked`, and later rows are simply scanned.
HEAD = """(SELECT coalesce(
        (SELECT max(id) FROM log WHERE id > (SELECT linked FROM hall) AND room = :room), head)
    FROM rooms WHERE id = :room)"""
_CHAIN = """WITH RECURSIVE chain AS (
    SELECT id, seq, previous, length(entry) AS size FROM log WHERE id = :top AND room = :room AND seq > :after
    UNION ALL
    SELECT log.id, log.seq, log.previous, length(entry) FROM log JOIN chain ON log.id = chain.previous
    WHERE log.id < chain.id AND log.room = :room AND log.seq > :after
    LIMIT {limit})"""
_START = f"""SELECT {HEAD},
    (SELECT row FROM milestones WHERE room = :room AND seq > :after ORDER BY seq LIMIT 1)"""
_PAGES = f"""{_CHAIN.format(limit=-1)} SELECT max(id), min(seq) - 1, max(seq)
    FROM (SELECT id, seq, (sum(size) OVER (ORDER BY seq) - size) / {PAGE_BYTES} AS page FROM chain)
    GROUP BY page ORDER BY page"""
_ENTRIES = f"""{_CHAIN.format(limit=-1)} SELECT CAST(group_concat(entry, char(10)) AS BLOB)
    FROM (SELECT entry FROM chain JOIN log USING (id) ORDER BY chain.seq)"""
_SWEPT = f"""{_CHAIN.format(limit=":rows")} SELECT group_concat(id), min(seq), count(*), sum(size),
        previous  -- Of the row that min() picks.
    FROM (SELECT *, sum(size) OVER (ORDER BY seq DESC) - size AS above FROM chain) WHERE above < :bytes"""


class Page(NamedTuple):
    top: int  # The row of its last entry.
    after_seq: int
    last_seq: int


class Stretch(NamedTuple):
    """A log as far as its next milestone, or its end."""

    first: list[bytes]
    later: list[Page]
    ends_log: bool


def read_stretch(database: sqlite3.Connection, room: int, after_seq: int) -> Stretch | None:
    """None if there is no such room."""
    place = {"room": room, "after": after_seq}
    head, milestone = database.execute(_START, place).fetchone()
    if head is None:
        return None
    pages = [Page(*row) for row in database.execute(_PAGES, place | {"top": milestone or head}).fetchall()]
    if not pages:
        if milestone is not None:
            raise _gone(database, room)
        return Stretch([], [], True)
    return Stretch(read_page(database, room, pages[0]), pages[1:], milestone in (None, head))


def read_page(database: sqlite3.Connection, room: int, page: Page) -> list[bytes]:
    (joined,) = database.execute(
        _ENTRIES, {"room": room, "top": page.top, "after": page.after_seq}
    ).fetchone()
    if joined is None:
        raise _gone(database, room)
    entries: list[bytes] = joined.split(b"\n")
    return entries


def _gone(database: sqlite3.Connection, room: int) -> StorageError:
    if database.execute("SELECT 1 FROM rooms WHERE id = ?", (room,)).fetchall():
        return DatabaseDamaged("A part of the room's log is missing.")
    return StorageError("The room was deleted while it was being read.")


def length(database: sqlite3.Connection, room: int) -> int:
    rows = database.execute(f"SELECT seq FROM log WHERE id = {HEAD}", {"room": room}).fetchall()
    return int(rows[0][0]) if rows else 0


def discarding(room: int) -> list[tuple[str, Any]]:
    """Statements that delete a room at once, and leave the rows of its log to `sweeping`."""
    statements = (
        f"INSERT INTO discarded SELECT id, {HEAD} FROM rooms WHERE id = :room",
        "DELETE FROM milestones WHERE room = :room",
        "DELETE FROM snapshots WHERE room = :room",
        "DELETE FROM rooms WHERE id = :room",
    )
    return [(statement, {"room": room}) for statement in statements]


def sweeping(database: sqlite3.Connection) -> list[tuple[str, tuple[int, ...]]]:
    """Statements that delete about a page of discarded logs. There are none when all is swept."""
    statements: list[tuple[str, tuple[int, ...]]] = []
    left = {"rows": SWEPT_ROWS_MAX, "bytes": PAGE_BYTES}
    for number, room, top in database.execute("SELECT rowid, room, head FROM discarded LIMIT 16").fetchall():
        place = {"room": room, "top": top, "after": 0}
        ids, _, rows, size, previous = database.execute(_SWEPT, place | left).fetchone()
        if rows:
            statements.append((f"DELETE FROM log WHERE id IN ({ids})", ()))
            left = {"rows": left["rows"] - rows, "bytes": left["bytes"] - size}
        if previous is None:
            statements.append(("DELETE FROM discarded WHERE rowid = ?", (number,)))
        else:
            statements.append(("UPDATE discarded SET head = ? WHERE rowid = ?", (previous, number)))
        if min(left.values()) <= 0:
            break
    return statements
