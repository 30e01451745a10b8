from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._settings import with_settings
from playhall.cli._shared import fail
from playhall.settings import Settings
from playhall.storage.interface import StorageError
from playhall.storage.sqlite.backup import back_up


@with_settings("data", "database")
def backup(
    settings: Settings, target: Annotated[Path, typer.Argument(help="A new or empty folder.")]
) -> None:
    """Copy the data folder, also while a server runs. To restore, serve the copy with --data."""
    if settings.database is not None:
        fail("A cluster keeps everything in PostgreSQL. Back it up with: pg_dump --schema playhall")
    try:
        rooms = back_up(settings.data, target.expanduser())
    except StorageError as error:
        fail(str(error))
    print(f"Backed up {rooms:,} {'room' if rooms == 1 else 'rooms'} to {target}")
