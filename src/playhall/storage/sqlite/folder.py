"""The data folder: its lock, its database file and that file's format."""

import os
import secrets
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from playhall.storage.interface import DatabaseDamaged, StorageError

DATABASE_NAME = "playhall.sqlite3"
SQLITE_VERSION_MIN = (3, 27)  # For window functions, and VACUUM INTO.
WAL_BYTES_KEPT = 16 * 1024 * 1024  # A write-ahead log that has grown past this is cut back.
_HEADER_BYTES = 100
_WAL_MODE_AT = 18  # In the header: 2 with a write-ahead log, and 1 without.
_RESTORE = "Move the folder away, and restore a backup."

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
    """
    CREATE TABLE milestones (room INTEGER, seq INTEGER, row INTEGER NOT NULL, PRIMARY KEY (room, seq))
        WITHOUT ROWID;
    CREATE TABLE discarded (room INTEGER NOT NULL, head INTEGER);
    CREATE TABLE clock_readings (id INTEGER PRIMARY KEY, uptime REAL NOT NULL, unix REAL NOT NULL);
    INSERT INTO clock_readings (uptime, unix)
    SELECT clock, updated_unix FROM hall, rooms ORDER BY updated_unix DESC LIMIT 1
    """,
    """
    CREATE TABLE result_inbox (id INTEGER PRIMARY KEY, game TEXT NOT NULL, event BLOB NOT NULL);
    CREATE TABLE result_rows (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE result_version (id INTEGER PRIMARY KEY, version INTEGER NOT NULL)
    """,
)
FORMAT_VERSION = len(MIGRATIONS)


class FolderInUse(StorageError):
    pass


def explain(summary: str, error: sqlite3.Error) -> StorageError:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DatabaseDamaged(f"{summary}: {error}. {_RESTORE}")
    return StorageError(f"{summary}: {error}.")


def check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < SQLITE_VERSION_MIN:
        wanted = ".".join(map(str, SQLITE_VERSION_MIN))
        raise StorageError(
            f"Playhall needs SQLite {wanted} or later, and this Python has {sqlite3.sqlite_version}. "
            "Install a Python with a newer one."
        )


def lock_folder(folder: Path) -> sqlite3.Connection:
    """Hold the folder until the connection closes or the process dies, however it dies."""
    check_sqlite_version()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "lock").touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"Cannot write to the data folder {folder}: {error.strerror}.") from error
    lock = sqlite3.connect(folder / "lock", timeout=0.5, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise FolderInUse(f"Another server is using the data folder {folder}.") from error
        raise StorageError(f"Cannot use {folder / 'lock'}: {error}. It holds no data; delete it.") from error
    return lock


def prepare_database(folder: Path) -> bool:
    """Make the database of a locked folder, and say whether it is new.

    SQLite would throw away a write-ahead log that has lost its database, and apply one to any database
    that is put beside it. Either would lose moves without a word.
    """
    path, wal = folder / DATABASE_NAME, folder / f"{DATABASE_NAME}-wal"
    try:
        has_wal = wal.exists() and wal.stat().st_size > 0
        if not path.exists():
            if has_wal:
                raise DatabaseDamaged(f"{path} is missing, though {wal.name} is there. {_RESTORE}")
            _create(path)
            return True
        with path.open("r+b") as file:
            header = file.read(_WAL_MODE_AT + 1)
    except OSError as error:
        raise StorageError(f"Cannot write to the data folder {folder}: {error.strerror}.") from error
    if has_wal and header[_WAL_MODE_AT:] == b"\x01":  # As in a backup, which has no log of its own.
        raise StorageError(f"{wal} belongs to another database. To restore a backup, use an empty folder.")
    return False


def _create(path: Path) -> None:
    """It gets its name only when it is whole, so an empty file always means damage."""
    unfinished = path.with_name(f"{path.name}.unfinished")
    unfinished.unlink(missing_ok=True)
    unfinished.touch(mode=0o600)  # It holds the key that signs tokens.
    with closing(sqlite3.connect(unfinished, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        _migrate(database, 0)
    put_in_place(unfinished, path)


def put_in_place(unfinished: Path, path: Path) -> None:
    """Rename a file so that after a power cut it is whole or absent."""
    _sync(unfinished)
    unfinished.rename(path)
    if os.name == "posix":
        _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # Some file systems have only fsync.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def connect(folder: Path, *, read_only: bool) -> sqlite3.Connection:
    """With `read_only`, an earlier format stays as it is."""
    check_sqlite_version()
    path = folder.resolve() / DATABASE_NAME
    if not path.is_file():
        raise StorageError(f"{folder} is not a Playhall data folder: it has no {DATABASE_NAME}.")
    if path.stat().st_size < _HEADER_BYTES:
        raise DatabaseDamaged(f"{path} is empty or cut short. {_RESTORE}")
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
            # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
            database.execute("PRAGMA fullfsync = ON")
            database.execute("PRAGMA secure_delete = ON")  # What a deleted room held must not linger.
            database.execute("PRAGMA journal_mode = WAL")
            database.execute(f"PRAGMA journal_size_limit = {WAL_BYTES_KEPT}")
            _migrate(database, version)
    except BaseException:
        database.close()
        raise
    return database


def stand_in_for_later_tables(database: sqlite3.Connection) -> None:
    """Let a read-only connection to an earlier format find the tables that it lacks, empty."""
    present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        _migrate(model, 0)
        tables = model.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
    for name, declaration in tables:
        if name not in present:
            database.execute(declaration.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for number in range(version, FORMAT_VERSION):
        database.executescript(f"BEGIN; {MIGRATIONS[number]}; PRAGMA user_version = {number + 1};")
        if number == 0:
            database.execute("INSERT INTO hall VALUES (?, 0, 0)", (secrets.token_bytes(32),))
        database.execute("COMMIT")
