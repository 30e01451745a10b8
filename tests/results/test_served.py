"""Results on real servers, alike on SQLite and in a cluster."""

import asyncio
import csv
import io
import json
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from playhall.games.tictactoe.rules import Place, board
from tests.cluster.nodes import until
from tests.results.contest import Score, table
from tests.results.hosting import matched, win_tictactoe

CONTEST = "tests.results.contest"
RATING = "/v1/games/tictactoe/leaderboards/rating"


async def test_rated_games_are_in_the_lobby_and_on_the_board_after_a_restart(host):
    hall = host("tictactoe", "--idle-room-seconds", "0", "--set", "tictactoe.turn_seconds=3600")
    async with hall.client("Ann") as ann, hall.client("=Bob()", 1) as bob, hall.client("Eve") as eve:
        room, tabs = await matched("tictactoe", ann, bob)
        for client, tab, other in ((ann, tabs[0], "=Bob()"), (bob, tabs[1], "Ann")):
            (listed,) = (await hall.ask("/v1/me/rooms", client))["open"]
            assert (listed["room"], listed["others"]) == (room, [other])
            assert listed["your_turn"] == (tab[board].turn == tab.you)
        await win_tictactoe(*tabs)
        second, tabs = await matched("tictactoe", ann, bob)
        first = tabs[0][board].turn == tabs[0].you
        await tabs[not first].send(Place(4))
        private = await eve.create_room("tictactoe")
    await hall.restart()

    games = await hall.ask("/v1/me/rooms", ann)
    (finished,) = games["finished"]
    assert (finished["room"], finished["place"], games["next"]) == (room, 1, None)
    assert finished["rating"] == 1500 + finished["change"] > 1500
    assert (await hall.ask("/v1" + finished["replay"].replace("replay", "replays"), ann))["took_part"]

    async def turn_is_known():
        (listed,) = (await hall.ask("/v1/me/rooms", bob if first else ann))["open"]
        return listed["room"] == second and listed["your_turn"]

    await until(turn_is_known)
    ratings = await hall.ask(RATING, bob)
    assert [(each["rank"], each["name"], each["games"]) for each in ratings["entries"]] == [
        (1, "Ann", 1),
        (2, "=Bob()", 1),
    ]
    assert ratings["you"] == ratings["entries"][1]
    assert (await hall.ask(RATING))["you"] is (await hall.ask(RATING, eve))["you"] is None
    record = await hall.ask("/v1/me/record/tictactoe", ann)
    assert (record["games"], record["wins"]) == (1, 1)
    assert record["ratings"][0]["history"] == [[finished["at_unix"], finished["rating"]]]
    assert (await hall.ask(f"/v1/me/results/tictactoe/{room}", ann))["finished"] == [finished]
    assert (await hall.ask(f"/v1/me/results/tictactoe/{room}", eve))["finished"] == []
    assert private not in json.dumps([games, ratings, record])
    assert room not in json.dumps([await hall.ask("/v1/me/rooms", eve), ratings])

    exported = list(csv.DictReader(io.StringIO((await hall.run("results", "export")).lstrip("\ufeff"))))
    assert [(row["name"], row["place"], row["room"]) for row in exported] == [
        ("Ann", "1", room),
        ("'=Bob()", "2", room),
    ]
    assert int(exported[1]["change"]) < 0

    await hall.run("rooms", "delete", "tictactoe", room)
    await hall.run("rooms", "delete", "tictactoe", second)
    games = await hall.ask("/v1/me/rooms", ann)
    assert (games["open"], games["finished"][0]["replay"]) == ([], None)


