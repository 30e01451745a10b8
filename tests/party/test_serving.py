"""Displays and short codes over sockets: on one server with SQLite, and across two nodes of a cluster."""

import asyncio
from contextlib import ExitStack

import pytest

from playhall.server.http import codes
from playhall.server.http.qr import qr_picture
from tests.party import charades
from tests.support.application import application
from tests.support.server import Server
from tests.support.services import Redis
from tests.support.wire import Wire

ARGUMENTS = ("tests.party.charades", "tictactoe", "--displays-max", "2", "--proxy", "127.0.0.1")


@pytest.fixture(scope="module", params=["sqlite", "cluster"])
def servers(request, tmp_path_factory):
    """The phones' server, and the display's."""
    with ExitStack() as stack:

        def start(*flags):
            return stack.enter_context(Server(tmp_path_factory.mktemp("party"), *ARGUMENTS, *flags))

        if request.param == "sqlite":
            started = [start()] * 2
        else:
            database = asyncio.run(request.getfixturevalue("postgres").new_database())
            flags = ("--database", database, "--bus", stack.enter_context(Redis()).url)
            started = [start(*flags), start(*flags)]
        yield started
        assert not any("Traceback" in server.output for server in started)


async def new_room(http, server):
    answer = await http.post(f"{server.url}/v1/rooms/charades", json={"display": True, "casual": True})
    return (await answer.json())["room"]


async def code_of(http, server, room, game="charades", **query):
    answer = await http.post(f"{server.url}/v1/rooms/{game}/{room}/code", params=query)
    return answer.status, await answer.json()


async def look_up(http, server, code, address="192.0.2.1"):
    headers = {"X-Forwarded-For": address}
    answer = await http.get(f"{server.url}/v1/codes", params={"code": code}, headers=headers)
    return answer.status, await answer.json()


async def test_a_display_follows_a_game_unseen_and_gets_no_secret(http, servers):
    phones, screen = servers
    room = await new_room(http, phones)
    ann = await Wire.join(http, phones, "charades", room)
    display = await Wire.join(http, screen, "charades", room, display=True)
    bob = await Wire.join(http, phones, "charades", room)
    assert (await display.command("Say", {"text": "hello"}))["code"] == "not_seated"
    assert (await bob.command("PlayhallStartNow"))["code"] == "not_owner"
    assert (await ann.command("PlayhallStartNow"))["t"] == "ack"
    word = ann.state["card"]["word"]
    await display.until(lambda state: state["clue"]["text"] == "_" * len(word))
    late = await Wire.join(http, screen, "charades", room, display=True, token=ann.token)
    assert (await bob.command("Say", {"text": word}))["t"] == "ack"
    for each in (display, late):
        await each.until(lambda state: state["clue"]["text"] == "")
        assert each.state["place"]["on_display"]
        assert set(each.state["members"]["people"]) == {ann.you, bob.you}
        assert f'"{word}"' not in "".join(each.received)


async def test_displays_are_limited_and_one_that_comes_back_takes_its_own_place(http, servers):
    screen, room = servers[1], await new_room(http, servers[0])
    first, second = [await Wire.join(http, screen, "charades", room, display=True) for _ in range(2)]
    _, answer = await Wire.knock(http, screen, f"/v1/rooms/charades/{room}", display=True)
    assert answer["code"] == "too_many_displays"
    await Wire.join(http, screen, "charades", room, display=True, tab=first.tab, token=first.token)
    await first.expect("bye")
    ann = await Wire.join(http, servers[0], "charades", room)
    await second.until(lambda state: ann.you in state["members"]["people"])


async def test_a_kicked_player_cannot_stay_as_a_display(http, servers):
    phones, screen = servers
    room = await new_room(http, phones)
    ann, bob = [await Wire.join(http, phones, "charades", room, name=name) for name in ("Ann", "Bob")]
    display = await Wire.join(http, screen, "charades", room, display=True, token=bob.token)
    await ann.command("Say", {"text": "/set kick @Bob"})
    assert (await display.expect("bye"))["code"] == "kicked"
    _, answer = await Wire.knock(http, screen, f"/v1/rooms/charades/{room}", display=True, token=bob.token)
    assert answer["code"] == "kicked"


async def test_other_games_have_no_display_and_no_code(http, servers, room_name):
    _, answer = await Wire.knock(http, servers[0], f"/v1/rooms/tictactoe/{room_name}", display=True)
    assert answer["code"] == "not_a_party"
    assert (await code_of(http, servers[0], room_name, "tictactoe"))[1]["code"] == "not_a_party"


async def test_pages_that_ask_at_once_get_one_code_which_leads_to_the_room(http, servers):
    room = await new_room(http, servers[0])
    answers = await asyncio.gather(*(code_of(http, server, room) for server in servers * 4))
    (code,) = {answer["code"] for _, answer in answers}
    for server in servers:
        assert await look_up(http, server, code.lower()) == (200, {"game": "charades", "room": room})
    assert (await code_of(http, servers[0], "never-made"))[0] == 404


async def test_guessing_ends_in_a_429(http, servers):
    statuses = []
    while 429 not in statuses and len(statuses) < 200:
        statuses.append((await look_up(http, servers[0], "BBBBBB", "192.0.2.9"))[0])
    assert (statuses[:20], statuses[-1]) == ([404] * 20, 429)


async def test_the_qr_code_is_only_for_an_address_and_localhost_is_not_offered_to_phones(http, servers):
    server, room = servers[0], await new_room(http, servers[0])
    _, answer = await code_of(http, server, room, base="https://example.com/games/")
    assert (answer["lobby"], answer["qr"][:18]) == ("https://example.com/games/", "data:image/svg+xml")
    assert (await code_of(http, server, room, base=f"{server.url}/"))[1]["lobby"] is None
    for base in ("javascript:alert(1)//", "https://example.com", f"https://{'a' * 250}/", "http://[::::]/"):
        assert (await code_of(http, server, room, base=base))[0] == 400, base


async def test_a_display_on_the_servers_own_machine_shows_its_address_on_the_network(monkeypatch):
    monkeypatch.setattr(codes, "addresses_of", lambda host: ["192.0.2.20"])
    async with application([charades.game], host="0.0.0.0") as site:  # It listens on loopback all the same.
        room = (await (await site.post("/v1/rooms/charades", json={"display": True})).json())["room"]
        path, query = f"/v1/rooms/charades/{room}/code", {"base": "http://localhost:8000/"}
        shown = await (await site.post(path, params=query, headers={"Host": "localhost:8000"})).json()
        assert shown["lobby"] == "http://192.0.2.20:8000/"
        assert shown["qr"] == qr_picture(f"http://192.0.2.20:8000/play/charades/{room}")
        proxied = await (await site.post(path, params=query, headers={"Host": "example.com"})).json()
        assert proxied["lobby"] is None
