"""All that works on one server works whichever nodes the players and the host happen to reach."""

import asyncio
import json
from collections import Counter

import msgspec
from redis.asyncio import Redis

from playhall.cluster.envelopes import Down, unpack
from tests.cluster.nodes import INSPECTOR_TOKEN, until
from tests.robots.classic.client import Classic
from tests.server.test_queue import line_up
from tests.support.services import sql
from tests.support.wire import Wire


async def test_two_hundred_players_on_three_nodes_make_one_hundred_games(cluster, http):
    async def get_room(number):
        wire = await line_up(http, cluster.nodes[number % 3])
        return wire.token, (await wire.expect("matched"))["room"]

    count = "SELECT count(*) FROM rooms WHERE game = 'tictactoe'"
    ((before,),) = await sql(cluster.database, count)
    matches = await asyncio.gather(*map(get_room, range(200)))
    assert list(Counter(room for _, room in matches).values()) == [2] * 100
    assert await sql(cluster.database, count) == [(before + 100,)]
    for number, (token, room) in enumerate(matches[:12]):
        player = await Wire.join(http, cluster.nodes[(number + 1) % 3], "tictactoe", room, token=token)
        assert player.you in player.state["members"]["seats"]


async def test_a_player_has_one_place_and_gives_it_up_by_leaving(cluster, http):
    one, two, three = cluster.nodes
    await (await line_up(http, three)).close()

    async def nobody_waits():
        return not await sql(cluster.database, "SELECT FROM queue")

    await until(nobody_waits)
    first_tab = await line_up(http, one)
    second_tab = await line_up(http, two, token=first_tab.token)
    assert (first_tab.position, second_tab.position) == (1, 1)
    assert (await first_tab.expect("bye", "matched"))["code"] == "replaced"
    rival = await line_up(http, three)
    assert await second_tab.expect("matched") == await rival.expect("matched")


async def test_each_lobby_lists_the_rooms_of_all_nodes(cluster, http):
    made = await (await http.post(f"{cluster.nodes[0].url}/v1/rooms/ledger", json={"listed": True})).json()
    player = await Wire.join(http, cluster.nodes[1], "ledger", made["room"], token=made["token"], name="Ada")

    async def listed():
        games = (await (await http.get(f"{cluster.nodes[2].url}/v1/games")).json())["games"]
        return [room for game in games for room in game["rooms"] if room["name"] == made["room"]]

    async def unlisted():
        return not await listed()

    assert [each["name"] for each in (await until(listed))[0]["players"]] == ["Ada"]
    await player.close()
    await until(unlisted)


async def test_a_common_update_crosses_the_bus_once_for_each_node(cluster, http, room_name):
    writer = await Wire.join(http, cluster.nodes[0], "ledger", room_name)
    readers = [
        await Wire.join(http, cluster.nodes[1 + number % 2], "ledger", room_name) for number in range(8)
    ]
    async with Redis.from_url(cluster.redis.url) as redis, redis.pubsub() as tap:
        await tap.psubscribe("playhall:*")
        await tap.get_message(timeout=30)
        await writer.command("Write", {"line": "for all to read"})
        await writer.socket.send_json({"t": "command", "name": "Point", "args": {"at": 77}})
        for reader in readers:
            await reader.until(lambda state: state["pointer"]["at"] == 77)
            assert (reader.state["book"]["recent"], reader.state["purse"]["count"]) == (
                ["for all to read"],
                0,
            )
        await redis.publish("playhall:end", b"")
        texts = []
        async for message in tap.listen():
            if not message["data"]:
                break
            if isinstance(envelope := unpack(message["data"]), Down):
                texts += envelope.texts
    assert sum(b"for all to read" in text for text in texts) == 2
    assert sum(b'["pointer","at"],77' in text for text in texts) == 2


async def test_a_gap_brings_a_fresh_welcome_on_the_same_socket(cluster, http, room_name):
    await Wire.join(http, cluster.nodes[0], "ledger", room_name)
    relayed = await Wire.join(http, cluster.nodes[1], "ledger", room_name)
    async with Redis.from_url(cluster.redis.url) as redis, redis.pubsub() as tap:
        await tap.psubscribe("playhall:*")
        await tap.get_message(timeout=30)
        await relayed.command("Write", {"line": room_name})
        async for message in tap.listen():
            envelope = unpack(message["data"])
            if isinstance(envelope, Down) and any(room_name.encode() in text for text in envelope.texts):
                break
        # As the relaying node sees it, the envelopes between these two were lost.
        later = Down(envelope.tunnel, envelope.seq + 1000, [], [], [])
        await redis.publish(message["channel"], msgspec.msgpack.encode(later))
    you = relayed.you
    assert (await relayed.expect("welcome"))["you"] == you
    assert await relayed.command("Write", {"line": room_name}, id=1) == {"t": "ack", "id": 1}
    assert relayed.state["purse"]["count"] == 1


