"""Connections to PostgreSQL: their errors, their patience, and bringing the format up to date."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import asyncpg  # type: ignore[import-untyped]

from playhall.storage.interface import StorageError
from playhall.storage.postgres.address import read_address
from playhall.storage.postgres.schema import FORMAT_VERSION, MIGRATIONS, SCHEMA

_FAILURES = (
    *(asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError),
    *(OSError, ValueError),  # Which include a timeout, and an address that cannot be read.
)
_SESSION = {
    "jit": "off",
    # Statements are prepared once, while the tables may still be empty, and must suit them when full.
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",  # It would gather a whole log to give one page of it.
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "default_transaction_isolation": "read committed",  # The fence relies on how it rereads a locked row.
}
# Behind a pooler that ignored its search path, 0.1.0 made its tables in the default schema. They stay there.
_SET_UP = f"""SELECT set_config(name, value, false) FROM unnest($1::text[], $2::text[]) AS wanted(name, value)
    UNION ALL SELECT set_config('search_path', '{SCHEMA}', false)
    WHERE to_regclass('{SCHEMA}.format') IS NOT NULL
        OR num_nulls(to_regclass('format'), to_regclass('hall'), to_regclass('leases')) > 0
    UNION ALL SELECT set_config('synchronous_commit', CASE WHEN $3 THEN 'on' ELSE 'off' END, false)
    WHERE NOT $3 OR current_setting('synchronous_commit') = 'off'"""
# Not to_regclass, which may answer from a cache that dates from before the lock.
_HAS_FORMAT = """SELECT EXISTS (
    SELECT FROM pg_tables WHERE tablename = 'format' AND schemaname = ANY(current_schemas(false)))"""


async def _connect(url: str, durable: bool) -> Any:
    """With `durable`, a commit waits for the disk, whatever the database's own default.

    The session is set up by a statement, since PgBouncer refuses settings that come with the connection.
    """
    url, seconds = read_address(url)
    connection = await asyncpg.connect(url, timeout=seconds, server_settings={"application_name": "playhall"})
    try:
        await connection.execute(_SET_UP, [*_SESSION], [*_SESSION.values()], durable, timeout=seconds)
    except BaseException:
        connection.terminate()
        raise
    return connection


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
    async def open(cls, url: str, count: int, seconds: float, *, durable: bool = False) -> "Connections":
        async def keep_session(connection: Any) -> None:
            """No statement leaves anything behind, so a reset would only cost a round trip."""

        def connect(*_: object, **__: object) -> Awaitable[Any]:
            return _connect(url, durable)

        # A connection is kept however idle: the database may have none to give when it is next needed.
        pool = asyncpg.create_pool(
            min_size=0,
            max_size=count,
            connect=connect,
            reset=keep_session,
            max_inactive_connection_lifetime=0,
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
    """A connection of its own, in a transaction in which the format is the present one.

    With `read_only`, an earlier format stays as it is.
    """
    with _storage_errors("Cannot connect to PostgreSQL"):
        connection = await _connect(url, durable=True)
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
    exists = await connection.fetchval(_HAS_FORMAT)
    version = await connection.fetchval("SELECT version FROM format") if exists else 0
    if version > FORMAT_VERSION:
        raise StorageError(
            f"A newer Playhall wrote this database (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade Playhall."
        )
    if read_only and not exists:
        raise StorageError("No server of Playhall has used this database.")
    if read_only or version == FORMAT_VERSION:
        return
    if not exists:
        if await connection.fetchval("SELECT current_schema()") is None:
            await connection.execute(f"CREATE SCHEMA {SCHEMA}")
        await connection.execute("CREATE TABLE format AS SELECT 0 AS version")
    for script in MIGRATIONS[version:]:
        await connection.execute(script)
    if not exists:
        await connection.execute("INSERT INTO hall VALUES ($1, 0)", secrets.token_bytes(32))
    await connection.execute("UPDATE format SET version = $1", FORMAT_VERSION)
