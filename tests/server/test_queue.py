import asyncio
from collections import Counter

import pytest

from tests.support.server import Server
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("queue"), "tictactoe", "--set", "tictactoe.turn_seconds=2") as own:
        yield own


async def line_up(http, server, **hello):
    wire = await Wire.open(http, server, "/v1/queue/tictactoe")
    await wire.hello(**hello)
    wire.position = (await wire.expect("waiting"))["position"]
    return wire


async def test_the_first_two_get_reserved_seats_and_whoever_comes_alone_wins(http, server):
    first, second = await line_up(http, server), await line_up(http, server)
    assert (first.position, second.position) == (1, 2)
    room = (await first.expect("matched"))["room"]
    assert (await second.expect("matched"))["room"] == room
    stranger = await Wire.join(http, server, "tictactoe", room)
    player = await Wire.join(http, server, "tictactoe", room, token=second.token)
    seats = player.state["members"]["seats"]
    assert len(seats) == 2 and seats[1] == player.you and stranger.you not in seats
    await player.until(lambda state: state["members"]["phase"] == "finished")
    assert player.state["members"]["winners"] == [player.you]


async def test_a_second_tab_takes_over_the_place_and_meets_nobody(http, server):
    first_tab = await line_up(http, server)
    second_tab = await line_up(http, server, token=first_tab.token)
    assert second_tab.position == 1
    assert (await first_tab.expect("bye", "matched"))["code"] == "replaced"
    rival = await line_up(http, server)
    assert await second_tab.expect("matched") == await rival.expect("matched")


async def test_nobody_is_matched_with_someone_who_left(http, server):
    await (await line_up(http, server)).close()
    first, second = await line_up(http, server), await line_up(http, server)
    assert await first.expect("matched") == await second.expect("matched")


async def test_a_rush_makes_rooms_of_exactly_two(http, server):
    async def get_room():
        return (await (await line_up(http, server)).expect("matched"))["room"]

    rooms = Counter(await asyncio.gather(*(get_room() for _ in range(40))))
    assert list(rooms.values()) == [2] * 20
