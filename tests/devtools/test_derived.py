"""Derived slices and legal moves through real processes: clients, replays, hot reload and the inspector."""

import asyncio
import json
import shutil

import pytest

from playhall.client import Client
from playhall.core.replicate.patch import apply_patch
from tests.core import fog
from tests.core.fog import GiveUp, Sight, Switch, Walk, sight
from tests.devtools.editing import TOKEN, inspect
from tests.support.server import Server, eventually
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = {"PLAYHALL_INSPECTOR_TOKEN": TOKEN}
    with Server(tmp_path_factory.mktemp("fog"), fog.__file__, env=env) as running:
        yield running


async def test_the_python_client_reads_them_and_gets_a_change_with_its_tick(server, room_name):
    async with Client(server.url) as first, Client(server.url) as second:
        ann, bob = await first.join("fog", room_name), await second.join("fog", room_name)
        await ann.until(lambda: ann.moves(Walk))
        await ann.send(*ann.moves(Walk))
        assert (ann.moves(Walk), bob[sight]) == ([Walk(0), Walk(2)], Sight({bob.you: 4}))
        await ann.send_transient(Switch(True))
        await bob.until(lambda: bob[sight] == Sight({ann.you: 1, bob.you: 4}))
        with pytest.raises(LookupError, match="no legal moves of the type GiveUp"):
            ann.moves(GiveUp)


async def test_a_replay_and_the_inspector_show_what_each_viewer_saw(server, http, room_name):
    ann, bob = [await Wire.join(http, server, "fog", room_name) for _ in range(2)]
    await ann.until(lambda state: state["sight"]["scouts"])
    start, count = ann.state, len(ann.received)
    for spot in (1, 2):
        await ann.command("Walk", {"to": spot})
    late = await Wire.join(http, server, "fog", room_name, watch=True)
    await ann.command("GiveUp")
    await late.until(lambda state: state["members"]["phase"] == "finished")

    async def rewatch(wire):
        headers = {"Authorization": f"Bearer {wire.token}"} if wire else {}
        async with http.get(f"{server.url}/v1/replays/fog/{room_name}/game/1", headers=headers) as response:
            return await response.json()

    replay = await rewatch(ann)
    live = [message for message in map(json.loads, ann.received[count:]) if message["t"] == "update"]
    assert (replay["state"], replay["updates"]) == (start, live)
    for wire in (late, None):
        replay = await rewatch(wire)
        patch = [change for update in replay["updates"] for change in update["patch"]]
        assert apply_patch(replay["state"], patch) == late.state
        assert not [change for change in patch if change[0][0] == "sight"]

    rows = (await inspect(http, server, f"/fog/{room_name}/timeline", q="Walk"))["rows"]
    steps = [await inspect(http, server, f"/fog/{room_name}/step", seq=row["seq"]) for row in rows[-2:]]
    assert [step["own"][bob.you]["sight"]["scouts"] for step in steps] == [
        {bob.you: 4},
        {ann.you: 2, bob.you: 4},
    ]
    assert steps[0]["kinds"]["sight"] == "derived" and "sight" not in steps[0]["server"]


async def test_hot_reload_shows_what_the_new_function_makes(tmp_path):
    file = tmp_path / "rules" / "fog.py"
    file.parent.mkdir()
    shutil.copy(fog.__file__, file)
    with Server(tmp_path, file, command="dev") as dev:
        async with Client(dev.url) as first, Client(dev.url) as second:
            ann, _ = await first.join("fog", "one"), await second.join("fog", "one")
            await ann.until(lambda: len(ann[sight].scouts) == 1)
            file.write_text(file.read_text().replace(".on else 2", ".on else 5"))
            await asyncio.to_thread(eventually, lambda: len(ann[sight].scouts) == 2)
            await ann.send(Walk(1))
            assert ann[sight].scouts[ann.you] == 1


async def test_dev_names_a_slip_in_a_view(tmp_path):
    file = tmp_path / "rules" / "pink.py"
    file.parent.mkdir()
    head = "from playhall import Game, ui\ngame = Game('pink', seats=1)\n"
    file.write_text(head + "game.render(lambda view: ui.Piece('pink'))\n")
    with Server(tmp_path, file, command="dev") as dev:
        async with Client(dev.url) as client:
            await client.join("pink", "one")
            await asyncio.to_thread(eventually, lambda: "There is no colour 'pink'" in dev.output)
