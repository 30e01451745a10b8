"""Connections to PostgreSQL: their errors, their patience, and bringing the format up to date."""

import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import asyncpg  # type: ignore[import-untyped]

from playhall.storage.interface import StorageError
from playhall.storage.postgres.schema import FORMAT_VERSION, MIGRATIONS, SCHEMA

CONNECT_SECONDS = 10.0
_FAILURES = (
    *(asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError),
    *(OSError, ValueError),  # Which include a timeout, and an address that cannot be read.
)
_SESSION = {
    "search_path": SCHEMA,
    "application_name": "playhall",
    "jit": "off",
    # Statements are prepared once, while the tables may still be empty, and must suit them when full.
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "default_transaction_isolation": "read committed",  # The fence relies on how it rereads a locked row.
}


@contextmanager
def _storage_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        cause = str(error).partition("\n")[0].rstrip(".") or "it did not answer in time"
        raise StorageError(f"{doing}: {cause}.") from error


class Connections:
    """A pool that connects when it is first used, and again after a failure."""

    def __init__(self, pool: Any, seconds: float) -> None:
        self._pool = pool
        self._seconds = seconds

    @classmethod
    async def open(cls, url: str, count: int, seconds: float, **session: str) -> "Connections":
        async def keep_session(connection: Any) -> None:
            """No statement leaves anything behind, so a reset would only cost a round trip."""

        pool = asyncpg.create_pool(
            url, min_size=0, max_size=count, reset=keep_session, server_settings=_SESSION | session
        )
        return cls(await pool, seconds)

    async def fetch(self, query: str, *arguments: object) -> list[Any]:
        """Run one statement. After a `StorageError` it may have run, or may still."""
        with _storage_errors("PostgreSQL failed"):
            async with self._pool.acquire(timeout=self._seconds) as connection:
                try:
                    rows: list[Any] = await connection.fetch(query, *arguments, timeout=self._seconds)
                except asyncpg.PostgresError:
                    raise
                except BaseException:
                    connection.terminate()  # Or the pool would wait for a server that may never answer.
                    raise
        return rows

    def close(self) -> None:
        self._pool.terminate()


@asynccontextmanager
async def transaction(url: str, *, read_only: bool = False) -> AsyncIterator[Any]:
    """A connection of its own, in a transaction in which the format is the present one."""
    with _storage_errors("Cannot connect to PostgreSQL"):
        connection = await asyncpg.connect(url, timeout=CONNECT_SECONDS, server_settings=_SESSION)
    try:
        with _storage_errors("PostgreSQL failed"):
            async with connection.transaction(readonly=read_only):
                await _migrate(connection, read_only)
                yield connection
    finally:
        connection.terminate()


async def _migrate(connection: Any, read_only: bool) -> None:
    if not read_only:
        await connection.execute("SELECT pg_advisory_xact_lock(hashtext('playhall format'))")
    exists = await connection.fetchval("SELECT to_regclass('format') IS NOT NULL")
    version = await connection.fetchval("SELECT version FROM format") if exists else 0
    if version > FORMAT_VERSION:
        raise StorageError(
            f"A newer Playhall wrote this database (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade Playhall."
        )
    if version == FORMAT_VERSION:
        return
    if read_only:
        raise StorageError("No server of this version of Playhall has used this database.")
    if not exists:
        if await connection.fetchval("SELECT current_schema()") is None:
            await connection.execute(f"CREATE SCHEMA {SCHEMA}")
        await connection.execute("CREATE TABLE format AS SELECT 0 AS version")
    for script in MIGRATIONS[version:]:
        await connection.execute(script)
    if not exists:
        await connection.execute("INSERT INTO hall VALUES ($1, 0)", secrets.token_bytes(32))
    await connection.execute("UPDATE format SET version = $1", FORMAT_VERSION)