async def test_a_relayed_player_gets_pongs_refusals_and_the_rooms_bye(cluster, http, room_name):
    local = await Wire.join(http, cluster.nodes[0], "ledger", room_name)
    relayed = await Wire.join(http, cluster.nodes[1], "ledger", room_name, name="Bo", watch=True)
    assert relayed.state["members"]["people"][relayed.you]["name"] == "Bo"
    await relayed.socket.send_json({"t": "ping"})
    assert 0 <= (await relayed.expect("pong"))["at"] - json.loads(relayed.received[0])["at"] < 30
    assert (await relayed.command("Write", {"line": "hello"}))["code"] == "not_seated"
    assert (await relayed.command("Leave"))["t"] == "ack"
    assert (await relayed.expect("bye"))["code"] == "left"
    assert await relayed.receive() is None
    await local.until(
        lambda state: list(state["members"]["people"]) == [local.you] and len(local.received) > 2
    )


async def test_a_classic_client_plays_through_the_relay(cluster, http, room_name):
    ada = await Wire.join(http, cluster.nodes[0], "robots", room_name, name="Ada")
    await ada.until(lambda state: state["round"]["open"])
    classic = await Classic.join(http, cluster.nodes[1], room_name, "A")
    assert classic.users.keys() == {"Ada", classic.name}
    await classic.socket.close()
    await ada.until(lambda state: state["chat_log"]["lines"][-1]["text"] == f"{classic.name} left.")


async def test_replays_and_the_inspector_work_from_any_node(cluster, http, room_name):
    host, other, third = cluster.nodes
    players = [await Wire.join(http, node, "tictactoe", room_name) for node in (host, other)]
    await players[0].until(lambda state: state["members"]["phase"] == "playing")
    for turn, cell in enumerate((0, 3, 1, 4, 2)):
        assert (await players[turn % 2].command("Place", {"cell": cell}))["t"] == "ack"
    assert (await players[1].command("Place", {"cell": 8}))["code"] == "finished"

    async def fetch(method, path, token):
        response = await http.request(method, third.url + path, headers={"Authorization": f"Bearer {token}"})
        assert response.ok, await response.text()
        return await response.text()

    assert (await fetch("GET", f"/v1/replays/tictactoe/{room_name}/game/1", players[1].token)).count(
        "Placed"
    ) == 5
    inspect = f"/v1/inspect/tictactoe/{room_name}"
    assert "The game is over" in await fetch("GET", f"{inspect}/timeline", INSPECTOR_TOKEN)  # In no log.
    fork = json.loads(await fetch("POST", f"{inspect}/fork", INSPECTOR_TOKEN))["room"]
    forked = await Wire.join(http, other, "tictactoe", fork, token=players[0].token)
    assert forked.state["board"] == players[1].state["board"]


async def test_the_hosts_commands_reach_the_node_that_has_the_room(cluster, http, room_name):
    def run(*arguments, status=0):
        return asyncio.to_thread(cluster.nodes[0].run, *arguments, *cluster.flags, status=status)

    ada, bo, cy = [
        await Wire.join(http, node, "ledger", room_name, name=f"{name}{room_name[-6:]}")
        for node, name in zip(cluster.nodes, ("Ada", "Bo", "Cy"), strict=True)
    ]
    rows = json.loads(await run("rooms", "list", "ledger", "--json"))
    assert [(row["state"], row["online"]) for row in rows if row["room"] == room_name] == [("playing", 3)]
    await asyncio.gather(
        run("rooms", "kick", "ledger", room_name, bo.you), run("rooms", "ban", f"cy{room_name[-6:]}")
    )
    assert [(await each.expect("bye"))["code"] for each in (bo, cy)] == ["kicked", "banned"]
    again = await Wire.open(http, cluster.nodes[1], "/v1/rooms/ledger/elsewhere")
    await again.hello(token=cy.token)
    assert (await again.expect("bye", "welcome"))["code"] == "banned"
    export = ("export", "tests.support.ledger", room_name, "--database", cluster.database)
    assert "Kicked" in await asyncio.to_thread(cluster.nodes[0].run, *export)
    await run("rooms", "delete", "ledger", room_name)
    assert (await ada.expect("bye"))["code"] == "room_deleted"
    assert await cluster.entries(room_name) == []
