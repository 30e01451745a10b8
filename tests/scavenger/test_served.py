"""Scavenger on a real server: ticks on the wire, the log on disk, and a crash."""

import asyncio
import json
import sqlite3
from contextlib import closing
from math import dist

import pytest

from playhall.storage.sqlite.folder import DATABASE_NAME
from tests.support.wire import Wire


def place(wire):
    return wire.state["crowd"]["at"].get(wire.you) or wire.state["footprints"]["at"][wire.you]


def log_length(server, room):
    with closing(sqlite3.connect(server.data / DATABASE_NAME)) as database:
        query = "SELECT count(*) FROM log JOIN rooms ON rooms.id = log.room WHERE name = ?"
        return database.execute(query, [room]).fetchone()[0]


async def move(wire, x, z):
    await wire.socket.send_json({"t": "command", "name": "Move", "args": {"x": x, "z": z}})


async def ping(wire):
    await wire.socket.send_json({"t": "ping"})
    return await wire.expect("pong")


async def test_a_burst_of_moves_is_merged_unanswered_unlogged_and_followed_by_silence(
    http, server, room_name
):
    ada = await Wire.join(http, server, "scavenger", room_name)
    bo = await Wire.join(http, server, "scavenger", room_name)
    await ada.until(lambda state: bo.you in state["members"]["seats"])
    x, z = place(ada)
    heard, logged = len(ada.received), log_length(server, room_name)
    for stride in range(1, 21):
        await move(ada, x + stride, z)
    for wire in (ada, bo):
        await wire.until(lambda state: state["crowd"]["at"].get(ada.you) == [x + 20, z])
    updates = ada.received[heard:]
    assert len(updates) < 10
    assert {json.loads(update)["t"] for update in updates} == {"update"}
    assert bo.received[-1] == updates[-1]
    assert log_length(server, room_name) == logged > 0
    with pytest.raises(TimeoutError):
        await ada.socket.receive(0.3)


async def test_a_move_that_waits_for_the_tick_still_comes_before_the_next_command(http, server, room_name):
    ada = await Wire.join(http, server, "scavenger", room_name)
    for number in range(1, 6):
        await move(ada, "east", 0)
        await ada.socket.send_json({"t": "command", "id": number, "name": "Say", "args": {"text": "hi"}})
        assert [(await ada.expect("refused", "ack"))["t"] for _ in range(2)] == ["refused", "ack"]


async def test_the_last_move_before_a_socket_closes_counts(http, server, room_name):
    ada = await Wire.join(http, server, "scavenger", room_name)
    bo = await Wire.join(http, server, "scavenger", room_name)
    x, z = place(ada)
    await move(ada, x + 5, z)
    await ada.close()
    await bo.until(lambda state: not state["members"]["people"][ada.you]["online"])
    assert bo.state["footprints"]["at"][ada.you] == [x + 5, z]


async def test_a_crash_keeps_items_bags_wishes_and_the_clock(http, start_server):
    server = start_server("scavenger")
    ada = await Wire.join(http, server, "scavenger", "crash")
    start = place(ada)
    nearest = min(ada.state["ground"]["items"].values(), key=lambda lying: dist(lying["spot"], place(ada)))
    async with asyncio.timeout(30):
        while not ada.state["bag"]["items"]:
            await move(ada, *nearest["spot"])
            await asyncio.sleep(0.1)
            await ping(ada)
    before = (await ping(ada))["at"]
    server.kill()
    server.start()

    again = await Wire.join(http, server, "scavenger", "crash", token=ada.token)
    for name in ("ground", "bag", "wishes", "round", "footprints"):
        assert again.state[name] == ada.state[name]
    assert dist(again.state["crowd"]["at"][ada.you], place(ada)) <= dist(start, place(ada))
    assert json.loads(again.received[0])["at"] == pytest.approx(before, abs=5)
