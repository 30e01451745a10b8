"""Game code that loops, blocks or exits, in a real server."""

import asyncio
import json
import re
import shutil
import signal
import time
from types import SimpleNamespace

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from playhall.asgi import Playhall
from playhall.hall.containment import watchdog
from playhall.server.process.hangs import containing_hangs
from playhall.server.process.listening import listening
from playhall.settings import Settings
from tests.support import unruly
from tests.support.server import Server, eventually
from tests.support.wire import Wire

LIMIT = "--step-seconds-max=0.3"
UNSLOWED = "--room-share-max=1"


def do(wire, where="", how=""):
    return wire.command("Do", {"where": where, "how": how})


def names_the_line(output, room):
    return re.search(rf'unruly/{room}: .*\n(  \| .*\n)*.*unruly.py", line \d+, in misbehave', output)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("limit"), unruly.__file__, LIMIT, UNSLOWED) as running:
        yield running


@pytest.mark.parametrize(
    ("where", "how"),
    [*(("handler", how) for how in ("loop", "stubborn", "sleep:1000", "regex", "exit")), ("reducer", "loop")],
)
async def test_the_step_is_abandoned_and_named_and_the_room_goes_on(http, server, room_name, where, how):
    wire = await Wire.join(http, server, "unruly", room_name)
    assert (await do(wire, where, how))["code"] == "game_error"
    assert wire.state["plan"]["where"] == ""
    assert names_the_line(server.output, room_name)
    assert (await do(wire))["t"] == "ack"


@pytest.mark.parametrize(
    ("where", "how"),
    [("timer", "loop"), ("timer", "raise"), ("deadline", "loop"), ("bot", "raise"), ("bare job", "exit")],
)
async def test_players_are_told_of_what_nobody_sent_until_it_is_over(http, server, room_name, where, how):
    wire = await Wire.join(http, server, "unruly", room_name)
    if where == "bot":
        assert (await wire.command("AddBot", {"level": "easy"}))["t"] == "ack"
    assert (await do(wire, where, how))["t"] == "ack"
    assert (await wire.expect("refused"))["code"] == "game_stalled"
    assert names_the_line(server.output, room_name)
    late = await Wire.join(http, server, "unruly", room_name, watch=True)
    assert (await late.expect("refused"))["code"] == "game_stalled"
    assert (await do(wire))["t"] == "ack"
    later = await Wire.join(http, server, "unruly", room_name, watch=True)
    await later.socket.send_json({"t": "ping"})
    assert (await later.expect("refused", "pong"))["t"] == "pong"


async def test_a_derived_slice_that_loops_is_blank_for_a_while(http, server, room_name):
    wires = [await Wire.join(http, server, "unruly", room_name) for _ in range(3)]
    await do(wires[0], "derived", "loop")
    assert wires[0].state["shown"]["where"] == "" and names_the_line(server.output, room_name)
    await do(wires[0], "nowhere")
    for wire in wires:
        await wire.until(lambda state: state["shown"]["where"] == "nowhere")


@pytest.mark.parametrize(("how", "error"), [("loop", "time limit"), ("exit", "SystemExit: no word list")])
async def test_an_async_job_is_held_to_the_limit_between_its_awaits(http, server, room_name, how, error):
    wire = await Wire.join(http, server, "unruly", room_name)
    await do(wire, "async job", how)
    await wire.until(lambda state: error in state["plan"]["answer"])


async def test_a_translator_that_loops_costs_one_connection(http, server):
    foreign = await http.ws_connect(f"{server.url}/ws/unruly/den")
    await foreign.send_str("loop")
    assert [frame async for frame in foreign] == []
    assert "The translator of unruly failed" in server.output


async def test_time_off_the_processor_does_not_count(http, tmp_path):
    with Server(tmp_path, unruly.__file__, "--step-seconds-max=0.8") as server:
        wire = await Wire.join(http, server, "unruly", "den")
        answer = asyncio.create_task(do(wire, "handler", "compute:0.15"))
        for pause in (1.2, *[0.15] * 8):  # One long pause, and then a tenth of a processor.
            await asyncio.sleep(0.015)
            server.process.send_signal(signal.SIGSTOP)
            await asyncio.sleep(pause)
            server.process.send_signal(signal.SIGCONT)
        assert (await answer)["t"] == "ack"


async def test_a_mounted_hall_stops_a_loop_with_no_signal(http, tmp_path, caplog):
    games = Playhall(unruly.game, data=tmp_path, step_seconds_max=0.3, room_share_max=1)
    async with games.lifespan(), listening(Starlette(routes=[Mount("/", games)]), "127.0.0.1", 0) as port:
        site = Server(tmp_path)
        site.port = port
        wire = await Wire.join(http, site, "unruly", "den")
        assert (await do(wire, "handler", "stubborn"))["code"] == "game_error"
        assert (await do(wire))["t"] == "ack"
    assert "unruly/den: Do failed" in caplog.text and "in misbehave" in caplog.text


async def code_of_visit(http, server, room):
    return (await Wire.knock(http, server, f"/v1/rooms/unruly/{room}"))[1].get("code", "welcome")


