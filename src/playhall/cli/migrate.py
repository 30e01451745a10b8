import asyncio
from collections.abc import Callable

from playhall.cli._progress import room_progress
from playhall.cli._settings import with_settings
from playhall.cli._shared import fail
from playhall.settings import Settings
from playhall.storage.interface import StorageError
from playhall.storage.sqlite.storage import SqliteStorage


@with_settings("data", "database")
def migrate(settings: Settings) -> None:
    """Copy a data folder into an empty PostgreSQL database, whole or not at all. Stop its server first."""
    if settings.database is None:
        fail("Name the database to copy into, with --database postgresql://…")
    try:
        with room_progress("Copying rooms") as show:
            rooms, entries = asyncio.run(_copy(settings, settings.database, show))
    except StorageError as error:
        fail(str(error))
    print(f"Copied {rooms:,} {'room' if rooms == 1 else 'rooms'} with {entries:,} log entries to PostgreSQL.")


async def _copy(settings: Settings, url: str, progress: Callable[[int, int], None]) -> tuple[int, int]:
    from playhall.storage.postgres.copy import copy_into

    await SqliteStorage(settings.data, read_only=True).close()  # A mistyped path must not become a folder.
    source = SqliteStorage(settings.data)  # Its lock keeps a server from adding moves that would be missed.
    try:
        return await copy_into(url, source, progress)
    finally:
        await source.close()
