import codecs
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from random import Random
from types import SimpleNamespace

import pytest

from playhall import Action, Actions, Command, Context, Game, State, replace
from playhall.client import Client
from playhall.games.tictactoe.rules import board, game
from playhall.replays.file import BadReplay, _checksum, check_replay, read_replay, write_replay
from playhall.testing import TestRoom, assert_replays
from tests.devtools.editing import PILE, inspect
from tests.devtools.pile.game import Add, Hide
from tests.replays.playing import replay_lines, won_game
from tests.support.command import playhall

LINES = replay_lines(won_game())


@pytest.fixture
def file(tmp_path):
    def write(lines):
        (tmp_path / "game.jsonl").write_bytes(b"".join(lines))
        return tmp_path / "game.jsonl"

    return write


@contextmanager
def playhall_running(*arguments):
    command = [sys.executable, "-m", "playhall", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout
        finally:
            process.terminate()


@pytest.mark.parametrize(
    "lines",
    [
        LINES,
        [codecs.BOM_UTF8, *(line.replace(b"\n", b" \r\n\r\n") for line in LINES)],
        [*LINES[:-1], LINES[-1].strip()],
        [json.dumps(json.loads(line)).encode() + b"\n" for line in LINES],
    ],
    ids=["as written", "from Windows", "no last newline", "spaces and escapes"],
)
def test_a_file_replays_however_it_was_saved(file, lines):
    assert assert_replays(game, file(lines))[board].line == (0, 1, 2)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "The file is empty"),
        (LINES[:-2], "line 7: The file is cut short: it ends with entry 6 of 8"),
        ([*LINES[:4], LINES[4][:50]], "line 5: The line is cut short"),
        ([*LINES[:4], *LINES[5:]], "line 5: Entry 4 belongs here, not 5"),
        (
            [*LINES[:4], LINES[4].replace(b'"cell":0', b'"cell":8'), *LINES[5:]],
            "line 5: The line was altered",
        ),
        ([LINES[0].replace(b'"entries":8', b'"entries":7'), *LINES[1:-1]], "line 1: The line was altered"),
        ([*LINES, LINES[-1]], "line 10: The replay ends after 8 entries"),
        (LINES[1:], "line 1: This is not the header"),
        ([LINES[0].replace(b'"version":1', b'"version":2', 1)], "line 1: It has format 2"),
        ([b"".join(LINES).decode().encode("utf-16")], "line 1: The file is UTF-16"),
    ],
)
def test_a_cut_or_altered_file_is_reported_with_its_line(file, lines, message):
    with pytest.raises(AssertionError, match=message):
        assert_replays(game, file(lines))


def test_any_damage_is_reported_or_changes_nothing(file):
    whole, random = b"".join(LINES), Random(6)
    expected = check_replay(read_replay(file(LINES)), game).state
    pieces = [
        b"",
        b"\n",
        b"\xff",
        b"[" * 5000,
        b"1e999",
        b"9" * 5000,
        b'"\\ud800"',
        b"null",
        b"\x1b[2J",
        b"-",
        b"7",
    ]
    for _ in range(600):
        start = random.randrange(len(whole))
        damaged = whole[:start] + random.choice(pieces) + whole[start + random.choice((0, 1, 3, 200)) :]
        try:
            assert check_replay(read_replay(file([damaged])), game).state == expected
        except BadReplay as error:
            assert error.line is not None and str(error).isprintable()


def test_a_forged_file_with_good_checksums_fails_cleanly(file):
    random, reported = Random(7), 0
    for _ in range(400):
        rows = [json.loads(line) for line in LINES]
        parent, key = rows, random.randrange(len(rows))
        while parent is rows or (
            isinstance(parent[key], dict | list) and parent[key] and random.random() < 0.8
        ):
            parent = parent[key]
            key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        parent[key] = random.choice(
            [None, -1, 2, 10**30, 0.5, "x", "\x1b", [], [[]], [[[]]], {}, {"a": []}, True]
        )
        checksum = 0
        for row in rows:
            del row["sum"]
            row["sum"] = f"{(checksum := _checksum(row, checksum)):08x}"
        try:
            check_replay(read_replay(file(json.dumps(row).encode() + b"\n" for row in rows)), game)
        except BadReplay as error:
            reported += str(error).isprintable()
    assert reported > 200


