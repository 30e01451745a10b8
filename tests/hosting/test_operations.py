"""Stopping, backing up, retention, metrics, logs, and what `serve` prints."""

import asyncio
import contextlib
import json
import logging
import re
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
import segno
from prometheus_client.parser import text_string_to_metric_families

from playhall.client import Client, Disconnected
from playhall.server import network
from playhall.server.process import invitation
from playhall.server.process.logs import Formatter
from playhall.settings import BadSetting, LogFormat, Settings
from tests.support import ledger
from tests.support.server import Server, eventually
from tests.support.wire import Wire


@contextlib.asynccontextmanager
async def busy_room(server):
    """A player who writes without a pause. Yields their room, and the lines that were acknowledged."""
    async with Client(server.url) as client:
        room, acknowledged = await client.join("ledger", "den"), []

        async def keep_writing():
            while not done.is_set():
                await room.send(ledger.Write(f"line {len(acknowledged)}"))
                acknowledged.append(room[ledger.book].recent[-1])

        done, writing = asyncio.Event(), asyncio.create_task(keep_writing())
        await room.until(lambda: len(acknowledged) > 5)
        yield room, acknowledged
        done.set()
        await writing


async def test_a_deploy_costs_a_reconnect_and_no_move(http, start_server):
    server = start_server(ledger.__file__, "--commands-per-second=100000")
    unread = await Wire.join(http, server, "ledger", "attic")
    async with busy_room(server) as (room, acknowledged):
        assert await asyncio.to_thread(server.stop) == 0  # It would be 1 had it run out of time.
        farewell = await unread.expect("bye")
        assert (farewell["code"], farewell["retry"]) == ("restarting", True)
        await asyncio.to_thread(server.start)
    assert room[ledger.book].count == len(acknowledged)
    assert "ERROR" not in server.output and "Traceback" not in server.output


async def test_a_server_that_is_stuck_in_a_game_still_obeys_sigterm(http, start_server, tmp_path):
    (tmp_path / "stuck.py").write_text("""
from playhall import Actions, Command, Context, Game
game = Game("stuck", seats=1)
class Hang(Command):
    pass
@game.command
def hang(room: Context, command: Hang) -> Actions:
    import time
    print("hanging", flush=True)
    time.sleep(600)
    yield from ()
""")
    server = start_server(tmp_path / "stuck.py")
    wire = await Wire.join(http, server, "stuck", "den")
    await wire.socket.send_json({"t": "command", "id": 1, "name": "Hang"})
    await asyncio.to_thread(eventually, lambda: "hanging" in server.output)
    assert server.stop() == 1 and "Could not stop cleanly" in server.output


async def test_a_backup_of_a_busy_server_restores_its_moves_and_identities(start_server, tmp_path):
    server, restored = (
        start_server(ledger.__file__, "--commands-per-second=100000"),
        Server(tmp_path / "new", ledger.__file__),
    )
    async with busy_room(server) as (room, acknowledged):
        before = len(acknowledged)
        assert "1 room " in await asyncio.to_thread(server.run, "backup", restored.data)
    assert "is not empty" in server.run("backup", restored.data, status=1)
    with restored:
        async with Client(restored.url, token=room.token) as client:
            again = await client.join("ledger", "den")
            book = again[ledger.book]
            assert before <= book.count <= len(acknowledged)
            assert book.recent == tuple(acknowledged[: book.count][-5:])
            assert (again.you, again[ledger.purse].count) == (room.you, book.count)
            await again.send(ledger.Write("and on"))


async def test_retention_deletes_only_rooms_that_nobody_has_used_for_that_long(http, start_server):
    server = start_server(ledger.__file__, "--keep-days=30")
    for room in ("old", "recent", "open-for-ages"):
        await (await Wire.join(http, server, "ledger", room)).command("Write", {"line": f"in {room}"})
    server.kill()
    with contextlib.closing(
        sqlite3.connect(server.data / "playhall.sqlite3", isolation_level=None)
    ) as database:
        for room, days, hosted in (("old", 31, False), ("recent", 29, False), ("open-for-ages", 99, True)):
            change = "UPDATE rooms SET updated_unix = ?, hosted = ? WHERE name = ?"
            database.execute(change, (time.time() - days * 86_400, hosted, room))
        server.start()
        eventually(lambda: "Deleted 1 rooms" in server.output)
        assert sorted(database.execute("SELECT name FROM rooms")) == [("open-for-ages",), ("recent",)]
        assert len(database.execute("SELECT DISTINCT room FROM log").fetchall()) == 2


async def test_metrics_are_served_apart_and_logs_can_be_json(http, start_server):
    server = start_server(ledger.__file__, "--metrics-port=0", "--log-format=JSON")
    url = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+/metrics", server.output))[0]
    wire = await Wire.join(http, server, "ledger", "den")
    await wire.command("Write", {"line": "refused!"})
    await wire.command("Break")
    await Wire.knock(http, server, "/v1/rooms/ledger/den", token="forged")
    async with http.get(url) as response, http.get(f"{server.url}/metrics") as public:
        families = text_string_to_metric_families(await response.text())
        assert public.status == 404
    seen = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    expected = {
        ("playhall_connections", "ledger"): 1,
        ("playhall_rooms_loaded", "ledger"): 1,
        ("playhall_rooms_stored",): 1,
        ("playhall_log_entries_total",): 2,
        ("playhall_refusals_total", "ledger"): 1,
        ("playhall_game_errors_total", "ledger"): 1,
        ("playhall_byes_total", "bad_token"): 1,
        ("playhall_storage_failing",): 0,
    }
    assert {key: seen[key] for key in expected} == expected
    assert seen["playhall_commit_seconds_count",] >= 1
    (error,) = (line for line in map(json.loads, server.output.splitlines()) if line["level"] == "error")
    assert "ledger/den" in error["message"] and "ZeroDivisionError" in error["error"]


