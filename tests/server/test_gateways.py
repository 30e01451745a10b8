import asyncio
import signal
from pathlib import Path
from random import Random

import pytest

from playhall import DeclarationError, Game
from playhall.hall.identity import Identity
from playhall.server.http.addresses import group
from playhall.settings import Settings
from tests.support.wire import PATIENCE_SECONDS, Wire


async def test_a_game_serves_a_protocol_of_its_own_and_its_faults_cost_one_connection(http, start_server):
    limits = ("--hello-seconds", 2, "--connections-per-address-max", 2, "--proxy", "127.0.0.1")
    forwarded = {"X-Forwarded-For": "192.0.2.7"}
    server = start_server(Path(__file__).with_name("tally.py"), *limits)
    native = await Wire.join(http, server, "tally", "den")
    silent = await http.ws_connect(f"{server.url}/ws/silent/den", headers=forwarded)
    foreign = await http.ws_connect(f"{server.url}/ws/tally/den", headers=forwarded)
    one_too_many = await http.ws_connect(f"{server.url}/ws/tally/den", headers=forwarded)
    assert [frame.json()["t"] async for frame in one_too_many] == ["bye"]
    await foreign.send_str("four")
    assert await foreign.receive_json(timeout=PATIENCE_SECONDS) == {"total": 4, "heard": ["Added(amount=4)"]}

    await foreign.send_str("peek")
    assert [frame async for frame in foreign] == []
    await native.until(lambda state: state["tally"]["total"] == 4 and len(state["members"]["people"]) == 1)
    assert "The translator of tally failed" in server.output and "KeyError: 'secret'" in server.output
    assert [frame.json() async for frame in silent] == ["no_hello"]


async def test_frames_that_piled_up_behind_a_stall_are_not_dropped(http, start_server):
    server = start_server(Path(__file__).with_name("tally.py"), "--commands-per-second", 5)
    native = await Wire.join(http, server, "tally", "den")
    async with http.ws_connect(f"{server.url}/ws/tally/den") as foreign:
        await foreign.send_str("x")
        await native.until(lambda state: state["tally"]["total"] == 1)
        server.process.send_signal(signal.SIGSTOP)
        try:
            for _ in range(15):  # Within the rate, and more than its burst.
                await foreign.send_str("x")
                await asyncio.sleep(0.2)
        finally:
            server.process.send_signal(signal.SIGCONT)
        await native.until(lambda state: state["tally"]["total"] == 16)


def test_an_origin_stands_for_one_household_in_one_room():
    identity = Identity(b"k" * 32, Random(0), Settings())

    def origin(address, room="den"):
        return identity.identify(identity.passing_guest(group(address), room)).profile.origin

    assert origin("192.0.2.1") == origin("::ffff:192.0.2.1") != origin("192.0.2.2")
    assert origin("2001:db8::1") == origin("2001:db8::ffff:2") != origin("2001:db8:0:1::1")
    assert origin("192.0.2.1") != origin("192.0.2.1", "other")


def test_a_translator_keeps_to_its_own_paths():
    game = Game("paths", seats=1)
    for path in ("/v1/rooms/paths/{room}", "/ws/paths", "/ws/{game}/{room}"):
        with pytest.raises(DeclarationError, match="begin with"):
            game.translator(path)
    with pytest.raises(DeclarationError, match="subclass"):
        game.translator("/ws/{room}")(object)
