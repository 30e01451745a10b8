"""Queues, games over days and other devices on real servers, alike on SQLite and in a cluster."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from playhall import Leave, Refused, members
from playhall.client import Client, Disconnected
from playhall.core.members.membership import Profile
from playhall.games.tictactoe.rules import Place, board
from playhall.results import devices
from playhall.results.rows import under
from playhall.storage.results import MemoryResults
from tests.cluster.nodes import until
from tests.results.hosting import matched, win_tictactoe
from tests.results.test_over_days import THIN_ICE

RANKED = "tests.results.ranked"


async def people(stack, hall, names):
    """They take turns at the nodes."""
    return [await stack.enter_async_context(hall.client(name, node)) for node, name in enumerate(names)]


async def test_each_preset_has_its_queue_its_settings_and_its_ratings(host):
    hall = host(THIN_ICE)
    async with AsyncExitStack() as stack:
        ann, bob, cat, dan = await people(stack, hall, "ABCD")
        with pytest.raises(Disconnected, match="that have a queue are: Blitz, Over days"):
            await ann.queue("thin-ice", "Bullet")
        wishes = [(ann, "Over days"), (cat, "Blitz"), (bob, " over DAYS"), (dan, "Blitz")]
        rooms = await asyncio.gather(*(client.queue("thin-ice", preset) for client, preset in wishes))
        assert rooms[0] == rooms[2] != rooms[1] == rooms[3]

        tab = await ann.join("thin-ice", rooms[0])  # It starts without Bob.
        await tab.until(lambda: tab.state["members"]["phase"] == "playing")
        assert tab.state["settings"] == {"turn_seconds": 86_400}
        await tab.send(Leave())
        assert (await until(lambda: finished(hall, bob)))[0]["queue"] == "Over days"
        ratings = "/v1/games/thin-ice/leaderboards/rating"
        entries = (await hall.ask(f"{ratings}?queue=Over+days"))["entries"]
        assert [each["name"] for each in entries] == ["B", "A"]
        assert (await hall.ask(ratings))["entries"] == []


async def finished(hall, client):
    return (await hall.ask("/v1/me/rooms", client))["finished"]


async def test_queues_fill_a_table_and_match_by_the_ratings_that_their_games_gave(host):
    hall = host(RANKED)
    async with AsyncExitStack() as stack:
        ann, bob, cat, dan = everyone = await people(stack, hall, "ABCD")
        assert len(set(await asyncio.gather(*(each.queue("ranked", "Full table") for each in everyone)))) == 1
        for winner, loser in ((ann, bob), (dan, cat)):
            await (await matched("ranked", winner, loser))[1][1].send(Leave())
            await until(lambda winner=winner: finished(hall, winner))
        rooms = await asyncio.gather(*(each.queue("ranked") for each in everyone))
        assert rooms[0] == rooms[3] != rooms[1] == rooms[2]


async def test_a_game_is_played_to_its_end_by_two_who_are_never_online_together(host):
    hall = host("tictactoe", "--idle-room-seconds", "0")
    async with hall.client("Ann") as ann:
        room = await ann.create_room("tictactoe", settings={"leisurely": True})
    async with hall.client("Bob", 1) as bob:
        await bob.join("tictactoe", room)

    async def move(mover, other, cell):
        async def is_their_turn():
            listed = [(await hall.ask("/v1/me/rooms", each))["open"] for each in (mover, other)]
            return [game["your_turn"] for games in listed for game in games] == [True, False]

        await until(is_their_turn)
        async with Client(mover.url, token=mover.token) as client:
            tab = await client.join("tictactoe", room)
            await tab.until(lambda: sum(each.online for each in tab[members].people.values()) == 1)
            await tab.send(Place(cell))
            return tab[board].ending

    await move(ann, bob, 0)
    await move(bob, ann, 3)
    await hall.restart()
    await move(ann, bob, 1)
    await move(bob, ann, 4)
    assert await move(ann, bob, 2) == "line"
    (lost,) = await until(lambda: finished(hall, bob))
    assert (lost["place"], lost["rating"]) == (2, None)
    assert (await hall.ask("/v1/me/rooms", bob))["open"] == []


async def test_a_link_takes_a_guest_to_another_device_once(host, http):
    hall = host("tictactoe", "--set", "tictactoe.turn_seconds=3600")

    async def post(node, path, body, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with http.post(hall.servers[node].url + path, json=body, headers=headers) as response:
            return response.status, await response.json()

    async with hall.client("Ann") as ann, hall.client("Bob", 1) as bob:
        await win_tictactoe(*(await matched("tictactoe", ann, bob))[1])
    await until(lambda: finished(hall, ann))
    assert (await post(0, "/v1/me/devices", {}))[0] == 401
    _, made = await post(0, "/v1/me/devices", {"name": "Ann"}, ann.token)
    assert made["link"] == f"{hall.servers[0].url}/carry-on#code={made['code']}"
    typed = {"code": f" {made['code'].upper()}\n"}
    answers = await asyncio.gather(*(post(-(node % 2), "/v1/carry-on", typed) for node in range(4)))
    assert sorted(status for status, _ in answers) == [200, 400, 400, 400]
    (guest,) = (answer for status, answer in answers if status == 200)
    assert guest["name"] == "Ann"
    for client in (ann, Client("", token=guest["token"])):
        assert (await hall.ask("/v1/me/record/tictactoe", client))["wins"] == 1


async def test_a_code_expires_and_is_cleared_away():
    store = MemoryResults()
    code = await devices.make_code(store, Profile("ann"), 1000)
    for wrong, unix in ((code, 1600), (code.replace("640-", "999-"), 1001), ("", 1001)):
        with pytest.raises(Refused, match="has been used, or is too old"):
            await devices.use_code(store, wrong, unix)
    fresh = await devices.make_code(store, Profile("bob"), 1601)
    ((row, stored),) = await store.scan(*under("device"), 10)
    assert fresh.partition("-")[2] not in row + stored.decode()
    assert (await devices.use_code(store, fresh, 2200)).player == "bob"
