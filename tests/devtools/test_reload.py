import asyncio
import os
import sqlite3

import aiohttp
import psutil
import pytest

from playhall import Refused
from playhall.client import Client
from tests.devtools.editing import Workshop, inspect
from tests.devtools.pile.game import Add, Draw, Point, Wind
from tests.support.command import playhall
from tests.support.server import eventually


@pytest.fixture
def dev(tmp_path):
    with Workshop(tmp_path) as workshop:
        yield workshop


async def until(check):
    return await asyncio.to_thread(eventually, check)


async def test_new_rules_replay_the_log_and_keep_what_is_in_no_log(dev, http):
    async with Client(dev.url) as client:
        room = await client.join("pile", "one")
        await room.send_transient(Point(7))
        for command in (Draw("ace"), Add(3), Wind(600)):
            await room.send(command)
        ring_at = room.state["pile"]["ring_at"]

        # The same size and time of change, which is all that cached bytecode looks at.
        before = os.stat(dev.game / "game.py")
        dev.edit("game.py", "amount * 1", "amount * 5")
        os.utime(dev.game / "game.py", ns=(before.st_atime_ns, before.st_mtime_ns))
        await until(lambda: room.state["pile"]["total"] == 15)
        assert (room.state["hand"], room.state["pointer"]) == ({"cards": ["ace"]}, {"at": 7})
        assert room.state["pile"]["ring_at"] == ring_at
        await until(lambda: "First difference" in dev.output)
        assert "After Added (log entry 4), pile.total was 3 and is now 15." in dev.output

        dev.edit("game.py", "action.card))", "action.card.upper()))")
        await room.send(Wind(0.3))
        await until(lambda: room.state["hand"] == {"cards": ["ACE"]} and room.state["pile"]["rings"] == 1)
        rows = (await inspect(http, dev, "/pile/one/timeline", dev.key))["rows"]
        assert not {"WentOffline", "CameBack"} & {action["name"] for row in rows for action in row["actions"]}


async def test_no_command_is_lost_or_doubled_across_reloads_and_old_snapshots_go(dev):
    async with Client(dev.url) as client:
        room = await client.join("pile", "busy")
        await room.send(Add(1))
        sent = 1
        dev.edit("game.py", "    at: int = 0", "    at: int = 5")
        await until(lambda: room.state["pointer"] == {"at": 5})  # Nobody had moved it from its default.
        for factor in (2, 3):
            dev.edit("game.py", f"amount * {factor - 1}", f"amount * {factor}")
            while room.state["pile"]["total"] != factor * sent:
                await asyncio.gather(room.send(Add(1)), asyncio.sleep(0.03))
                sent += 1
                assert room.state["pile"]["adds"] == sent
    await until(lambda: dev.output.count("First difference") == 2)
    assert dev.stop() == 0

    with sqlite3.connect(dev.data / "playhall.sqlite3") as database:
        assert database.execute("SELECT count(*) FROM snapshots").fetchone() == (1,)
    dev.edit("game.py", "amount * 3", "amount * 9")
    dev.start()
    async with Client(dev.url) as client:
        assert (await client.join("pile", "busy")).state["pile"]["total"] == 9 * sent


async def test_old_rules_and_their_jobs_run_on_while_the_new_ones_fail(dev, http):
    async with Client(dev.url) as client, http.ws_connect(f"{dev.url}/v1/dev") as page:
        room = await client.join("pile", "one")
        await room.send(Add(3))
        dev.edit("game.py", "rings * 100 + 1", "rings * 100 + 2")
        dev.edit("game.py", "amount * 1", "amount // (amount - 3)")
        await until(lambda: "ZeroDivisionError" in dev.output)
        assert "Added fails at log entry 3 of the room one. The old rules keep running." in dev.output
        assert "in keep_pile" in dev.output and "reduction.py" not in dev.output

        # The first job worker starts now, with the refused code on disk.
        await room.send(Wind(0))
        await until(lambda: room.state["pile"]["weight"])
        assert room.state["pile"]["weight"] == 101

        await page.send_json({"t": "afresh"})
        await until(lambda: room.state["pile"]["adds"] == 0)
        await room.send(Wind(0))
        await until(lambda: room.state["pile"]["weight"])
        assert room.state["pile"]["weight"] == 102
        assert len((await inspect(http, dev, "", dev.key, q="one"))["rooms"]) == 2  # The old log is kept.

        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(f"{dev.url}/v1/dev", origin="http://elsewhere.test")


