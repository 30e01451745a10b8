"""Results in a backup, a migration, a spreadsheet and a site's own code."""

import asyncio
import csv
import io

import pytest

from playhall import Refused
from playhall.asgi import Account, Playhall
from playhall.core.declare.codec import encode
from playhall.core.results.result import Participant, Result
from playhall.games.tictactoe import game as tictactoe
from playhall.hall.hall import Hall
from playhall.hall.results import service
from playhall.results.counting import count_some
from playhall.results.rows import key
from playhall.results.spreadsheet import csv_pieces
from playhall.settings import Settings
from playhall.storage.interface import RoomWrite
from playhall.storage.results import MemoryResults
from playhall.storage.sqlite.storage import SqliteStorage
from tests.faults.fakes import MemoryStorage
from tests.results.hosting import Hosting, matched, win_tictactoe
from tests.support.server import Server

PATHS = ("/v1/me/rooms", "/v1/me/record/tictactoe", "/v1/games/tictactoe/leaderboards/rating")


def won(winner, loser, room="den", **more):
    players = {winner: Participant(winner, 1, won=True), loser: Participant(loser, 2)}
    return "tictactoe", encode(Result("tictactoe", room, players, None, 0, "1970-01-01", queue="", **more))


async def leave_uncounted(folder, *events):
    """As a server does that is killed right after a commit."""
    storage = SqliteStorage(folder)
    await storage.commit([RoomWrite(1, 1, events=events)], storage.clock)
    await storage.close()


async def test_a_backup_and_a_migration_carry_all_of_it(start_server, http, postgres, bus, tmp_path):
    first = Hosting([start_server("tictactoe")], (), http)
    async with first.client("Ann") as ann, first.client("Bob") as bob:
        _, tabs = await matched("tictactoe", ann, bob)
        await win_tictactoe(*tabs)
    expected = [await first.ask(path, ann) for path in PATHS]
    copy = Server(tmp_path / "copy", "tictactoe")
    await first.run("backup", copy.data)
    with copy:
        assert [await Hosting([copy], (), http).ask(path, ann) for path in PATHS] == expected

    await leave_uncounted(copy.data, won("cat", "dan"))
    database = await postgres.new_database()
    await asyncio.to_thread(copy.run, "migrate", "--database", database)
    cluster = Hosting([start_server("tictactoe", "--database", database, "--bus", bus.url)], (), http)
    *own, board = [await cluster.ask(path, ann) for path in PATHS]
    assert own == expected[:2]
    assert [(each["rank"], each["name"]) for each in board["entries"]] == [
        (1, "Ann"),
        (1, "cat"),
        (3, "Bob"),
        (3, "dan"),
    ]


async def test_a_site_reads_results_and_erases_a_record(tmp_path):
    ada = Account(1, "Ada")
    await leave_uncounted(tmp_path, won(ada.player, "bob"), won("cat", "bob", "nook"), won("bob", ada.player))
    games = Playhall("tictactoe", data=tmp_path)

    async def ids(**options):
        return [result.id for result in await games.results("tictactoe", **options)]

    async with games.lifespan():
        assert await ids() == [1, 2, 3]
        assert await ids(after=1, limit=1) == await ids(room="nook") == [2]
        assert await ids(player=ada) == await ids(room="den") == [1, 3]
        assert (await games.leaderboard("tictactoe", "rating", you=ada)).you.games == 2
        assert await games.erase_record(ada) and not await games.erase_record(ada)
        assert await ids(player=ada) == []


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-A1", "@SUM(A1)", "＝1", "007", "1e5", "3/4", "True", "'tis"]
)
async def test_a_name_stays_text_in_a_spreadsheet(name):
    store, plain = MemoryResults(), 'Zoë, "Z"'
    await store.write({key("result", 1): won(name, plain)[1]})
    text = b"".join([piece async for piece in csv_pieces(store, None)]).decode("utf-8-sig")
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == [f"'{name}", plain]


async def test_two_nodes_that_count_the_same_result_count_it_once():
    class Slow(MemoryResults):
        async def write(self, *arguments):
            await asyncio.sleep(0)
            return await super().write(*arguments)

    store = Slow()
    store.commit([won("ann", "bob")], {})
    outcomes = await asyncio.gather(
        *(count_some(store, {"tictactoe": tictactoe}, pytest.fail) for _ in range(2))
    )
    assert outcomes == [False, True]  # The second must look again.
    assert await store.get(["count"]) == {"count": b"1"}


async def test_a_later_versions_result_waits_and_holds_back_an_erasure(monkeypatch, caplog):
    monkeypatch.setattr(service, "ERASE_WAITS_MAX", 1)
    storage = MemoryStorage()
    storage.results.commit([won("ann", "bob", version=99)], {})
    hall = Hall([tictactoe], storage, Settings())
    try:
        with pytest.raises(Refused, match="waits for a server"):
            await hall.results.erase("ann")
        assert not await hall.results.erase("cat")
    finally:
        await hall.stop()
    assert len(await storage.results.read_inbox(None, 9)) == 1
    assert "wait for a later version" in caplog.text
