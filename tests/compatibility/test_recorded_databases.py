"""Each release's rooms open whole, in both databases. To pass, change the code, never the recordings.

The key in each database, and the token that it signed, were made for this test alone.
"""

import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from playhall.games.robots.codes import read_code, write_code
from playhall.hall.rooms.opening import rebuild, replay_onto
from playhall.loading import load_game
from playhall.replays.changes import first_difference, replaying_machine
from playhall.storage.interface import RoomKey
from playhall.testing import assert_replays
from tests.compatibility.databases import open_recording, restore_postgres, restore_sqlite
from tests.compatibility.record import GUILD_ROOMS, SOURCES, loaded_games
from tests.compatibility.records import read_records
from tests.support.server import Server
from tests.support.services import Redis
from tests.support.wire import Wire

HERE = Path(__file__).parent
RECORDINGS = sorted(path.parent for path in HERE.glob("*/*/states.json"))
WITH_RESULTS = [path for path in RECORDINGS if path.parent.name != "0.1.0"]


def each_of(recordings):
    return pytest.mark.parametrize(
        "recording", recordings, ids=lambda path: f"{path.parent.name}-{path.name}"
    )


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_each_release_left_both_databases(release):
    assert {HERE / release / "postgres", HERE / release / "sqlite"} <= {*RECORDINGS}


@each_of(RECORDINGS)
async def test_every_room_has_its_recorded_state_from_its_snapshot_and_its_log(recording, request, tmp_path):
    states, snapshots = read(recording / "states.json"), 0
    async with open_recording(
        recording, tmp_path / "data", lambda: request.getfixturevalue("postgres")
    ) as storage:
        records = await storage.list_rooms()
        assert sorted(f"{record.game}/{record.name}" for record in records) == sorted(states)
        for record in records:
            new_machine = partial(replaying_machine, load_game(SOURCES[record.game]))
            stored = await storage.open_room(RoomKey(record.game, record.name))
            opened, _ = await rebuild(storage, stored, new_machine)
            await replay_onto(whole := new_machine(), storage.stream_log(record.id))
            assert (opened.seq, opened.state) == (whole.seq, whole.state), record
            assert first_difference(states[f"{record.game}/{record.name}"], opened.state) is None, record
            snapshots += stored.snapshot is not None
    assert snapshots


@each_of(WITH_RESULTS)
async def test_results_profiles_ratings_leaderboards_and_codes_read_as_recorded(recording, request, tmp_path):
    recorded = read(recording / "records.json")
    async with open_recording(
        recording, tmp_path / "data", lambda: request.getfixturevalue("postgres")
    ) as storage:
        found = await read_records(storage, loaded_games(), read(recording / "visitors.json"))
    assert first_difference(recorded, found) is None
    assert (found["league profile"].goals, found["robots profile"].streak) == (7, 1)
    assert (
        found["league leaderboard rating"].you.value > 1500
        and found["robots leaderboard daily"].you.rank == 1
    )
    assert (
        (found["code"], found["spared"]) == ("league/kept", ["kept"])
        and found["deliveries"]
        and found["seats"]
    )


@each_of(RECORDINGS)
async def test_a_server_takes_the_old_guest_back_and_play_goes_on(recording, request, http, tmp_path):
    visitors, states = read(recording / "visitors.json"), read(recording / "states.json")
    with ExitStack() as running:
        flags = ["--proxy=127.0.0.1"]
        if recording.name == "sqlite":
            restore_sqlite(recording, tmp_path / "data")
        else:
            url = await restore_postgres(recording, request.getfixturevalue("postgres"))
            flags += ["--database", url, "--bus", running.enter_context(Redis()).url]
        server = running.enter_context(Server(tmp_path, *SOURCES.values(), *flags))
        rooms = [f"guild/{name}" for name in GUILD_ROOMS]
        for room in (*rooms, "robots/kept", "scavenger/kept", "tictactoe/kept", "tictactoe/crashed"):
            wire = await Wire.join(http, server, *room.split("/"), token=visitors["token"])
            assert wire.you == visitors["player"] and "Good luck 🎲" in wire.received[0]
            assert (await wire.command("Say", {"text": "Back again"}))["t"] == "ack"
            if room in rooms:
                assert (await wire.command("Work", {"note": "Back at work"}))["t"] == "ack"
                assert wire.state["wallet"]["cents"] == states[room]["wallet"][wire.you]["cents"] + 700
                assert wire.state["plan"]["notes"] == [*states[room]["plan"]["red"]["notes"], "Back at work"]
                await wire.command("Say", {"text": "/vote yes"})  # In the poll that was left open.
                assert wire.state["settings"]["wage"] == 9
                await wire.command("AddBot", {"level": "apprentice"})
                await wire.until(lambda state: len(state["ledger"]["days"]) == 5)
            await wire.close()
        own = {"Authorization": f"Bearer {visitors['token']}"}
        async with http.get(f"{server.url}/v1/me/record/tictactoe", headers=own) as response:
            assert states["tictactoe/kept"]["members"]["phase"] == "finished"
            counted = int(recording in WITH_RESULTS)
            assert await response.json() == {"games": counted, "wins": counted, "draws": 0, "ratings": []}
        if recording in WITH_RESULTS:
            wire = await Wire.join(http, server, "league", "kept", token=visitors["token"])
            assert wire.state["ball"] == {"at": 2.5}
            assert (await wire.command("Score", {"goals": 1}))["t"] == "ack"
            assert "Ada had 7 goals." in "".join(wire.received)
            await wire.close()
        _, answer = await Wire.knock(http, server, "/v1/queue/tictactoe", address=visitors["banned"])
        assert answer["code"] == "banned"
    assert "ERROR" not in server.output


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("*/sqlite/*.jsonl")), ids=lambda path: f"{path.parts[-3]}-{path.stem}"
)
def test_a_replay_still_checks_and_ends_in_the_recorded_state(path):
    game, room = path.stem.split("-", 1)
    ended = assert_replays(loaded := load_game(SOURCES[game]), path)
    state = {name: ended[piece] for name, piece in loaded.rules.slices.items()}
    assert first_difference(read(path.with_name("states.json"))[f"{game}/{room}"], state) is None
    assert game != "guild" or len(ended.seats) == 3


@pytest.mark.parametrize("path", sorted(HERE.glob("*/puzzles.json")), ids=lambda path: path.parent.name)
def test_a_puzzle_code_gives_the_same_puzzle(path):
    puzzles = read(path)
    assert len(puzzles) >= 16
    for code, recorded in puzzles.items():
        assert first_difference({"puzzle": recorded}, {"puzzle": read_code(code)}) is None
        assert read_code(write_code(read_code(code))) == read_code(code)
