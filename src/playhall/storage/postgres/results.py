"""The result store in PostgreSQL. A write is one statement, so a node that is paused holds no lock."""

from collections.abc import Collection, Sequence

from playhall.storage.postgres.database import Connections
from playhall.storage.results import InboxEvent, Rows

# It waits for the disk, though its connection otherwise does not: a hook may act on what it wrote.
_WRITE = """WITH bumped AS (UPDATE result_version SET version = version + 1 WHERE version = $1 RETURNING 1),
    allowed AS (SELECT $1::bigint IS NULL OR EXISTS (TABLE bumped)),
    kept AS (
        INSERT INTO result_rows SELECT * FROM unnest($2::text[], $3::bytea[]) WHERE (TABLE allowed)
        ON CONFLICT (key) DO UPDATE SET value = excluded.value),
    dropped AS (DELETE FROM result_rows WHERE key = ANY($4) AND (TABLE allowed)),
    counted AS (DELETE FROM result_inbox WHERE id = ANY($5) AND (TABLE allowed))
    SELECT (TABLE allowed), set_config('synchronous_commit', 'on', true)"""


class PostgresResults:
    def __init__(self, connections: Connections) -> None:
        self._fetch = connections.fetch

    async def version(self) -> int:
        return int((await self._fetch("SELECT version FROM result_version WHERE id = 0"))[0][0])

    async def read_inbox(self, games: Sequence[str] | None, count: int) -> list[InboxEvent]:
        query = "SELECT * FROM result_inbox WHERE $1::text[] IS NULL OR game = ANY($1) ORDER BY id LIMIT $2"
        return [InboxEvent(*row) for row in await self._fetch(query, games, count)]

    async def get(self, keys: Collection[str]) -> dict[str, bytes]:
        query = "SELECT key, value FROM result_rows WHERE key = ANY($1)"
        return dict(await self._fetch(query, list(keys))) if keys else {}

    async def scan(self, start: str, end: str, count: int, reverse: bool = False) -> list[tuple[str, bytes]]:
        query = f"""SELECT key, value FROM result_rows WHERE key >= $1 AND key < $2
            ORDER BY key {"DESC" * reverse} LIMIT $3"""
        return [(key, value) for key, value in await self._fetch(query, start, end, count)]

    async def write(self, rows: Rows, if_version: int | None = None, counted: Sequence[int] = ()) -> bool:
        kept = {key: value for key, value in rows.items() if value is not None}
        dropped = [key for key in rows if key not in kept]
        return bool(
            (await self._fetch(_WRITE, if_version, [*kept], [*kept.values()], dropped, counted))[0][0]
        )
