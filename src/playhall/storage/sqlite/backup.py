"""Copying a data folder, while a server writes to it too."""

import contextlib
import sqlite3
from pathlib import Path

from playhall.storage.interface import StorageError
from playhall.storage.sqlite.folder import DATABASE_NAME, connect, put_in_place


def back_up(folder: Path, target: Path) -> int:
    """Make `target` a data folder as of one commit, and return its number of rooms. Raises `StorageError`."""
    unfinished = target / f"{DATABASE_NAME}.unfinished"  # A copy that was cut short must never look whole.
    try:
        with contextlib.closing(connect(folder, read_only=True)) as source:
            target.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(target.iterdir()):
                raise StorageError(f"{target} is not empty. Name a new folder for the backup.")
            unfinished.touch(mode=0o600, exist_ok=False)  # It holds the key that signs tokens.
            try:
                source.execute("VACUUM INTO ?", (str(unfinished.resolve()),))
                rooms = _check(unfinished)
                put_in_place(unfinished, target / DATABASE_NAME)
            finally:
                unfinished.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"Cannot back up {folder} to {target}: {cause}.") from error
    return rooms


def _check(path: Path) -> int:
    with contextlib.closing(sqlite3.connect(path)) as copy:
        (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
        return int(copy.execute("SELECT count(*) FROM rooms").fetchone()[0])
