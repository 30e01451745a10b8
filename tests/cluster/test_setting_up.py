"""Starting a cluster: its flags, `--workers`, and `playhall migrate`."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from playhall.client import Client
from playhall.settings import BadSetting, Settings
from playhall.storage.postgres.storage import PostgresStorage
from playhall.storage.sqlite.storage import SqliteStorage
from tests.cluster.nodes import until
from tests.support.ledger import Write, book
from tests.support.server import Server, eventually
from tests.support.services import free_port, sql
from tests.support.wire import Wire

LEDGER = ("tests.support.ledger", "--commands-per-second", "100000")


async def test_migrate_copies_a_folder_whole_and_guests_keep_their_identities(
    start_server, postgres, redis, http, tmp_path
):
    database, single = await postgres.new_database(), start_server(*LEDGER, "--log-entries-max", "90")
    async with Client(single.url) as client:
        tab = await client.join("ledger", "den")
        await asyncio.gather(*(tab.send(Write("x" * 1000)) for _ in range(170)))  # A roll-over and snapshots.
        await (await client.join("ledger", "attic")).send(Write("sets a timer"))
    migrate = ("migrate", "--database", database)
    assert "Another server is using" in single.run(*migrate, status=1)
    single.stop()
    source = SqliteStorage(single.data)
    await source.write_ban("192.0.2.1", float("inf"))
    await source.close()

    output = single.run(*migrate)
    assert "3 of 3 rooms" in output and "Copied 3 rooms" in output
    assert "already holds rooms" in single.run(*migrate, status=1)
    source, copy = SqliteStorage(single.data), await PostgresStorage.connect(database)
    records = await source.list_rooms()
    assert await copy.list_rooms() == records and await copy.read_bans() == await source.read_bans()
    for record in records:
        assert await copy.read_log(record.id) == await source.read_log(record.id)
        assert await copy.open_room(record[1:3]) == await source.open_room(record[1:3])
    assert await sql(database, "SELECT count(*) FROM snapshots") == [(2,)]
    await asyncio.gather(source.close(), copy.close())

    node = start_server(*LEDGER, "--database", database, "--bus", redis.url, "--idle-room-seconds", "0")
    again = await Wire.join(http, node, "ledger", "den", token=client.token)
    assert (again.you, again.state["purse"]["count"], again.state["book"]["count"]) == (tab.you, 170, 170)
    await until(lambda: sql(database, "SELECT FROM log WHERE encode(entry, 'escape') LIKE '%Chimed%'"))
    assert not node.data.exists()


async def test_workers_share_a_port_and_one_that_dies_is_replaced(start_server, postgres, redis):
    database = await postgres.new_database()
    flags = ("--database", database, "--bus", redis.url, "--workers", "2", "--lease-seconds", "2")
    server = start_server(*LEDGER, *flags)
    supervisor = psutil.Process(server.process.pid)
    workers = supervisor.children()
    assert len(workers) == 2 and server.output.count("Playhall is serving") == 1
    async with Client(server.url) as client:
        tabs = [await client.join("ledger", f"room{number}") for number in range(30)]
        assert await sql(database, "SELECT count(DISTINCT node) FROM leases") == [(2,)]
        assert "Cannot listen" in server.run("serve", *LEDGER, *flags, "--port", server.port, status=1)
        workers[0].kill()
        await asyncio.wait_for(asyncio.gather(*(tab.send(Write("still here")) for tab in tabs)), 60)
        assert {tab[book].count for tab in tabs} == {1}
    eventually(lambda: len(set(supervisor.children()) - set(workers)) == 1)
    workers = supervisor.children()
    assert server.stop() == 0
    assert not any(worker.is_running() for worker in workers)
    assert "Traceback" not in server.output


async def test_what_keeps_a_node_from_starting_is_said_in_one_line(tmp_path, postgres, redis):
    database, closed = await postgres.new_database(), free_port()
    nowhere = f"postgresql://ada:hunter2@127.0.0.1:{closed}/none"
    mistakes = {
        ("serve", "--database", database): "needs both",
        ("serve", "--workers", "2"): "needs --database and --bus",
        (
            "serve",
            "--database",
            nowhere,
            "--bus",
            redis.url,
            "--workers",
            "2",
            "--port",
            "0",
        ): "connect to Postg",
        (
            "serve",
            "--database",
            database,
            "--bus",
            f"redis://:hunter2@127.0.0.1:{closed}",
        ): "connect to Redis",
        ("backup", tmp_path / "copy", "--database", database): "pg_dump",
        ("migrate", "--database", database): "not a Playhall data folder",
    }
    run = Server(tmp_path, env={}).run
    outputs = await asyncio.gather(*(asyncio.to_thread(run, *arguments, status=1) for arguments in mistakes))
    for output, cause in zip(outputs, mistakes.values(), strict=True):
        assert cause in output and output.count("\n") == 1 and "hunter2" not in output


def test_addresses_are_read_as_typed_and_a_wrong_kind_is_refused():
    settings = Settings(database=" Postgres://db/games\n", bus="VALKEYS://:Secret@bus")
    assert (settings.database, settings.bus) == ("postgres://db/games", "rediss://:Secret@bus")
    assert Settings(database="", bus=" ") == Settings()
    with pytest.raises(BadSetting, match="--database takes an address such as postgresql://"):
        Settings(database="redis://bus")


def test_without_the_extra_only_a_cluster_is_refused():
    hidden = "import sys; sys.modules.update(asyncpg=None, redis=None); from playhall.cli import main; main()"

    def run(*arguments):
        return subprocess.run([sys.executable, "-c", hidden, *arguments], capture_output=True, text=True)

    assert run("--help").returncode == 0  # It imports every subcommand, and the server with them.
    refused = run("serve", "--database", "postgresql://127.0.0.1:1/", "--bus", "redis://127.0.0.1:1")
    assert refused.stderr == "playhall: --database needs an extra. In the clone: pip install '.[cluster]'\n"