class Count(Command):
    pass


class Counted(Action):
    by: int


def counter(kind, factor=1, version=1):
    made = Game("counter", seats=1, version=version)

    @made.common(kind).reducer
    def add(state, action: Counted):
        field = kind.__struct_fields__[0]
        return replace(
            state, **{name: getattr(state, field) + action.by * factor for name in kind.__struct_fields__}
        )

    @made.command
    def count(room: Context, command: Count) -> Actions:
        yield from (Counted(0), Counted(1))

    return made


def tally(*fields):
    return type(State)(
        "Tally", (State,), {"__annotations__": dict.fromkeys(fields, int), **dict.fromkeys(fields, 0)}
    )


@pytest.fixture
def counted(file):
    room = TestRoom(counter(tally("count")))
    room.join("ada").send(Count())
    return file(replay_lines(room))


def test_a_changed_reducer_is_caught_at_its_action_but_a_new_field_is_not_a_change(counted):
    assert_replays(counter(tally("count", "copy")), counted)
    with pytest.raises(AssertionError, match=r"line 4: After Counted .*, tally.count was 1 and is now 2"):
        assert_replays(counter(tally("count"), factor=2), counted)
    with pytest.raises(AssertionError, match="a replay of counter, not of tictactoe"):
        assert_replays(game, counted)


def test_a_file_of_an_older_version_is_compared_through_the_upcasters(counted):
    def renamed(factor):
        newer = counter(tally("points"), factor, version=2)
        newer.upcast("tally", version=1)(lambda old: {"points": old["count"]})
        return newer

    assert_replays(renamed(1), counted)
    with pytest.raises(AssertionError, match=r"At the end, tally.points was 1 and is now 3"):
        assert_replays(renamed(3), counted)


def test_a_log_that_no_longer_replays_is_still_exported_whole(file):
    room, warnings = TestRoom(counter(tally("count"))), []
    room.join("ada").send(Count())
    path = file(write_replay(counter(tally("count"), factor=None), "broken", room.log, warnings.append))
    assert "Log entry 3, action Counted" in str(warnings[0])
    assert assert_replays(room.game, path).seats == ("ada",)


def test_export_points_to_the_rooms_of_dev(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".playhall").mkdir()
    assert playhall("export", PILE, "one").stderr.endswith("add --data .playhall\n")


async def test_a_live_room_is_exported_checked_and_opened(start_server, tmp_path, http):
    server, path = start_server(PILE), tmp_path / "one.jsonl"
    async with Client(server.url) as client:
        room = await client.join("pile", "one")
        await room.send(Add(3))
        await room.send(Hide("swordfish"))
        assert playhall("export", PILE, "One", "--data", server.data, "-o", path).returncode == 0
    assert "swordfish" in path.read_text() and client.token not in path.read_text()
    assert path.stat().st_mode & 0o077 == 0
    database = server.data / "playhall.sqlite3"
    assert "add --force" in playhall("export", PILE, "one", "--data", server.data, "-o", database).stderr
    assert "There is no room named two" in playhall("export", PILE, "two", "--data", server.data).stderr
    assert "Say where it is with --game" in playhall("replay", path).stderr

    with playhall_running("replay", path, "--game", PILE, "--open") as output:
        assert "pile/one replays: 4 entries" in output.readline()
        url, key = re.search(r"(http://.*)/inspect/pile/one#key=(\w+)", output.readline()).groups()
        step = await inspect(http, SimpleNamespace(url=url), "/pile/one/step", key, seq=3)
    assert (step["server"]["pile"]["total"], step["server"]["vault"]) == (3, {"word": ""})
