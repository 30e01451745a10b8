"""`--workers` replaces a node that hangs, and the room that hung it stays out of every node."""

import asyncio

import psutil

from tests.support import unruly
from tests.support.server import eventually
from tests.support.wire import Wire


async def test_a_hung_node_is_replaced_and_its_room_set_aside(http, start_server, postgres, redis):
    cluster = ("--database", await postgres.new_database(), "--bus", redis.url)
    server = start_server(
        unruly.__file__, *cluster, "--workers=2", "--lease-seconds=2", "--step-seconds-max=0.3"
    )
    wire = await Wire.join(http, server, "unruly", "den")
    await wire.socket.send_json(
        {"t": "command", "id": 1, "name": "Do", "args": {"where": "handler", "how": "in C"}}
    )
    eventually(lambda: "unruly/den is set aside" in server.output, 90)
    eventually(lambda: "quarantined" in server.run("rooms", "list", *cluster), 60)

    async def is_turned_away():
        answer = (await Wire.knock(http, server, "/v1/rooms/unruly/den"))[1]
        return answer.get("code") == "room_quarantined"

    while not await is_turned_away():  # noqa: ASYNC110 A node that had taken it over has yet to hear.
        await asyncio.sleep(0.1)
    assert all([await is_turned_away() for _ in range(4)])

    supervisor = psutil.Process(server.process.pid)
    frozen, other = supervisor.children()
    frozen.suspend()
    eventually(lambda: "has hung for 8 s" in server.output and not frozen.is_running(), 90)
    eventually(lambda: len(supervisor.children()) == 2)
    assert other.is_running()
    await Wire.join(http, server, "unruly", "elsewhere")
