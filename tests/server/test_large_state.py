"""A large state is slow to join, never impossible, up to the limit."""

import asyncio
from random import Random

from playhall.client import Client
from tests.browser.network import Line
from tests.faults.fakes import Connection, FakeClockLoop
from tests.faults.test_hall_lifecycle import open_hall
from tests.server import mural
from tests.support.wire import Wire


async def test_a_welcome_larger_than_the_outbox_arrives_on_a_slow_link_while_others_play(http, start_server):
    server = start_server(mural.__file__, "--outbox-bytes-max=100000")
    async with Client(server.url) as one:
        painter = await one.join("mural", "wall")
        await painter.send(mural.Paint(12_000_000))
        with Line(server) as line:
            line.bytes_per_second = 8_000_000
            guest = await Wire.open(http, line, "/v1/rooms/mural/wall", max_msg_size=0)
            await guest.hello()
            await painter.until(lambda: len(painter.state["members"]["people"]) == 2)
            await painter.send(mural.Paint(1))
            assert (await guest.command("Paint", {"size": 2}))["t"] == "ack"
    assert list(map(len, guest.state["wall"]["strokes"])) == [12_000_000, 1, 2]
    assert server.output.count("mural/wall is slow to join") == 1


async def test_a_client_that_stops_reading_a_large_welcome_is_closed_though_it_pings(http, start_server):
    server = start_server(mural.__file__, "--heartbeat-seconds=0.3")
    async with Client(server.url) as one:
        painter = await one.join("mural", "wall")
        await painter.send(mural.Paint(20_000_000))
        with Line(server) as line:
            guest = await Wire.open(http, line, "/v1/rooms/mural/wall", max_msg_size=0)
            line.bytes_per_second = 500
            await guest.hello()
            await painter.until(lambda: len(painter.state["members"]["people"]) == 2)
            async with asyncio.timeout(20):
                while all(each["online"] for each in painter.state["members"]["people"].values()):
                    await guest.socket.send_json({"t": "ping"})
                    await asyncio.sleep(0.05)


async def test_past_the_limit_visitors_and_the_host_are_told(http, start_server):
    server = start_server(mural.__file__, "--state-bytes-max=5000")
    painter = await Wire.join(http, server, "mural", "wall")
    await painter.command("Paint", {"size": 6000})
    for _ in range(2):
        _, answer = await Wire.knock(http, server, "/v1/rooms/mural/wall")
        assert (answer["code"], answer["retry"]) == ("state_too_large", False)
    await painter.until(lambda state: [*state["members"]["people"].values()][2:] and online(state) == 1)
    assert server.output.count("mural/wall cannot be joined") == 1


def online(state):
    return sum(member["online"] for member in state["members"]["people"].values())


def test_the_python_client_waits_for_a_welcome_that_takes_minutes():
    class Slow(Connection):
        async def receive(self):
            message = await super().receive()
            if message and message.startswith(b'{"t":"welcome"'):
                await asyncio.sleep(200)
            return None if self.given_up else message

        given_up = False

        async def close(self):
            self.given_up = True
            await super().close()

    async def story():
        hall, _ = open_hall(mural.game)

        async def dial(path):
            def begin(peer):
                return hall.room_session(peer, "mural", "wall")

            return Slow(Random(0), begin, lambda faults: None, lambda message: None)

        async with asyncio.timeout(1000), Client("http://simulated", dial=dial) as client:
            await (await client.join("mural", "wall")).send(mural.Paint(1))
        await hall.stop()

    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        runner.run(story())
