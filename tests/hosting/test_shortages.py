"""A full disk, too few files, and a variable from Kubernetes."""

import asyncio
import contextlib
import socket
import sqlite3
from types import SimpleNamespace

import psutil
import pytest

from playhall.storage.interface import RoomWrite, StorageError
from playhall.storage.sqlite import reserve
from playhall.storage.sqlite.storage import SqliteStorage
from tests.storage.test_contract import record
from tests.support import ledger
from tests.support.command import playhall
from tests.support.server import eventually
from tests.support.wire import Wire


async def test_a_full_disk_can_be_emptied_and_play_goes_on_in_what_was_freed(tmp_path, monkeypatch):
    storage, big = SqliteStorage(tmp_path), [b"x" * 10_000] * 100
    await storage.commit([RoomWrite(1, 1, big, record(1))], 0)
    assert (tmp_path / "reserve").stat().st_size == reserve.RESERVE_BYTES
    disk, execute = SimpleNamespace(free=0), storage._execute_together

    def needing_the_reserve(statements):
        if (tmp_path / "reserve").stat().st_size and not disk.free:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorname = "SQLITE_FULL"
            raise error
        execute(statements)

    monkeypatch.setattr(storage, "_execute_together", needing_the_reserve)
    monkeypatch.setattr(reserve.shutil, "disk_usage", lambda path: disk)
    with pytest.raises(StorageError, match="full"):
        await storage.commit([RoomWrite(1, 101, big)], 0)
    await storage.delete_rooms([1])
    await storage.sweep()
    await storage.commit([RoomWrite(2, 1, big[:80], record(2))], 0)
    for writes in ([RoomWrite(2, 81, big)], []):  # Moves may not eat the reserve, and the failure shows.
        with pytest.raises(StorageError, match="full"):
            await storage.commit(writes, 1)
    disk.free = 10**9
    with contextlib.suppress(StorageError):
        await storage.commit([], 1)
    await storage.commit([RoomWrite(2, 81, big)], 1)
    assert (tmp_path / "reserve").stat().st_size == reserve.RESERVE_BYTES
    assert await storage.log_length(2) == 180
    await storage.close()


async def health(http, server):
    async with http.get(f"{server.url}/healthz") as response:
        return response.status


linux_only = pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="It limits another process.")


@linux_only
async def test_healthz_fails_while_nothing_can_be_stored(http, start_server):
    server = start_server(ledger.__file__)
    wire, process = await Wire.join(http, server, "ledger", "den"), psutil.Process(server.process.pid)
    process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
    assert (await wire.command("Write", {"line": "lost"}))["code"] == "storage_unavailable"
    assert await health(http, server) == 503
    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    await asyncio.to_thread(eventually, lambda: "Storage works again" in server.output)
    assert await health(http, server) == 200


@linux_only
async def test_running_out_of_files_is_logged_and_leaves_some_for_the_host(http, start_server):
    server = start_server(ledger.__file__)
    wire = await Wire.join(http, server, "ledger", "den")
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE, (128, 128))
    with contextlib.ExitStack() as idle:

        def crowd():
            for _ in range(150):
                idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))

        crowd()
        await asyncio.to_thread(eventually, lambda: "out of files (it may open 128)" in server.output)
        idle.close()  # The server has now seen its new limit.
        await asyncio.to_thread(eventually, lambda: "files to spare again" in server.output)
        crowd()
        await asyncio.to_thread(eventually, lambda: server.output.count("out of files") == 2)
        assert (await wire.command("Write", {"line": "still here"}))["t"] == "ack"
        assert "den" in await asyncio.to_thread(server.run, "rooms", "list")


def test_the_variables_that_kubernetes_sets_for_a_service_are_no_settings(tmp_path, monkeypatch):
    for name in ("PLAYHALL_PORT", "PLAYHALL_METRICS_PORT"):
        monkeypatch.setenv(name, "tcp://10.0.0.11:8000")
    # The flags are read, and the next mistake is the one that is named.
    assert "no game, file, folder or module" in playhall("serve", "nothing", "--data", tmp_path).stderr