async def test_a_command_that_comes_during_the_replay_can_still_turn_the_new_rules_down(dev, tmp_path):
    entered, leave = tmp_path / "entered", tmp_path / "leave"
    async with Client(dev.url) as client:
        room = await client.join("pile", "one")
        await room.send(Draw("ace"))
        pause = f"""open({str(entered)!r}, "w").close()
    while not __import__("os").path.exists({str(leave)!r}): __import__("time").sleep(0.01)
    assert action.card != "joker"
    return Hand("""
        dev.edit("game.py", "return Hand(", pause)
        await until(entered.exists)
        await room.send(Draw("joker"))
        leave.touch()
        await until(lambda: "Drawn fails at log entry 4" in dev.output)
        await room.send(Draw("joker"))
        assert room.state["hand"]["cards"] == ["ace", "joker", "joker"]


async def test_a_mutating_reducer_is_turned_down_and_an_endless_handler_is_stopped(dev):
    async with Client(dev.url) as client:
        room = await client.join("pile", "one")
        await room.send(Add(3))
        mutation = '__import__("msgspec").structs.force_setattr(state, "adds", 9) or replace(state, total='
        dev.edit("game.py", "replace(state, total=", mutation)
        await until(lambda: "`keep_pile` mutates its arguments" in dev.output)
        stuck = '__import__("time").sleep(1000)'  # The time limit would stop a loop.
        dev.edit("game.py", "yield Drawn(", f"{stuck}\n            yield Drawn(")
        dev.edit("game.py", mutation, "replace(state, total=")
        await until(lambda: "Every step so far" in dev.output)
        drawing = asyncio.create_task(room.send(Draw("ace")))
        await asyncio.wait([drawing], timeout=0.5)
        dev.edit("game.py", stuck, "pass")
        await drawing
        assert (room.state["hand"], room.state["pile"]["total"]) == ({"cards": ["ace"]}, 3)
        assert "without an end, and were stopped" in dev.output


async def test_a_value_that_would_not_load_is_named_as_it_is_made(dev):
    dev.edit("game.py", "replace(state, total=", "replace(state, weight=10 / 2, total=")
    await until(lambda: "Reloaded the rules" in dev.output)
    async with Client(dev.url) as client:
        with pytest.raises(Refused):
            await (await client.join("pile", "one")).send(Add(3))
    await until(lambda: "Divide with //" in dev.output)
    assert "`pile.weight` does not match" in dev.output


def test_a_forgotten_yield_is_named_at_the_save(dev):
    dev.edit("game.py", "yield Drawn(", "Drawn(")
    eventually(lambda: "Drawn(...) does nothing by itself. Write `yield Drawn(...)`." in dev.output)


def test_seats_that_nobody_can_take_are_pointed_out(dev):
    assert "can never be taken" not in dev.output
    dev.edit("game.py", " late_join=True,", "")
    eventually(lambda: "seats=(1, 4) seats only 1" in dev.output)


def test_no_process_outlives_a_killed_supervisor(dev):
    children = psutil.Process(dev.process.pid).children(recursive=True)
    dev.kill()
    assert children
    eventually(lambda: all(not each.is_running() or each.status() == "zombie" for each in children))


def test_a_misspelt_game_gets_one_line(tmp_path):
    result = playhall("dev", "tictacto", "--port", "0", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1 and "Did you mean tictactoe?" in result.stderr
