import asyncio
import json

import pytest

from playhall.core.replicate.patch import apply_patch
from playhall.replays.history import Histories
from playhall.testing import TestRoom
from tests.devtools.editing import PILE
from tests.devtools.pile.game import Add, game, pile
from tests.support.server import Server
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("rewatch"), PILE, "--log-entries-max", "12") as running:
        yield running


async def rewatch(http, server, path, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with http.get(f"{server.url}/v1/replays/pile/{path}", headers=headers) as response:
        return response.status, await response.json()


async def test_each_viewer_rewatches_exactly_what_they_were_sent(server, http, room_name):
    ada, bob = [await Wire.join(http, server, "pile", room_name) for _ in range(2)]
    watcher = await Wire.join(http, server, "pile", room_name, watch=True)
    await ada.command("Turn")
    starts = {}
    for wire in (ada, bob, watcher):
        await wire.until(lambda state: state["pile"]["open"])
        starts[wire] = wire.state, len(wire.received)
    for turn in range(6):  # The log rolls over twice in this round.
        await ada.command("Draw", {"card": f"ada's secret {turn}"})
        await bob.command("Draw", {"card": f"bob's secret {turn}"})
        await bob.command("Hide", {"word": "the server's secret"})
        await ada.command("Add", {"amount": 1})
    status, answer = await rewatch(http, server, f"{room_name}/round/1", ada.token)
    assert (status, answer["code"]) == (409, "still_playing")
    await ada.command("Turn")

    for wire, token in ((ada, ada.token), (bob, bob.token), (watcher, None)):
        await wire.until(lambda state: not state["pile"]["open"])
        status, replay = await rewatch(http, server, f"{room_name}/round/1", token)
        live = [
            message
            for message in map(json.loads, wire.received[starts[wire][1] :])
            if message["t"] == "update"
        ]
        assert (status, replay["state"], replay["updates"]) == (200, starts[wire][0], live)
        assert replay["took_part"] == (token is not None)
    assert "secret" not in json.dumps(replay)


async def test_a_link_outlives_roll_overs(server, http, room_name):
    ada = await Wire.join(http, server, "pile", room_name)
    for number in range(1, 10):
        for command in (("Turn",), ("Add", {"amount": number}), ("Turn",)):
            await ada.command(*command)
    for number in range(1, 10):
        _, replay = await rewatch(http, server, f"{room_name.upper()}/round/{number}")
        end = apply_patch(
            replay["state"], [change for update in replay["updates"] for change in update["patch"]]
        )
        assert end["pile"]["total"] - replay["state"]["pile"]["total"] == number
    for path in (f"{room_name}/round/0", f"{room_name}/round/10", f"{room_name}/game/2", "nowhere/round/1"):
        assert (await rewatch(http, server, path))[0] == 404
    assert (await rewatch(http, server, f"{room_name}/round/1", ada.token[:-3]))[0] == 401


class SameLog:
    def __init__(self, adds):
        room = TestRoom(game, careful=False)
        ada = room.join("ada")
        for _ in range(adds):
            ada.send(Add(1))
        self.log = room.log

    async def stream_log(self, log_id, after_seq=0):
        for entry in self.log[after_seq:]:
            yield entry


async def test_histories_reach_any_step_share_the_loop_and_keep_to_their_budget():
    histories, turns = Histories(SameLog(3000), bytes_max=2_000_000), 0
    opening = asyncio.ensure_future(histories.open(game, 1))
    while not opening.done():
        turns += 1
        await asyncio.sleep(0)
    assert turns > 2
    for seq in (3002, 2, 200, 201, 1777):
        assert opening.result().machine_at(seq).state[pile.name].total == seq - 2
    for log_id in range(2, 8):
        await histories.open(game, log_id)
    assert opening.result().size_bytes < histories.size_bytes <= 2_000_000