async def test_paging_erasing_and_striking(host):
    hall, total = host(CONTEST), "/v1/games/contest/leaderboards/total"
    async with hall.client("Ann") as ann, hall.client("Bob", 1) as bob:
        _, (annes, bobs) = await matched("contest", ann, bob)
        for number in range(7):
            await annes.send(Score({annes.you: 2, bobs.you: 2}, history=number > 1))

        async def pages(path, client, key):
            found, cursor = [], ""
            while cursor is not None:
                page = await hall.ask(f"{path}&cursor={cursor}", client)
                found, cursor = found + page[key], page["next"]
            return found

        assert [each["id"] for each in await pages("/v1/me/rooms?limit=2", bob, "finished")] == [
            8,
            7,
            6,
            5,
            4,
        ]
        entries = await pages(f"{total}?limit=1", None, "entries")
        assert sorted((each["rank"], each["name"], each["value"]) for each in entries) == [
            (1, "Ann", 14),
            (1, "Bob", 14),
        ]
        for query in ("limit=0", "limit=x", "cursor=%00", "cursor=1-2-3"):
            assert (await hall.ask(f"{total}?{query}", status=400))["code"] == "bad_request"
        await hall.ask("/v1/games/contest/leaderboards/daily?day=soon", status=400)
        await hall.ask("/v1/games/contest/leaderboards/nothing", status=404)
        await hall.ask("/v1/me/rooms", status=401)
        await hall.ask("/v1/me/record", method="DELETE", status=401)

        assert bobs.you in await hall.run("results", "board", "Contest", "daily")
        assert "Struck" in await hall.run("results", "strike", "contest", "daily", bobs.you)
        assert "no entry" in await hall.run("results", "strike", "contest", "daily", bobs.you, status=1)
        daily = await hall.ask("/v1/games/contest/leaderboards/daily?counts=1", bob)
        assert (daily["you"], daily["counts"]) == (None, [{"value": 2, "players": 1}])

        assert await hall.ask("/v1/me/record", ann, "DELETE") == {"erased": True}
        assert (await hall.ask("/v1/me/rooms", ann))["finished"] == []
        assert (await hall.ask("/v1/me/record/contest", ann))["ratings"] == []
        left = await hall.ask(total, bob)
        assert (left["players"], left["entries"]) == (1, [left["you"]])
        exported = await hall.run("results", "export", "contest")
        assert "Ann" not in exported and annes.you not in exported and exported.count("Bob") == 7
        assert "Erased" in await hall.run("results", "erase", bobs.you)
        assert "Bob" not in await hall.run("results", "export")
        assert (await hall.ask(total))["players"] == 0


async def test_a_hook_is_tried_again_after_a_restart_and_the_host_sees_it_waiting(host, tmp_path):
    file = tmp_path / "site" / "events"
    hall = host(CONTEST, env={"CONTEST_HOOK_FILE": str(file)})
    async with hall.client("Ann") as ann, hall.client("Bob", 1) as bob:
        room, (annes, _) = await matched("contest", ann, bob)
        await annes.send(Score({annes.you: 3}, last=True))

        async def both_failed():
            return (await hall.run("results", "hooks")).count("FileNotFoundError") == 2

        await until(both_failed)
        await hall.restart()
        file.parent.mkdir()

        async def delivered():
            return "Nothing" in await hall.run("results", "hooks")

        await until(delivered)
        assert {line for line in file.read_text().splitlines() if "Result" in line} == {
            json.dumps(["Result", 2, room, {annes.you: 3.0}])
        }
        _, (annes, _) = await matched("contest", ann, bob)
        assert annes.you in annes[table].veterans


@pytest.mark.timeout(0)
async def test_kill_9_under_load_counts_each_result_once(host, pytestconfig):
    hall = host(CONTEST, "--commands-per-second", "100000")
    sent, busy = Counter(), True

    async def keep_scoring(tab, other):
        while busy:
            await tab.send(Score({tab.you: 1, other.you: 0}))
            sent.update([(tab.you, "won"), (tab.you, "played"), (other.you, "played")])
            await asyncio.sleep(0.02)

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(hall.client(f"P{number}", number)) for number in range(4)]
        pairs = [(await matched("contest", *clients[start : start + 2]))[1] for start in (0, 2)]
        scorers = asyncio.gather(*(keep_scoring(*order) for pair in pairs for order in (pair, pair[::-1])))
        for kill in range(pytestconfig.getoption("kills")):
            target = sent.total() + 150

            async def played_on(target=target):
                return sent.total() >= target

            await until(played_on)
            server = hall.servers[kill % len(hall.servers)]
            server.kill()
            await asyncio.to_thread(server.start)
        busy = False
        await asyncio.wait_for(scorers, 120)
        for client, tab in zip(clients, [tab for pair in pairs for tab in pair], strict=True):
            won, played = sent[tab.you, "won"], sent[tab.you, "played"]

            async def counted(client=client, played=played):
                record = await hall.ask("/v1/me/record/contest", client)
                return record["games"] >= played and record

            record = await until(counted)
            assert (record["games"], record["wins"], record["ratings"][0]["games"]) == (played, won, played)
            total = await hall.ask("/v1/games/contest/leaderboards/total", client)
            assert (total["you"]["value"], total["you"]["games"], total["players"]) == (won, played, 4)
