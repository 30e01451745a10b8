"""Each limit lets real use through, and ends in a clear refusal."""

import asyncio
import contextlib
import dataclasses
import json
import re
import socket
from pathlib import Path
from random import Random

import aiohttp
import msgspec
import pytest

from playhall.protocol.nesting import check_nesting
from playhall.settings import Settings
from playhall.social.lines import ChatSettings
from tests.support import ledger
from tests.support.server import Server
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("usual"), ledger.__file__, "tictactoe", "--proxy=127.0.0.1"
    ) as server:
        yield server


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    flags = """--proxy=127.0.0.1 --connections-per-address-max=3 --connects-per-address-per-minute=8
        --rooms-per-address-per-minute=2 --members-max=5 --commands-per-second=5 --hello-seconds=1"""
    with Server(tmp_path_factory.mktemp("strict"), ledger.__file__, "tictactoe", *flags.split()) as server:
        yield server


def write(number, line="x"):
    return json.dumps({"t": "command", "id": number, "name": "Write", "args": {"line": line}})


async def answers_to(wire, messages):
    for message in messages:
        await wire.socket.send_str(message)
    return [(await wire.expect("ack", "refused")).get("code", "ack") for _ in messages]


async def outcome(http, server, path, address=None):
    wire, answer = await Wire.knock(http, server, path, address=address)
    await wire.close()
    return answer.get("code", answer["t"])


async def test_a_school_of_200_plays_from_one_address(http, usual, room_name):
    async def pupil(number):
        room = f"/v1/rooms/ledger/{room_name}-{number}"
        wire, welcome = await Wire.knock(http, usual, room, address="192.0.2.200")
        return welcome["t"], (await wire.command("Write", {"line": "here"}))["t"], wire

    results = await asyncio.gather(*map(pupil, range(200)))
    assert {result[:2] for result in results} == {("welcome", "ack")}


async def test_a_walking_player_can_resend_64_commands_at_once(http, usual, room_name):
    wire = await Wire.join(http, usual, "ledger", room_name)
    for step in range(15):
        await wire.socket.send_json({"t": "command", "name": "Point", "args": {"at": step}})
    assert await answers_to(wire, [write(number) for number in range(1, 65)]) == ["ack"] * 64


async def test_commands_past_the_rate_are_refused_but_never_one_that_was_applied(http, strict, room_name):
    wire = await Wire.join(http, strict, "ledger", room_name)
    assert await answers_to(wire, [write(number) for number in range(1, 11)]) == ["ack"] * 10
    assert "too_fast" in await answers_to(wire, [write(number) for number in range(11, 61)])
    assert await answers_to(wire, [write(number) for number in range(1, 11)]) == ["ack"] * 10


@pytest.mark.parametrize("kind", [aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.PING, aiohttp.WSMsgType.PONG])
async def test_a_flood_is_closed_and_the_room_plays_on(http, usual, room_name, kind):
    player, flooder = [await Wire.join(http, usual, "ledger", room_name) for _ in range(2)]
    for _ in range(2000):
        await flooder.socket.send_frame(b'{"t":"ping"}', kind)
    assert (await player.command("Write", {"line": "still here"}))["t"] == "ack"
    farewell = await flooder.expect("bye")
    assert (farewell["code"], farewell["retry"], await flooder.receive()) == ("too_fast", True, None)


async def test_a_client_that_never_reads_is_closed(http, start_server):
    server = start_server(ledger.__file__, "--commands-per-second=100000", "--outbox-bytes-max=100000")

    def with_small_buffer(address):
        made = socket.socket(*address[:3])
        made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        return made

    player = await Wire.join(http, server, "ledger", "den")
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=with_small_buffer)
    ) as slow:
        deaf = await Wire.join(slow, server, "ledger", "den")
        await player.until(lambda state: deaf.you in state["members"]["people"])
        for first in range(1, 50_000, 50):
            batch = [write(number, f"{number:1000}") for number in range(first, first + 50)]
            assert await answers_to(player, batch) == ["ack"] * 50
            if not player.state["members"]["people"][deaf.you]["online"]:
                break
        assert not player.state["members"]["people"][deaf.you]["online"]


async def test_a_message_may_have_16_kib_and_no_more(http, usual, room_name):
    wire = await Wire.join(http, usual, "ledger", room_name)
    assert await answers_to(wire, [write(1).ljust(16384)]) == ["ack"]
    await wire.socket.send_str(write(2).ljust(16385))
    assert (await wire.receive(), wire.socket.close_code) == (None, 1009)
    async with http.post(f"{usual.url}/v1/rooms/ledger", data=b" " * 20_000) as response:
        assert (response.status, (await response.json())["code"]) == (413, "too_large")


async def test_deep_nesting_is_refused_but_brackets_in_text_are_not(http, usual, room_name):
    wire = await Wire.join(http, usual, "ledger", room_name)
    assert (await wire.command("Write", {"line": '\\"' + "[{" * 400}))["t"] == "ack"
    deep = json.loads("[" * 40 + "]" * 40)
    refusal = await wire.command("Write", {"line": "x", "more": deep})
    assert (refusal["id"], refusal["code"]) == (2, "bad_message") and "32 levels" in refusal["message"]
    async with http.post(f"{usual.url}/v1/rooms/ledger", json={"settings": {"a": deep}}) as response:
        assert "32 levels" in (await response.json())["message"]


