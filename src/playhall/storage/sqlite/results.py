"""The result store in SQLite. As with the log, many rows go in one statement and come in one result row."""

import sqlite3
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from typing import Any

from playhall.storage.results import InboxEvent, Rows

Statement = tuple[str, Any]
Run = Callable[[Callable[[], Any]], Awaitable[Any]]

_VALUES_PER_STATEMENT = 900  # Older versions of SQLite take 999.
_JOINED = "SELECT CAST(group_concat({} || char(10) || CAST({} AS TEXT), char(10)) AS BLOB) FROM ({})"


def result_statements(events: Sequence[tuple[str, bytes]], rows: Rows) -> list[Statement]:
    added = [part for game, event in events for part in (game, bytearray(event))]
    kept = [part for key, value in rows.items() if value is not None for part in (key, bytearray(value))]
    dropped = [key for key, value in rows.items() if value is None]
    return [
        *_in_chunks("INSERT INTO result_inbox (game, event) VALUES {}", "(?, ?)", added),
        *_in_chunks("REPLACE INTO result_rows VALUES {}", "(?, ?)", kept),
        *_in_chunks("DELETE FROM result_rows WHERE key IN ({})", "?", dropped),
    ]


def _in_chunks(statement: str, marks: str, values: Sequence[object]) -> Iterator[Statement]:
    for start in range(0, len(values), _VALUES_PER_STATEMENT):
        chunk = values[start : start + _VALUES_PER_STATEMENT]
        yield statement.format(", ".join([marks] * (len(chunk) // marks.count("?")))), chunk


class SqliteResults:
    """`read` and `write` run a function on the thread that owns `reading`, and on that of `writing`."""

    def __init__(
        self,
        reading: sqlite3.Connection,
        read: Run,
        writing: sqlite3.Connection,
        write: Run,
        execute_together: Callable[[Sequence[Statement]], None],
    ) -> None:
        self._reading, self._read = reading, read
        self._writing, self._write = writing, write
        self._execute_together = execute_together

    async def version(self) -> int:
        return int(await self._read(lambda: _version(self._reading)))

    async def read_inbox(self, games: Sequence[str] | None, count: int) -> list[InboxEvent]:
        wanted = "" if games is None else f"WHERE game IN ({', '.join('?' * len(games))})"
        query = f"SELECT * FROM result_inbox {wanted} ORDER BY id LIMIT ?"
        pairs = await self._pairs(
            [(_JOINED.format("id || ' ' || game", "event", query), (*(games or ()), count))]
        )
        found = ((label.split(), event) for label, event in pairs)
        return sorted(InboxEvent(int(number), game, event) for (number, game), event in found)

    async def get(self, keys: Collection[str]) -> dict[str, bytes]:
        query = _JOINED.format("key", "value", "SELECT * FROM result_rows WHERE key IN ({})")
        return dict(await self._pairs(list(_in_chunks(query, "?", list(keys))))) if keys else {}

    async def scan(self, start: str, end: str, count: int, reverse: bool = False) -> list[tuple[str, bytes]]:
        query = (
            f"SELECT * FROM result_rows WHERE key >= ? AND key < ? ORDER BY key {'DESC' * reverse} LIMIT ?"
        )
        pairs = await self._pairs([(_JOINED.format("key", "value", query), (start, end, count))])
        return sorted(pairs, reverse=reverse)

    async def write(self, rows: Rows, if_version: int | None = None, counted: Sequence[int] = ()) -> bool:
        statements = result_statements((), rows)
        statements += _in_chunks("DELETE FROM result_inbox WHERE id IN ({})", "?", counted)
        if if_version is not None:
            statements.append(("REPLACE INTO result_version VALUES (0, ?)", (if_version + 1,)))

        def write() -> bool:
            if if_version is not None and if_version != _version(self._writing):
                return False
            self._execute_together(statements)
            return True

        return bool(await self._write(write))

    async def _pairs(self, queries: list[Statement]) -> list[tuple[str, bytes]]:
        found = await self._read(
            lambda: [self._reading.execute(*query).fetchall()[0][0] for query in queries]
        )
        lines = [line for joined in found if joined for line in joined.split(b"\n")]
        return list(zip(map(bytes.decode, lines[::2]), lines[1::2], strict=True))


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(version), 0) FROM result_version").fetchall()[0][0])
