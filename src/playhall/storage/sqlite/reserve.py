"""Disk space that is kept back, because on a full disk even deleting a room needs some."""

import contextlib
import os
import shutil
import sqlite3
from pathlib import Path

RESERVE_BYTES = 6 * 1024 * 1024  # For a checkpoint of the write-ahead log, which comes at about 4 MB.
_SPARE_BYTES = 1024 * 1024
_WANT_OF_SPACE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")  # A quota gives the later two.


def may_lack_space(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_WANT_OF_SPACE)


class Reserve:
    """A file in a locked data folder. It is empty while its space is spent."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "reserve"
        self.spent = self._path.is_file() and self._path.stat().st_size == 0

    def spend(self) -> None:
        with contextlib.suppress(OSError):
            os.truncate(self._path, 0)
            self.spent = True

    def refill(self, database: sqlite3.Connection) -> None:
        """Take the space back if the disk has it. Until then the database reuses pages, and does not grow."""
        if self.spent or not self._path.exists():
            self._fill()
            # SQLite raises a limit that is too low to the present size.
            database.execute(f"PRAGMA max_page_count = {1 if self.spent else 2**32 - 2}").fetchall()

    def _fill(self) -> None:
        try:
            # On a tiny disk, a first reserve would be in the way.
            if shutil.disk_usage(self._path.parent).free < RESERVE_BYTES + (
                _SPARE_BYTES if self.spent else RESERVE_BYTES
            ):
                return
            with self._path.open("wb") as file:
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)
                else:
                    file.write(bytes(RESERVE_BYTES))
            self.spent = False
        except OSError:
            with contextlib.suppress(OSError):
                os.truncate(self._path, 0) if self.spent else self._path.unlink()
