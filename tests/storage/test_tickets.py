"""What every ticket store promises, to two nodes that share it."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from playhall.storage.interface import StorageError
from playhall.storage.postgres.storage import PostgresStorage
from playhall.storage.postgres.tickets import PostgresTickets
from playhall.storage.tickets import Lines, MemoryTickets, NewTicket


@pytest.fixture
async def nodes(postgres):
    url = await postgres.new_database()
    async with AsyncExitStack() as opened:
        nodes = [await PostgresStorage.connect(url) for _ in range(2)]
        for node in nodes:
            opened.push_async_callback(node.close)
        yield nodes


@pytest.fixture(params=["memory", "postgres"])
def stores(request, nodes):
    if request.param == "postgres":
        return [PostgresTickets(node.shared, node.leases) for node in nodes]
    lines = Lines()
    return [MemoryTickets(lambda: 0.0, node, lines) for node in range(2)]


async def line_up(store, *players, queue="q"):
    new = [NewTicket(number, name, name.encode(), b"{}") for number, name in enumerate(players)]
    await store.report(queue, new, range(len(players)))
    return [ticket.place for ticket in await store.read(queue)]


async def standing(store):
    return [(each.profile.decode(), each.number, each.claimed, each.room) for each in await store.read("q")]


async def test_a_second_tab_takes_over_the_place_and_a_node_drops_only_its_own(stores):
    one, two = stores
    await line_up(one, "elsewhere", queue="other")
    places = await line_up(one, "ada", "bo", "cy")
    assert await line_up(two, "bo") == places
    await one.report("q", [NewTicket(7, "ada", b"ada", b"[]")], [7])
    assert await standing(one) == [("ada", 7, False, None), ("bo", None, False, None)]
    assert [(each.place, each.terms) for each in await two.read("q")] == [
        (places[0], b"[]"),
        (places[1], b"{}"),
    ]
    assert len(await one.read("other")) == 1


async def test_a_group_is_claimed_whole_and_by_one_node(stores):
    one, two = stores
    a, b, c, d, e = await line_up(one, *"abcde")
    assert await one.claim("q", [[a, b]]) == [0]
    assert await two.claim("q", [[b, c], [d, e]]) == [1]
    await one.settle("q", {})
    assert [claimed for _, _, claimed, _ in await standing(one)] == [False, False, False, True, True]


async def test_nodes_that_claim_at_once_share_no_ticket(stores):
    places = await line_up(stores[0], *map(str, range(40)))
    pairs = [places[start : start + 2] for start in range(0, 40, 2)]
    for _ in range(10):
        first, second = await asyncio.gather(*(store.claim("q", pairs) for store in stores))
        assert sorted(first + second) == list(range(20))
        await asyncio.gather(*(store.settle("q", {}) for store in stores))


async def test_a_room_goes_once_to_a_whole_group_and_never_to_what_is_left_of_one(stores):
    one, two = stores
    await line_up(one, "a", "b", "c")
    a, b, c, d = await line_up(two, "d")
    await two.claim("q", [[a, b], [c, d]])
    await one.report("q", [], [1, 2])
    await two.settle("q", {"unused": [a, b], "den": [c, d]})
    assert await one.claim("q", [[b, c]]) == []
    assert await standing(one) == [("b", 1, False, None), ("c", 2, False, "den"), ("d", None, False, "den")]
    assert await standing(two) == [("b", None, False, None), ("d", 0, False, "den")]
    assert await standing(one) == [("b", 1, False, None)]


async def test_a_node_that_was_removed_loses_its_tickets_and_claims_and_is_told(nodes):
    one, two = (PostgresTickets(node.shared, node.leases) for node in nodes)
    await line_up(one, "a")
    await one.claim("q", [await line_up(two, "b")])
    await nodes[1].shared.fetch("SELECT retire($1)", nodes[0].leases.node)
    with pytest.raises(StorageError):
        await one.read("q")
    assert await standing(two) == [("b", 0, False, None)]


async def test_a_node_of_the_first_release_serves_the_same_queue(nodes):
    async def take_turn(waiting, new, profiles):
        query = "SELECT * FROM queue_turn('q', $1, 2, 0, $2, $3, $4, $5, '{}', '{}')"
        players = [profile.decode() for profile in profiles]
        return await nodes[0].shared.fetch(query, nodes[0].leases.node, waiting, new, players, profiles)

    store = PostgresTickets(nodes[1].shared, nodes[1].leases)
    await take_turn([5], [5], [b"old"])
    places = await line_up(store, "new")
    assert [each.terms for each in await store.read("q")] == [b"{}", b"{}"]
    assert await store.claim("q", [places]) == [0]
    await store.settle("q", {"den": places})
    assert [(row["own_ticket"], row["matched_room"]) for row in await take_turn([5], [], [])] == [(5, "den")]
