"""The wire contract, spoken to a real server by a client that knows nothing else."""

import asyncio
import json

import pytest

from tests.support.wire import Wire


@pytest.fixture
async def pair(http, server, room_name):
    x = await Wire.join(http, server, "tictactoe", room_name)
    o = await Wire.join(http, server, "tictactoe", room_name.upper())
    await x.until(lambda state: state["members"]["phase"] == "playing")
    return x, o


async def test_a_move_is_an_update_for_both_and_then_an_ack_for_its_sender(pair):
    x, o = pair
    assert await x.command("Place", {"cell": 4}) == {"t": "ack", "id": 1}
    update = json.loads(x.received[-2])
    assert update["actions"][0] == {"name": "Placed", "args": {"cell": 4, "mark": "x"}}
    assert [["board", "cells", 4], "x"] in update["patch"]
    assert await o.expect("update") == update
    assert x.state["board"] == o.state["board"]


async def test_a_ping_gives_the_rooms_clock(pair):
    x, _ = pair
    await x.socket.send_json({"t": "ping"})
    assert 0 < x.state["board"]["deadline"] - (await x.expect("pong"))["at"] <= 20


async def test_a_command_sent_twice_counts_once_and_a_late_one_is_refused(pair):
    x, o = pair
    await x.command("Place", {"cell": 4}, id=2)
    await o.command("Place", {"cell": 0})
    assert await x.command("Place", {"cell": 5}, id=2) == {"t": "ack", "id": 2}
    assert (await x.command("Place", {"cell": 5}, id=1))["code"] == "overtaken"
    assert x.state["board"]["cells"].count("x") == 1


async def test_a_refused_command_stays_refused_when_it_is_repeated(pair):
    x, o = pair
    assert (await o.command("Place", {"cell": 0}))["code"] == "not_your_turn"
    await x.command("Place", {"cell": 4})
    assert (await o.command("Place", {"cell": 0}, id=1))["code"] == "not_your_turn"


@pytest.mark.parametrize(
    ("args", "field"),
    [
        ({"cell": None}, "cell"),
        ({}, "cell"),
        ({"cell": 1, "mark": "o"}, "mark"),
        ({"cell": "4"}, "cell"),
        ([], "args"),
    ],
)
async def test_a_bad_argument_is_refused_by_name(pair, args, field):
    refusal = await pair[0].command("Place", args)
    assert (refusal["id"], refusal["code"]) == (1, "bad_arguments")
    assert field in refusal["message"]


@pytest.mark.parametrize(
    ("text", "command_id"),
    [
        ("not json", None),
        ("[]", None),
        ('{"t":"command","id":"1","name":"Place"}', None),
        ('{"t":"command","name":"Place","args":{"cell":4}}', None),
        ('{"t":"command","id":7}', 7),
        ('{"t":"dance","id":7}', 7),
        (r'{"t":"command","id":7,"name":"Place","args":{"id":3,"text":"\ud83d"}}', 7),
        (r'{"t":"command","name":"Place","args":{"id":3,"text":"\ude00"}, "id": 7}', 7),
        (r'{"t":"command","name":"Place","args":{"id":3,"text":"\ude00"}}', None),
        pytest.param(
            '{"t":"command","id":7,"name":"Place","args":' + "[" * 5000 + "]" * 5000 + "}", 7, id="deep"
        ),
        ('{"t":"hello","tab":"again"}', None),
    ],
)
async def test_an_unreadable_message_is_refused_and_the_connection_lives(pair, text, command_id):
    x, _ = pair
    await x.socket.send_str(text)
    refusal = await x.expect("refused")
    assert (refusal["id"], refusal["code"]) == (command_id, "bad_message")
    assert (await x.command("Place", {"cell": 4}, id=8))["t"] == "ack"