@pytest.mark.parametrize(("how", "way_back"), [("in C", "the host"), ("deaf", "new code")])
async def test_what_cannot_be_interrupted_ends_the_process_once(http, tmp_path, how, way_back):
    source, trouble = shutil.copy(unruly.__file__, tmp_path), tmp_path / "trouble"
    trouble.touch()
    with Server(tmp_path, source, LIMIT) as server:
        wire = await Wire.join(http, server, "unruly", "den")
        await wire.socket.send_json(
            {"t": "command", "id": 1, "name": "Do", "args": {"where": "timer", "how": f"if:{trouble}:{how}"}}
        )
        assert server.process.wait(60) != 0
        for _ in range(2):  # The first reads the note, and the second the database.
            server.start()
            assert await code_of_visit(http, server, "den") == "room_quarantined"
            assert await code_of_visit(http, server, "other") == "welcome"
            assert "quarantined" in server.run("rooms", "list")
            assert server.stop() == 0
        assert re.search(r"unruly/den is set aside.*`misbehave`, .*unruly.py, line \d+", server.output)
        trouble.unlink()
        if way_back == "new code":
            with open(source, "a") as file:  # noqa: ASYNC230
                file.write("# Mended.\n")
        server.start()
        if way_back == "the host":
            server.run("rooms", "release", "unruly", "den")
            assert "not set aside" in server.run("rooms", "release", "unruly", "den", status=1)
        assert await code_of_visit(http, server, "den") == "welcome"


async def test_a_hang_before_the_watchdogs_first_look_would_end_the_process(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "LOOK_SECONDS", 1000)
    hall = SimpleNamespace(
        meters=SimpleNamespace(watchdog=watchdog.Watchdog(1000)), settings=Settings(data=tmp_path)
    )
    with containing_hangs(hall, own_process=True):
        assert signal.getitimer(signal.ITIMER_PROF)[0] > 0
    assert signal.getitimer(signal.ITIMER_PROF)[0] == 0


async def test_a_replay_that_loops_holds_up_the_others_once(http, tmp_path):
    trouble = tmp_path / "trouble"
    with Server(tmp_path, unruly.__file__, LIMIT) as server:
        await do(await Wire.join(http, server, "unruly", "den"), "reducer", f"if:{trouble}:loop")
        server.kill()
        trouble.touch()
        server.start()
        assert [await code_of_visit(http, server, "den") for _ in range(2)] == ["room_quarantined"] * 2
        assert server.output.count("unruly/den is set aside, since it hung in `misbehave`") == 1


async def test_a_timer_that_loops_in_many_rooms_does_not_hold_up_a_restart(http, tmp_path):
    trouble, rooms = tmp_path / "trouble", 30
    with Server(tmp_path, unruly.__file__, LIMIT) as server:
        for number in range(rooms):
            await do(await Wire.join(http, server, "unruly", f"room{number}"), "timer", f"if:{trouble}:loop")
        server.kill()
        trouble.touch()
        server.start()
        eventually(lambda: "passed the time limit" in server.output)
        assert (await do(await Wire.join(http, server, "unruly", "other")))["t"] == "ack"
        assert server.output.count("passed the time limit") < rooms / 2


async def test_commands_that_pile_up_behind_a_loop_are_not_too_fast(http, tmp_path):
    with Server(tmp_path, unruly.__file__, "--commands-per-second=5") as server:
        looping, other = [await Wire.join(http, server, "unruly", room) for room in ("looping", "other")]
        answer = asyncio.create_task(do(looping, "handler", "sleep:1000"))
        for number in range(1, 15):  # Within the limit, but more than the ten that may come at once.
            await asyncio.sleep(0.2)
            await other.socket.send_json({"t": "command", "id": number, "name": "Do", "args": {}})
        assert (await answer)["code"] == "game_error"
        assert [(await other.expect("ack", "refused"))["t"] for _ in range(14)] == ["ack"] * 14


async def test_a_slow_room_is_named_and_counted_and_lets_others_in_between(http, tmp_path):
    with Server(tmp_path, unruly.__file__, "--metrics-port=0") as server:
        slow, other = [await Wire.join(http, server, "unruly", room) for room in ("slow", "other")]
        args = {"where": "handler", "how": "sleep:0.6"}
        for number in range(1, 5):
            await slow.socket.send_json({"t": "command", "id": number, "name": "Do", "args": args})
        eventually(lambda: "unruly/slow: It takes more than its share" in server.output)
        assert "unruly/slow: Do held up every room" in server.output
        assert (await do(other))["t"] == "ack"
        assert [(await slow.expect("ack"))["id"] for _ in range(4)] == [1, 2, 3, 4]
        counted = {row["room"]: row for row in json.loads(server.run("rooms", "slow", "--json"))}
        assert counted["slow"]["slow_steps"] >= 2 and counted["slow"]["slowed_seconds"] > 0
        metrics = await (await http.get(re.search(r"\S+/metrics", server.output)[0])).text()
        assert 'playhall_room_slow_steps_total{game="unruly",room="slow"}' in metrics


async def test_a_timer_that_writes_too_much_is_named_and_slowed_but_goes_on(http, tmp_path):
    with Server(tmp_path, unruly.__file__, "--timer-bytes-per-second=2000") as server:
        wire, began = await Wire.join(http, server, "unruly", "den"), time.monotonic()
        await do(wire, "fast timer")
        await wire.until(lambda state: state["plan"]["rung"] >= 90)
        assert re.search("unruly/den: Its timers and jobs write more.*`ring`", server.output)
        assert 2000 * (5 + time.monotonic() - began) > 90 * 130  # An entry has more than 130 bytes.
