"""The Python client against a real server."""

import asyncio
import json

import pytest

from playhall import Command, Leave, Refused, Rename, members
from playhall.client import Client, Disconnected
from playhall.client.link import WebSocketLink
from playhall.games.tictactoe.rules import Place, board


async def test_two_strangers_meet_in_the_queue_and_finish_a_game(start_server):
    server = start_server("tictactoe")
    async with Client(server.url, name="One") as one, Client(server.url, name="Two") as two:
        names = await asyncio.gather(one.queue("tictactoe"), two.queue("tictactoe"))
        assert names[0] == names[1]
        rooms = [await one.join("tictactoe", names[0]), await two.join("tictactoe", names[0])]
        x, o = rooms if rooms[1][board].x == rooms[0].you else rooms[::-1]
        for room, cell in zip([x, o, x, o, x], [0, 3, 1, 4, 2], strict=True):
            await room.send(Place(cell))
        await o.until(lambda: o[members].phase == "finished")
        assert o[members].winners == (x.you,)
        assert o[board].line == (0, 1, 2)
        assert {member.name for member in o[members].people.values()} == {"One", "Two"}


async def test_a_bot_answers_from_a_worker_process(server):
    async with Client(server.url) as client:
        room = await client.join("tictactoe", await client.create_room("tictactoe", bot="perfect"))
        await room.send(Place(0))
        await room.until(lambda: room[board].turn == room.you)
        assert room[board].cells[4] == "o"


async def test_a_prediction_shows_at_once_and_a_refusal_takes_it_back(server, room_name):
    async with Client(server.url) as one, Client(server.url) as two:
        await one.join("tictactoe", room_name)
        second = await two.join("tictactoe", room_name)
        sending = asyncio.create_task(second.send(Place(4), predict=lambda state: {**state, "guess": True}))
        await second.until(lambda: "guess" in second.state)
        with pytest.raises(Refused, match="not_your_turn"):
            await sending
        assert "guess" not in second.state


class LosesAnAck:
    """Ends in place of the first ack, as a connection that drops right after the update would."""

    def __init__(self, link):
        self.send, self.close, self._receive = link.send, link.close, link.receive

    async def receive(self):
        message = await self._receive()
        return None if json.loads(message)["t"] == "ack" else message


@pytest.mark.parametrize("drops", [False, True])
async def test_a_prediction_never_shows_on_top_of_its_own_effect(server, http, room_name, drops):
    def add_a_mark(state):
        return {**state, "marks": sum(cell is not None for cell in state["board"]["cells"]) + 1}

    links, shown = [], []

    async def dial(path):
        if links:
            shown.append(first.state["marks"])
        links.append(await WebSocketLink.open(http, f"{server.url}/{path}"))
        return LosesAnAck(links[0]) if drops and len(links) == 1 else links[-1]

    async with Client(server.url, dial=dial) as one, Client(server.url) as two:
        first = await one.join("tictactoe", room_name)
        await two.join("tictactoe", room_name)
        await first.until(lambda: first[board].turn == first.you)
        first.client_slice(None, lambda _, action: shown.append(first.state.get("marks", 1)))
        sending = asyncio.create_task(first.send(Place(4), predict=add_a_mark))
        await first.until(lambda: "marks" in first.state)
        await first.until(lambda: shown.append(first.state.get("marks", 1)) or "marks" not in first.state)
        await sending
        assert set(shown) == {1} and first[board].cells[4] == "x"
        assert len(links) == 1 + drops


async def test_client_slices_see_replicated_actions(server, room_name):
    async with Client(server.url) as one, Client(server.url) as two:
        first = await one.join("tictactoe", room_name)
        marks = first.client_slice(0, lambda count, action: count + (action.name == "Placed"))
        await two.join("tictactoe", room_name)
        await first.send(Place(4))
        assert marks.value == 1


async def test_the_sender_checks_a_command_before_it_leaves(server, room_name):
    async with Client(server.url) as client:
        room = await client.join("tictactoe", room_name)
        await room.close()
        with pytest.raises(Refused, match="cell"):
            await room.send(Place(9))


async def test_a_command_sent_during_an_outage_lands_after_the_restart(start_server):
    server = start_server("tictactoe")
    async with Client(server.url) as one, Client(server.url) as two:
        x, o = await one.join("tictactoe", "den"), await two.join("tictactoe", "den")
        await x.send(Place(4))
        deadline = x[board].deadline
        server.kill()
        await o.until(lambda: not o.connected)
        moving = asyncio.create_task(o.send(Place(0)))
        await asyncio.to_thread(server.start)
        await moving
        await x.until(lambda: x[board].cells[0] == "o")
        assert x[board].cells[4] == "x"
        assert x[board].deadline >= deadline


async def test_leaving_ends_the_connection_for_good(server, room_name):
    async with Client(server.url) as client:
        room = await client.join("tictactoe", room_name)
        await room.send(Leave())
        with pytest.raises(Disconnected, match="left"):
            await room.until(lambda: False)


async def test_a_command_past_the_size_limit_is_refused_and_holds_up_no_other(server, room_name):
    class Essay(Command):
        text: str

    async with Client(server.url) as client, asyncio.timeout(20):
        room = await client.join("tictactoe", room_name)
        commands = Rename("Ada"), Essay("x" * 20_000), Rename("Bo")
        first, essay, last = await asyncio.gather(*map(room.send, commands), return_exceptions=True)
        assert (first, essay.code, last) == (None, "too_large", None)
        assert room[members].people[room.you].name == "Bo"
