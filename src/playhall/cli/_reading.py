"""Storage for a command that only reads."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playhall.settings import Settings
from playhall.storage.interface import Storage
from playhall.storage.sqlite.storage import SqliteStorage


@asynccontextmanager
async def reading_storage(settings: Settings) -> AsyncIterator[Storage]:
    """It takes no lock and no lease, and leaves an earlier format as it is. Raises `StorageError`."""
    storage: Storage
    if settings.database is None:
        storage = SqliteStorage(settings.data, read_only=True)
    else:
        from playhall.storage.postgres.storage import PostgresStorage

        storage = await PostgresStorage.connect(settings.database, read_only=True)
    try:
        yield storage
    finally:
        await storage.close()
