import pytest

from playhall.storage.postgres.storage import PostgresStorage
from playhall.storage.sqlite import storage as sqlite
from playhall.storage.sqlite.storage import SqliteStorage
from tests.faults.fakes import MemoryStorage


class Database:
    """`await database.open()` gives the storage as a server that has just started would find it."""

    def __init__(self, connect):
        self._connect = connect
        self.storage = None

    async def open(self):
        await self.close()
        self.storage = await self._connect()
        return self.storage

    async def close(self):
        if self.storage is not None:
            await self.storage.close()


@pytest.fixture(params=["sqlite", "postgres", "memory"])
async def database(request, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "UNLINKED_ROWS_MAX", 7)
    memory = MemoryStorage()
    if request.param == "postgres":
        url = await request.getfixturevalue("postgres").new_database()

    async def connect():
        if request.param == "postgres":
            return await PostgresStorage.connect(url)
        return SqliteStorage(tmp_path) if request.param == "sqlite" else memory.reopen()

    database = Database(connect)
    yield database
    await database.close()
