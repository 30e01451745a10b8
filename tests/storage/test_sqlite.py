import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from playhall.storage.interface import RoomWrite, StorageError
from playhall.storage.sqlite.backup import back_up
from playhall.storage.sqlite.folder import DATABASE_NAME, FORMAT_VERSION
from playhall.storage.sqlite.log import SWEPT_ROWS_MAX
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


async def test_commits_ask_macos_to_flush_the_drives_cache(tmp_path):
    storage = SqliteStorage(tmp_path)
    pragmas = [
        storage._database.execute(f"PRAGMA {name}").fetchone() for name in ("fullfsync", "synchronous")
    ]
    assert pragmas == [(1,), (2,)]
    await storage.close()


def test_a_sqlite_that_is_too_old_is_refused_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(StorageError, match=r"needs SQLite 3\.27"):
        SqliteStorage(tmp_path / "data")
    assert not list(tmp_path.iterdir())


def count_rows(folder):
    with closing(sqlite3.connect(folder / DATABASE_NAME)) as database:
        return database.execute("SELECT count(*) FROM log").fetchone()[0]


async def test_commits_go_between_the_steps_of_a_sweep_which_outlasts_a_restart(tmp_path):
    storage = SqliteStorage(tmp_path)
    writes = [
        RoomWrite(1, 1, entries(1, 3000), record(1)),
        RoomWrite(2, 1, entries(1, 1), record(2, "attic")),
    ]
    await storage.commit(writes, 0)
    await storage.delete_rooms([1])
    await storage.close()
    storage, seq = SqliteStorage(tmp_path), 1
    await storage.open_room(DEN._replace(name="attic"))
    sweep = asyncio.create_task(storage.sweep())
    while not sweep.done():
        seq += 1
        await storage.commit([RoomWrite(2, seq, entries(seq, seq))], 0)
    assert seq > 10 and count_rows(tmp_path) == seq
    assert await storage.read_log(2) == entries(1, seq)
    await storage.close()


async def test_a_sweep_rests_after_every_step_while_a_commit_is_under_way(tmp_path, monkeypatch):
    storage, rests = SqliteStorage(tmp_path), []
    await storage.commit([RoomWrite(1, 1, entries(1, 10 * SWEPT_ROWS_MAX), record(1))], 0)
    await storage.delete_rooms([1])

    async def rest(seconds):
        rests.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", rest)
    sweep, seq = asyncio.create_task(storage.sweep()), 0
    while not sweep.done():
        seq += 1
        await storage.commit([RoomWrite(2, seq, entries(seq, seq), record(2, "attic"))], 0)
    assert len(rests) >= 10 and min(rests) > 0
    await storage.close()


async def test_the_start_of_a_log_costs_the_same_at_ten_times_its_length(tmp_path):
    storage, steps = SqliteStorage(tmp_path), []
    for room, length in enumerate((2000, 20_000), 1):
        await storage.commit([RoomWrite(room, 1, entries(1, length), record(room, f"room{room}"))], 0)
    storage._reading.set_progress_handler(lambda: steps.append(room), 100)
    for room in (1, 2):
        assert await anext(storage.stream_log(room)) == entries(1, 1)[0]
    assert 0 < steps.count(2) < 1.5 * steps.count(1)
    await storage.close()


async def test_a_log_without_milestones_is_read_whole_and_a_deleted_one_is_never_cut_short(tmp_path):
    storage, log = SqliteStorage(tmp_path), [b'"%d%s"' % (seq, b"x" * 1000) for seq in range(1000)]
    await storage.commit([RoomWrite(1, 1, log, record(1))], 0)
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as database, database:
        database.execute("DELETE FROM milestones")
    assert await storage.read_log(1) == log
    reading = storage.stream_log(1)
    await anext(reading)
    await storage.delete_rooms([1])
    await storage.sweep()
    with pytest.raises(StorageError, match="deleted while"):
        [entry async for entry in reading]
    await storage.close()
