"""A replay tells a stranger neither the room's chat nor, through a shared link, its name."""

import json

import pytest

from tests.hosting.test_rooms_command import rooms
from tests.support.server import Server
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sharing"), "tictactoe", "--log-entries-max", "10") as running:
        yield running


async def fetch(http, server, link, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with http.get(f"{server.url}/v1/replays/{link.removeprefix('replay/')}", headers=headers) as answer:
        return await answer.json()


async def play_twice(http, server, room):
    ada, bo = [await Wire.join(http, server, "tictactoe", room) for _ in range(2)]
    await ada.command("Say", {"text": "gossip before"})
    for players in ((ada, bo), (bo, ada)):
        for turn, cell in enumerate((0, 3, 1, 4, 2)):
            await players[turn % 2].command("Say", {"text": "gossip during"})
            await players[turn % 2].command("Say", {"text": "/gossip"})
            await players[turn % 2].command("Place", {"cell": cell})
        for player in players:
            await player.command("Start")
    return ada


async def test_a_shared_link_opens_one_game_with_no_chat_and_no_room(http, server, room_name):
    ada = await play_twice(http, server, room_name)
    link = (await fetch(http, server, f"tictactoe/{room_name}/game/1", ada.token))["link"]
    for token in (None, ada.token):
        text = json.dumps(await fetch(http, server, link, token))
        assert text.count('"Placed"') == 5
        assert "gossip" not in text and "Said" not in text and room_name not in text
    _, game, shared, *_ = link.split("/")
    others = [
        f"{shared}/game/2",
        f"{shared[:-1]}/game/1",
        f"{shared[:8]}1{shared[8:]}/game/1",
        "shared.é/game/1",
    ]
    for other in others:
        assert (await fetch(http, server, f"{game}/{other}"))["code"] == "unknown_replay"
    _, answer = await Wire.knock(http, server, f"/v1/rooms/{game}/{shared}")
    assert answer["code"] == "bad_room_name"


async def test_a_released_link_shows_chat_only_to_those_who_were_there(http, server, room_name):
    ada = await play_twice(http, server, room_name)
    latecomer = await Wire.join(http, server, "tictactoe", room_name)
    for token, lines in ((ada.token, True), (latecomer.token, False), (None, False)):
        text = json.dumps(await fetch(http, server, f"tictactoe/{room_name}/game/1", token))
        assert (text.count('"Placed"'), "gossip" in text) == (5, lines)


async def test_a_shared_link_ends_with_its_room(http, server, room_name):
    await play_twice(http, server, room_name)
    link = (await fetch(http, server, f"tictactoe/{room_name}/game/1"))["link"]
    await rooms(server, "delete", "tictactoe", room_name)
    assert (await fetch(http, server, link))["code"] == "unknown_replay"
