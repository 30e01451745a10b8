"""Saving a database as a file, and serving from such a file again."""

import gzip
import re
import shutil
import sqlite3
import subprocess
from contextlib import asynccontextmanager, closing
from pathlib import Path

import asyncpg

from playhall.storage.postgres.storage import PostgresStorage
from playhall.storage.sqlite.storage import SqliteStorage
from tests.support.services import sql

SQLITE_FILE = "playhall.sqlite3"
POSTGRES_FILE = "dump.sql.gz"


def save_sqlite(data, target):
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copyfile(data / SQLITE_FILE, target / SQLITE_FILE)


def restore_sqlite(recording, data):
    data.mkdir(parents=True)
    shutil.copyfile(recording / SQLITE_FILE, data / SQLITE_FILE)
    return data


def save_postgres(postgres, url, target):
    pg_dump = Path(postgres.path).resolve().with_name("pg_dump")
    dump = subprocess.check_output([pg_dump, "--inserts", "--no-owner", url])
    # Lines that begin with a backslash are for psql.
    (target / POSTGRES_FILE).write_bytes(gzip.compress(re.sub(rb"(?m)^\\.*\n", b"", dump), mtime=0))


async def restore_postgres(recording, postgres):
    url = await postgres.new_database()
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(gzip.decompress((recording / POSTGRES_FILE).read_bytes()).decode())
    finally:
        await connection.close()
    return url


@asynccontextmanager
async def open_recording(recording, data, get_postgres):
    if recording.name == "sqlite":
        storage = SqliteStorage(restore_sqlite(recording, data))
    else:
        url = await restore_postgres(recording, get_postgres())
        await sql(url, "SELECT retire(id) FROM nodes")  # The one that crashed.
        storage = await PostgresStorage.connect(url)
    try:
        yield storage
    finally:
        await storage.close()
