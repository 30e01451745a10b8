"""What each release wrote must open whole in every later one. To pass, change the code, never these files.

The key in each data folder, and the token that it signed, were made for this test alone.
"""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest

from playhall.hall.rooms.opening import rebuild, replay_onto
from playhall.loading import load_game
from playhall.replays.changes import replaying_machine
from playhall.replays.file import check_replay, read_replay
from playhall.storage.interface import RoomKey
from playhall.storage.sqlite.storage import SqliteStorage
from tests.support.server import Server
from tests.support.wire import Wire

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/contents.json"))


def contents(release):
    return json.loads((HERE / release / "contents.json").read_text())


def replays(release):
    return [read_replay(path) for path in sorted((HERE / release).glob("*.jsonl"))]


def test_the_first_release_left_a_replay_of_each_game():
    assert [replay.header.game for replay in replays("0.1.0")] == ["robots", "scavenger", "tictactoe"]


@pytest.mark.parametrize("release", RELEASES)
async def test_every_room_and_replay_arrives_at_the_state_that_was_recorded(release, tmp_path):
    storage = SqliteStorage(shutil.copytree(HERE / release / "data", tmp_path / "data"))
    states, snapshots = {}, 0
    try:
        for record in await storage.list_rooms():
            key, new_machine = (
                RoomKey(record.game, record.name),
                partial(replaying_machine, load_game(record.game)),
            )
            stored = await storage.open_room(key)
            opened, _ = await rebuild(storage, stored, new_machine)
            await replay_onto(whole := new_machine(), storage.stream_log(record.id))
            assert (opened.seq, opened.state) == (whole.seq, whole.state)
            states[key] = opened.state
            snapshots += stored.snapshot is not None
    finally:
        await storage.close()
    assert list(map(list, sorted(states))) == contents(release)["rooms"] and snapshots
    for replay in replays(release):
        game, room = replay.header.game, replay.header.room
        assert check_replay(replay, load_game(game)).state == states[game, room]


@pytest.mark.parametrize("release", RELEASES)
async def test_a_server_takes_the_old_guest_back_in_every_game(release, http, tmp_path):
    kept, server = contents(release), Server(tmp_path, "--proxy=127.0.0.1")
    shutil.copytree(HERE / release / "data", server.data)
    with server:
        for replay in replays(release):
            wire = await Wire.join(
                http, server, replay.header.game, replay.header.room, token=kept["guest"]["token"]
            )
            assert wire.you == kept["guest"]["player"] and "Good luck 🎲" in wire.received[0]
            assert (await wire.command("Say", {"text": "Back again"}))["t"] == "ack"
            await wire.close()
        _, answer = await Wire.knock(http, server, "/v1/queue/tictactoe", address=kept["banned"])
        assert answer["code"] == "banned"
    assert "ERROR" not in server.output