@pytest.mark.parametrize("log_format", LogFormat)
def test_text_from_players_forges_no_log_line_and_shows_no_token(log_format):
    token = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ4In0.c2lnbmF0dXJl"
    typed = f"é\n2030-01-01 ERROR forged\r\x1b[2J\x9b\u202e\u2028 {token}"
    fault = (ValueError, ValueError(typed), None)
    record = logging.LogRecord("playhall", logging.ERROR, "", 0, "said %s", (typed,), fault)
    text = Formatter(log_format).format(record)
    first, *rest = text.split("\n")
    assert all(line.startswith("  | ") for line in rest) and "".join([first, *rest]).isprintable()
    assert text.count("forged") == text.count("[token]") == 2 and "c2lnbmF0dXJl" not in text


def test_listening_for_other_devices_prints_an_address_and_its_qr_code(start_server):
    server = start_server("tictactoe", "--host=0.0.0.0")
    eventually(lambda: "Friends on this network" in server.output or "on no network" in server.output)


def test_the_qr_code_holds_the_address_that_is_printed(capsys):
    invitation.print_invitation("192.168.1.20", 8000)
    line, *drawing = capsys.readouterr().out.splitlines()
    dark = [[square not in lit for square in row] for row in drawing for lit in ("█▀", "█▄")]
    expected = [
        list(map(bool, row)) for row in segno.make_qr("http://192.168.1.20:8000/").matrix_iter(border=2)
    ]
    assert line.endswith(" http://192.168.1.20:8000/") and dark[: len(expected)] == expected


def test_the_home_network_is_offered_before_virtual_ones():
    names = ["lo", "docker0", "eth0", "eth1", "wlan0"]
    addresses = ["127.0.0.1", "172.17.0.1", "10.0.0.5", "169.254.3.4", "192.168.1.20"]
    ranked = network.likeliest_first(zip(names, addresses, strict=True))
    assert ranked == ["192.168.1.20", "10.0.0.5", "172.17.0.1"]


async def test_variables_from_a_file_saved_on_windows_read_like_clean_ones(http, start_server):
    typed = {"HOST": " 127.0.0.1", "DURABILITY": "\ufeffPower", "KEEP_DAYS": "", "NO_GUESTS": "1"}
    typed["ACCOUNT_SECRET"] = "s" * 32
    env = {f"PLAYHALL_{name}": f"{value}\r" for name, value in typed.items()}
    server = start_server(ledger.__file__, env=env)
    assert f"Rooms are kept in {server.data}, which is new." in server.output
    assert (await (await http.get(f"{server.url}/v1/games")).json())["guests"] is False
    assert Settings(data=Path("\ufeff~/rooms \r")).data == Path.home() / "rooms"


async def test_a_room_on_a_damaged_page_is_reported_as_damaged(http, start_server):
    server = start_server(ledger.__file__)
    wire = await Wire.join(http, server, "ledger", "den")
    for _ in range(20):
        await wire.command("Write", {"line": "x" * 1000})
    await wire.command("Write", {"line": "the last line"})
    await wire.close()
    await asyncio.to_thread(server.stop)
    stored = bytearray((path := server.data / "playhall.sqlite3").read_bytes())
    page = stored.index(b'"line":"xxx') // 4096 * 4096
    stored[page : page + 4096] = bytes(4096)
    path.write_bytes(stored)
    async with Client(server.start().url) as client:
        with pytest.raises(Disconnected, match="room_damaged"):
            await client.join("ledger", "den")
    assert "restore a backup" in server.output


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has a device that is always full.")
def test_output_to_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "playhall", "schema", "tictactoe"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "playhall: Cannot write: No space left on device.\n")


def test_settings_are_read_as_people_type_them():
    settings = Settings(prefix=" games/ ", proxy=["10.0.0.1, ::1"], account_secret="s" * 32 + "\r\n")
    assert (settings.prefix, settings.proxy, settings.account_secret) == (
        "/games",
        ["10.0.0.1", "::1"],
        "s" * 32,
    )


@pytest.mark.parametrize(
    ("given", "flag"),
    [
        ({"prefix": "https://example.com/games"}, "--prefix"),
        ({"proxy": ["nginx"]}, "--proxy"),
        ({"account_secret": "short"}, "--account-secret"),
        ({"sign_in_url": "example.com/login"}, "--sign-in-url"),
        ({"data": Path(" ")}, "--data"),
        ({"guests": False}, "--no-guests"),
    ],
)
def test_a_bad_setting_is_named(given, flag):
    with pytest.raises(BadSetting, match=flag):
        Settings(**given)
