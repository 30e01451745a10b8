"""Results as CSV, with a line for each player of each."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime
from typing import Any

from playhall.core.declare.codec import encode
from playhall.core.results.result import Result
from playhall.results.rows import pages_under, read
from playhall.storage.results import ResultStore

COLUMNS = (
    *("result", "time_utc", "game", "room", "queue", "player", "name", "place", "won", "left", "bot"),
    *("team", "rating", "change", "replay", "details"),
)
_NOT_TEXT = re.compile(r"[-=+@＝＋－＠'\s]|[\d\W]+$|\d+e\d+$|(true|false)$", re.IGNORECASE)


async def csv_pieces(store: ResultStore, game: str | None) -> AsyncIterator[bytes]:
    """Oldest first. Without the byte-order mark, Excel would garble names."""
    yield "\ufeff".encode() + _lines([COLUMNS])
    async for page in pages_under(store, "result"):
        results = (read(stored, Result[Any]) for _, stored in page)
        yield _lines([row for each in results if game in (None, each.game) for row in _rows(each)])


def _rows(result: Result[Any]) -> Iterator[tuple[object, ...]]:
    time = f"{datetime.fromtimestamp(result.at_unix, UTC):%Y-%m-%d %H:%M:%S}"
    queue = "" if result.queue is None else result.queue or "default"
    details = None if result.details is None else encode(result.details).decode()
    for player, each in result.players.items():
        yield (
            *(result.id, time, *map(_text, (result.game, result.room, queue, player, each.name)), each.place),
            *(int(each.won), int(each.left), int(each.bot), each.team, each.rating, each.change),
            *(result.replay, details),
        )


def _text(text: str) -> str:
    """A spreadsheet would take "=1+1" for a formula, "007" for a number and "TRUE" for a truth value."""
    return f"'{text}" if _NOT_TEXT.match(text) else text


def _lines(rows: list[Any]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return buffer.getvalue().encode()
