"""The daily puzzle of Rickety Robots is one puzzle, one clock and one board on all nodes."""

import time

from playhall.client import Client
from playhall.games.robots.daily import OpenDaily, SubmitDaily, daily
from tests.cluster.nodes import until
from tests.robots.playing import shortest

DAY = 86_400


async def open_daily(client):
    room = await client.join("robots", await client.create_room("robots", settings={"daily": True}))
    await room.until(lambda: room[daily].ready)
    await room.send(OpenDaily(room[daily].day))
    await room.until(lambda: room[daily].puzzle)
    return room


async def test_every_node_has_the_same_puzzle_clock_and_board(cluster, http):
    async def midnight_is_not_near():
        return time.time() % DAY < DAY - 50

    await until(midnight_is_not_near)
    first, second, third = (node.url for node in cluster.nodes)
    async with Client(first, name="Ada") as ada, Client(second, name="Bob") as bob:
        seen, by_bob = (await open_daily(ada))[daily], (await open_daily(bob))[daily]
    async with Client(third, token=ada.token, name="Ada") as ada:
        room = await open_daily(ada)
        assert seen.puzzle == by_bob.puzzle == room[daily].puzzle
        assert seen.days == room[daily].days != by_bob.days
        moves = shortest(seen.puzzle)
        await room.send(SubmitDaily(seen.day, moves))
        await room.until(lambda: room[daily].streak == 1)
    board = await (await http.get(f"{second}/v1/games/robots/leaderboards/daily?day={seen.day}")).json()
    assert [(entry["name"], entry["value"][0]) for entry in board["entries"]] == [("Ada", len(moves))]
