"""`playhall rooms verify`, on what the first release wrote and beside a live server."""

import asyncio
import inspect
import json
from pathlib import Path

import pytest

from tests.compatibility import guild
from tests.compatibility.databases import SQLITE_FILE, restore_postgres, restore_sqlite
from tests.support import ledger
from tests.support.command import playhall
from tests.support.server import eventually
from tests.support.services import sql
from tests.support.wire import Wire

RELEASE = Path(guild.__file__).with_name("0.1.0")


@pytest.fixture
def careless(tmp_path):
    """The guild without the upcaster for its old action."""
    path = tmp_path / "careless_guild.py"
    path.write_text(inspect.getsource(guild).replace('@game.upcast("Earned"', "# ("))
    return path


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_it_names_the_rooms_and_the_cause_and_changes_nothing(kind, careless, postgres, tmp_path):
    if kind == "sqlite":
        where = ["--data", restore_sqlite(RELEASE / kind, tmp_path / "data")]
    else:
        where = ["--database", await restore_postgres(RELEASE / kind, postgres)]

    async def contents():
        if kind == "sqlite":
            return (where[1] / SQLITE_FILE).read_bytes()
        return [
            await sql(where[1], f"TABLE {name}") for name in ("format", "hall", "rooms", "nodes", "leases")
        ]

    before = await contents()
    sound = playhall("rooms", "verify", guild.__file__, "tictactoe", "robots", *where)
    assert sound.returncode == 0 and "14 of 14 rooms" in sound.stderr
    assert sound.stdout.splitlines() == [
        "Not checked: 1 room of scavenger, which was not named.",
        "Checked 14 rooms: all load.",
    ]
    broken = playhall("rooms", "verify", careless, *where, "--json")
    failures = {each["room"]: each["reason"] for each in json.loads(broken.stdout)["failures"]}
    assert broken.returncode == 1 and not any(room.startswith("new-") for room in failures)
    assert "action Earned" in failures["old-short"] and "add an upcaster" in failures["old-short"]
    unnamed = playhall("rooms", "verify", *where)
    assert unnamed.returncode == 1 and "9 rooms of guild, which is not installed" in unnamed.stdout
    assert await contents() == before


async def test_it_works_beside_a_live_server(http, start_server, tmp_path):
    server = start_server(ledger.__file__)
    wire = await Wire.join(http, server, "ledger", "den")
    await wire.command("Write", {"line": "first"})
    (renamed := tmp_path / "renamed.py").write_text(inspect.getsource(ledger).replace("Written", "Inked"))
    assert "1 room: all load" in await asyncio.to_thread(server.run, "rooms", "verify", ledger.__file__)
    told = await asyncio.to_thread(server.run, "rooms", "verify", renamed, status=1)
    assert "ledger/den: Log entry" in told and "1 cannot be loaded" in told
    assert (await wire.command("Write", {"line": "second"}))["t"] == "ack"


CAREERS = """
from playhall import Action, Command, Context, Finished, Game, State

game = Game("careers", seats=1)
class Career(State):
    wins: int = 0
class Win(Command): ...
@game.action
class Won(Action):
    points: int
careers = game.results().profiles(Career)
careers.reducer(lambda career, result, player: Career(7))
@game.command
def win(room: Context, command: Win):
    yield from (Won(1), Finished(room.seats))
"""


async def test_it_reads_profiles_and_names_the_upcaster_that_is_missing(http, start_server, tmp_path):
    (first := tmp_path / "first.py").write_text(CAREERS)
    server = start_server(first)
    wire = await Wire.join(http, server, "careers", "den")
    await wire.until(lambda state: state["members"]["phase"] == "playing")
    assert (await wire.command("Win", {}))["t"] == "ack"
    await asyncio.to_thread(eventually, lambda: "den" in server.run("results", "export"))

    async def verify(source, *names, status=1):
        (tmp_path / f"v{len(source)}.py").write_text(source)
        games = names or [tmp_path / f"v{len(source)}.py"]
        return await asyncio.to_thread(server.run, "rooms", "verify", *games, status=status)

    renamed = CAREERS.replace("wins:", "victories:")
    told = await verify(renamed)
    assert "careers: 1 of the players' profiles cannot be read" in told and "Raise the version" in told
    renamed = renamed.replace("profiles(Career", "profiles(Career, version=2")
    upcaster = "careers.upcast(version=1)(lambda old: {})"
    assert "returned None" in await verify(renamed + upcaster.format("old.update(victories=1)"))
    assert "profiles" not in await verify(renamed + upcaster.format("{'victories': old['wins']}"), status=0)

    told = await verify(CAREERS.replace("points:", "score:").replace("seats=1", "seats=1, version=2"))
    assert 'Version 1 wrote it, so add an upcaster, such as upcast("Won", version=1)' in told
    assert "Checked no rooms." in await verify("", "tictactoe", status=0)


def test_a_mistyped_folder_is_named_and_not_made(tmp_path):
    done = playhall("rooms", "verify", "--data", tmp_path / "nowhere")
    assert done.returncode == 1 and "not a Playhall data folder" in done.stderr
    assert not list(tmp_path.iterdir())