def test_nesting_is_measured_as_a_json_parser_sees_it():
    random = Random(0)

    def nest(depth):
        text = "".join(random.choices('[]{}"\\é', k=random.randrange(6)))
        return text if depth == 0 else random.choice(([text, nest(depth - 1), []], {text: nest(depth - 1)}))

    def depth_of(value):
        inside = value.values() if isinstance(value, dict) else value
        return 0 if isinstance(value, str) else 1 + max(map(depth_of, inside), default=0)

    for _ in range(300):
        value = nest(random.randint(1, 5))
        check_nesting(json.dumps(value), depth_of(value))
        with pytest.raises(msgspec.DecodeError):
            check_nesting(json.dumps(value).encode(), depth_of(value) - 1)


async def test_a_connection_that_says_no_hello_is_closed(http, strict):
    wire = await Wire.open(http, strict, "/v1/queue/tictactoe")
    assert (await wire.expect("bye"))["code"] == "no_hello"


async def test_the_heartbeat_finds_a_sleeping_phone_which_then_resumes(http, start_server):
    server = start_server(ledger.__file__, "--heartbeat-seconds=0.5")
    phone, awake = [await Wire.join(http, server, "ledger", "den") for _ in range(2)]
    # The client answers pings only while it is being read.
    await awake.until(lambda state: not state["members"]["people"][phone.you]["online"])
    woken = await Wire.join(http, server, "ledger", "den", token=phone.token)
    assert woken.state["members"]["seats"] == [phone.you, awake.you]
    assert (await awake.command("Write", {"line": "silent, but alive"}))["t"] == "ack"
    with contextlib.suppress(ConnectionError):  # Its late pong may meet a closed socket.
        assert (await phone.expect("bye"))["code"] == "no_heartbeat"


async def test_connections_are_limited_by_network_but_not_on_loopback(http, strict, room_name):
    path = f"/v1/rooms/ledger/{room_name}"
    local = [await Wire.join(http, strict, "ledger", f"{room_name}-{number}") for number in range(10)]
    household = [await Wire.knock(http, strict, path, address=f"2001:db8:0:1::{last}") for last in "abc"]
    assert await outcome(http, strict, path, "2001:db8:0:1::d") == "too_many_connections"
    assert await outcome(http, strict, path, "2001:db8:0:2::d") == "welcome"
    leaver, stayer = household[0][0], household[1][0]
    await leaver.close()
    await stayer.until(lambda state: not state["members"]["people"][leaver.you]["online"])
    assert await outcome(http, strict, path, "2001:db8:0:1::d") == "welcome"
    assert (await local[-1].command("Write", {"line": "x"}))["t"] == "ack"


async def test_reconnecting_in_a_loop_is_refused(http, strict):
    outcomes = [await outcome(http, strict, "/v1/queue/nothing", "192.0.2.3") for _ in range(12)]
    assert (outcomes[:8], outcomes[-1]) == (["unknown_game"] * 8, "too_many_connections")


async def test_new_rooms_are_limited_by_address_however_they_are_made(http, strict, room_name):
    address, path = "192.0.2.4", f"/v1/rooms/ledger/{room_name}"
    outcomes = [await outcome(http, strict, f"{path}-{letter}", address) for letter in "abca"]
    assert outcomes == ["welcome", "welcome", "too_many_rooms", "welcome"]
    assert await outcome(http, strict, "/v1/queue/tictactoe", address) == "too_many_rooms"
    async with http.post(f"{strict.url}/v1/rooms/ledger", headers={"X-Forwarded-For": address}) as response:
        assert (response.status, (await response.json())["code"]) == (429, "too_many_rooms")
    assert await outcome(http, strict, f"{path}-c", "192.0.2.5") == "welcome"


async def test_a_full_room_turns_newcomers_away_and_takes_its_members_back(http, strict, room_name):
    members = [await Wire.join(http, strict, "ledger", room_name) for _ in range(5)]
    assert await outcome(http, strict, f"/v1/rooms/ledger/{room_name}") == "room_full"
    await Wire.join(http, strict, "ledger", room_name, token=members[0].token)


@pytest.mark.parametrize("flag", ["--rooms-max=2", "--loaded-rooms-max=2"])
async def test_a_full_server_makes_no_more_rooms(http, start_server, flag):
    server = start_server(ledger.__file__, flag)
    outcomes = [await outcome(http, server, f"/v1/rooms/ledger/room-{letter}") for letter in "abca"]
    assert outcomes == ["welcome", "welcome", "server_full", "welcome"]


def test_the_table_in_the_docs_matches_the_settings():
    text = (Path(__file__).parents[2] / "docs/hosts/limits.md").read_text()
    rows = re.findall(r"^\| `(?:--set GAME\.|--)([\w-]+)[^`]*` \| ([\d,.]+) \|", text, re.MULTILINE)
    fields = (
        field for field in dataclasses.fields(Settings) if field.metadata["rich_help_panel"] == "Limits"
    )
    expected = {field.name.replace("_", "-"): getattr(Settings(), field.name) for field in fields}
    expected["chat_lines_per_minute"] = ChatSettings().chat_lines_per_minute
    assert {name: float(value.replace(",", "")) for name, value in rows} == expected
