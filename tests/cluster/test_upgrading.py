"""A rolling upgrade, in which a node meets rooms that a later version of the game has written."""

import asyncio

import pytest

from tests.cluster.nodes import until
from tests.support.server import Server
from tests.support.services import sql
from tests.support.wire import Wire

BANK = """
from playhall import Action, Actions, Command, Context, Game, State

game = Game("bank", seats=(1, 4), version={version}, late_join=True)

class Purse(State):
    coins: int = 0

class Earn(Command):
    pass

class Earned(Action):
    pass

@game.common(Purse).reducer
def note(state: Purse, action: Earned) -> Purse:
    return Purse(state.coins + 1)

@game.command
def earn(room: Context, command: Earn) -> Actions:
    yield Earned()
"""


@pytest.fixture
async def nodes(postgres, redis, tmp_path):
    database, nodes = await postgres.new_database(), []
    for version in (1, 2):
        source = tmp_path / f"bank_{version}.py"
        source.write_text(BANK.format(version=version))
        flags = ("--database", database, "--bus", redis.url, "--idle-room-seconds", 0)
        nodes.append(Server(tmp_path / f"node{version}", source, *flags))
    try:
        for node in nodes:
            await asyncio.to_thread(node.start)
        yield database, *nodes
    finally:
        for node in nodes:
            node.stop()


async def test_an_older_node_hands_the_room_to_a_newer_or_says_to_retry(nodes, http):
    database, older, newer = nodes

    async def knock(token):
        wire = await Wire.open(http, older, "/v1/rooms/bank/den")
        await wire.hello(token=token)
        return wire, await wire.expect("welcome", "bye")

    async def nobody_holds_it():
        return not await sql(database, "SELECT FROM leases")

    ada = await Wire.join(http, newer, "bank", "den")
    assert (await ada.command("Earn"))["t"] == "ack"
    await ada.close()
    await until(nobody_holds_it)

    async def let_in():
        wire, answer = await knock(ada.token)
        assert answer["t"] == "welcome" or answer["retry"], answer
        return answer["t"] == "welcome" and wire

    relayed = await until(let_in)
    assert (await relayed.command("Earn", id=99))["t"] == "ack"
    assert relayed.state["purse"]["coins"] == 2

    await asyncio.to_thread(newer.stop)
    _, answer = await knock(ada.token)
    assert (answer["t"], answer["code"], answer["retry"]) == ("bye", "restarting", True)
    await until(nobody_holds_it)
    assert "left to a node that has been upgraded" in older.output
    assert "cannot be loaded" not in older.output and "Traceback" not in older.output
