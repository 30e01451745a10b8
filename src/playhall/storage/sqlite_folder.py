"""The data folder: its lock, its database file and that file's format."""

import secrets
import sqlite3
from pathlib import Path

from playhall.storage.interface import StorageError

DATABASE_NAME = "playhall.sqlite3"

# Each script brings the format from its index to the next. Add to the end; never edit one.
MIGRATIONS = (
    """
    CREATE TABLE hall (signing_key BLOB NOT NULL, clock REAL NOT NULL, linked INTEGER NOT NULL);
    CREATE TABLE rooms (
        id INTEGER PRIMARY KEY, game TEXT NOT NULL, name TEXT NOT NULL, origin REAL NOT NULL,
        played INTEGER NOT NULL, hosted INTEGER NOT NULL, wake REAL, updated_unix REAL NOT NULL,
        head INTEGER, UNIQUE (game, name)
    );
    CREATE INDEX rooms_hosted ON rooms (id) WHERE hosted;
    CREATE INDEX rooms_wake ON rooms (wake) WHERE wake IS NOT NULL;
    CREATE TABLE log (
        id INTEGER PRIMARY KEY, room INTEGER NOT NULL, seq INTEGER NOT NULL, previous INTEGER,
        entry BLOB NOT NULL
    );
    CREATE TABLE snapshots (
        room INTEGER PRIMARY KEY, seq INTEGER NOT NULL, checksum INTEGER NOT NULL, snapshot BLOB NOT NULL
    );
    """,
    "CREATE TABLE bans (subject TEXT PRIMARY KEY, until_unix REAL NOT NULL)",
)
FORMAT_VERSION = len(MIGRATIONS)


class FolderInUse(StorageError):
    pass


def lock_folder(folder: Path) -> sqlite3.Connection:
    """Hold the folder until the connection closes or the process dies, however it dies."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / DATABASE_NAME).touch(mode=0o600)  # It holds the key that signs tokens.
    except OSError as error:
        raise StorageError(f"Cannot write to the data folder {folder}: {error.strerror}.") from error
    lock = sqlite3.connect(folder / "lock", timeout=0.5, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise
        raise FolderInUse(f"Another server is using the data folder {folder}.") from error
    return lock


def connect(folder: Path, *, read_only: bool) -> sqlite3.Connection:
    path = folder.resolve() / DATABASE_NAME
    if not path.is_file():
        raise StorageError(f"{folder} is not a Playhall data folder: it has no {DATABASE_NAME}.")
    address = f"{path.as_uri()}?mode={'ro' if read_only else 'rw'}"
    database = sqlite3.connect(
        address, uri=True, isolation_level=None, check_same_thread=False, cached_statements=256
    )
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise StorageError(
                f"A newer Playhall wrote {folder} (format {version}; this one reads up to {FORMAT_VERSION}). "
                "Upgrade Playhall."
            )
        if not read_only:
            database.execute("PRAGMA journal_mode = WAL")
            _migrate(database, version)
    except BaseException:
        database.close()
        raise
    return database


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for number in range(version, FORMAT_VERSION):
        database.executescript(f"BEGIN; {MIGRATIONS[number]}; PRAGMA user_version = {number + 1};")
        if number == 0:
            database.execute("INSERT INTO hall VALUES (?, 0, 0)", (secrets.token_bytes(32),))
        database.execute("COMMIT")
