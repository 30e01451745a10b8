import shutil
import sqlite3
from contextlib import closing

import pytest

from playhall.storage.interface import RoomWrite, StorageError
from playhall.storage.sqlite.backup import back_up
from playhall.storage.sqlite.folder import DATABASE_NAME, FORMAT_VERSION
from playhall.storage.sqlite.storage import SqliteStorage
from tests.storage.test_contract import DEN, entries, record


async def test_a_folder_is_held_until_its_storage_closes(tmp_path):
    first = SqliteStorage(tmp_path)
    with pytest.raises(StorageError, match="Another server"):
        SqliteStorage(tmp_path)
    await SqliteStorage(tmp_path, read_only=True).close()
    await first.close()
    await SqliteStorage(tmp_path).close()


async def test_a_newer_format_is_refused_and_left_untouched(tmp_path):
    await SqliteStorage(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = (tmp_path / DATABASE_NAME).read_bytes()
    with pytest.raises(StorageError, match="A newer Playhall wrote"):
        SqliteStorage(tmp_path)
    assert (tmp_path / DATABASE_NAME).read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / DATABASE_NAME).write_text("shopping list\n" * 100)
    with pytest.raises(StorageError, match="not a database"):
        SqliteStorage(tmp_path)


async def test_a_commit_that_fails_half_way_stores_nothing(tmp_path):
    storage = SqliteStorage(tmp_path)
    await storage.commit([RoomWrite(1, 1, entries(1, 1), record(1))], 0)
    same_name = RoomWrite(2, 1, entries(1, 1), record(2))
    with pytest.raises(StorageError):
        await storage.commit([RoomWrite(1, 2, entries(2, 2)), same_name], 0)
    assert (await storage.open_room(DEN)).entries == entries(1, 1)
    await storage.commit([RoomWrite(1, 2, entries(2, 3))], 0)
    assert await storage.read_log(1) == entries(1, 3)
    await storage.close()


@pytest.fixture
async def crashed(tmp_path):
    """A folder as a killed server leaves it, with a backup beside it."""
    storage = SqliteStorage(tmp_path / "live")
    back_up(tmp_path / "live", tmp_path / "backup")
    await storage.commit([RoomWrite(1, 1, entries(1, 3), record(1))], 0)
    yield shutil.copytree(tmp_path / "live", tmp_path / "crashed")
    await storage.close()


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda path: path.write_bytes(b""), "empty or cut short"),
        (lambda path: path.unlink(), "is missing"),
        (lambda path: shutil.copy(path.parents[1] / "backup" / DATABASE_NAME, path), "another database"),
        (lambda path: path.with_name("lock").write_text("mine " * 100), "lock.*holds no data"),
    ],
)
async def test_a_mishap_to_a_crashed_folder_is_named_and_costs_no_move(crashed, mishap, cause):
    database = crashed / DATABASE_NAME
    sound = database.read_bytes()
    mishap(database)
    with pytest.raises(StorageError, match=cause):
        SqliteStorage(crashed)
    database.write_bytes(sound)
    (crashed / "lock").unlink()
    storage = SqliteStorage(crashed)
    assert await storage.read_log(1) == entries(1, 3)
    await storage.close()


async def test_a_first_start_that_was_cut_short_is_made_good(tmp_path):
    (tmp_path / f"{DATABASE_NAME}.unfinished").write_text("half")
    for is_new in (True, False):
        storage = SqliteStorage(tmp_path)
        assert storage.is_new == is_new
        await storage.close()