@pytest.mark.parametrize(
    ("path", "first", "code"),
    [
        ("/v1/rooms/chess/den", None, "unknown_game"),
        ("/v1/queue/chess", None, "unknown_game"),
        ("/v1/rooms/tictactoe/a", None, "bad_room_name"),
        ("/v1/rooms/tictactoe/caf%C3%A9", None, "bad_room_name"),
        ("/v1/rooms/tictactoe/den", {"t": "ping"}, "bad_message"),
        ("/v1/rooms/tictactoe/den", {"t": "hello", "tab": "a", "token": "made.up.token"}, "bad_token"),
    ],
)
async def test_a_bye_says_why_before_the_close(http, server, path, first, code):
    wire = await Wire.open(http, server, path)
    if first:
        await wire.socket.send_json(first)
    bye = await wire.receive()
    assert (bye["t"], bye["code"], bye["retry"]) == ("bye", code, False)
    assert await wire.receive() is None


async def test_fifty_clients_racing_for_two_seats_fill_two(http, server, room_name):
    wires = await asyncio.gather(*(Wire.join(http, server, "tictactoe", room_name) for _ in range(50)))
    answers = await asyncio.gather(*(wire.command("Sit") for wire in wires))
    assert sorted(answer["code"] for answer in answers) == ["already_seated"] * 2 + ["no_seat"] * 48
    assert len({tuple(wire.state["members"]["seats"]) for wire in wires}) == 1
    assert sum(member["owner"] for member in wires[0].state["members"]["people"].values()) == 1


async def test_a_player_is_online_until_their_last_tab_closes(http, server, room_name, pair):
    x, o = pair
    second_tab = await Wire.join(http, server, "tictactoe", room_name, token=x.token)
    assert second_tab.you == x.you
    await x.close()
    await second_tab.command("Place", {"cell": 4})
    await o.command("Place", {"cell": 0})
    assert not any("WentOffline" in text for text in o.received)
    await second_tab.close()
    await o.until(lambda state: not state["members"]["people"][x.you]["online"])


async def test_a_watcher_takes_no_seat_and_cannot_move(http, server, room_name):
    watcher = await Wire.join(http, server, "tictactoe", room_name, watch=True)
    assert watcher.state["members"]["seats"] == []
    assert (await watcher.command("Place", {"cell": 4}))["code"] == "not_seated"


async def test_only_listed_rooms_are_in_the_lobby(http, server):
    names = {}
    for listed in (True, False):
        response = await http.post(f"{server.url}/v1/rooms/tictactoe", json={"listed": listed, "name": "Ada"})
        made = await response.json()
        names[listed] = (
            made["room"],
            await Wire.join(http, server, "tictactoe", made["room"], token=made["token"]),
        )
    games = (await (await http.get(f"{server.url}/v1/games")).json())["games"]
    rooms = {room["name"]: room for game in games for room in game["rooms"]}
    assert [player["name"] for player in rooms[names[True][0]]["players"]] == ["Ada"]
    assert names[False][0] not in rooms and len(names[False][0]) >= 16


async def test_a_room_with_bad_settings_is_not_made(http, server):
    response = await http.post(f"{server.url}/v1/rooms/tictactoe", json={"settings": {"turn_seconds": 0}})
    assert response.status == 400
    assert "turn_seconds" in (await response.json())["message"]


async def test_whoever_makes_a_room_cannot_lift_the_hosts_chat_limit(http, server):
    wish = {"settings": {"chat_lines_per_minute": 100_000}}
    async with http.post(f"{server.url}/v1/rooms/tictactoe", json=wish) as response:
        assert response.status == 400
        assert (await response.json())["message"] == "Only the server's host can set chat_lines_per_minute."


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("nope", 404, "not_found"),
        ("rooms/tictactoe/den", 400, "bad_request"),
        ("rooms/x", 405, "method_not_allowed"),
    ],
)
async def test_an_error_of_http_itself_is_json_too(http, server, path, status, code):
    async with http.get(f"{server.url}/v1/{path}") as response:
        assert (response.status, (await response.json())["code"]) == (status, code)
