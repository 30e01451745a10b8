"""Rooms that hold their seats or have their own grace period, and the example that shows them."""

import asyncio
import random
import sys
import time
from pathlib import Path

import pytest

import playhall
from playhall import Refused, Start, YourTurn
from playhall.core.members.membership import Connect, CreateRoom, Disconnect, Expel, Profile
from playhall.games.tictactoe.rules import Place, board
from playhall.games.tictactoe.rules import game as tictactoe
from playhall.hall import retention
from playhall.hall.admin import Admin
from playhall.hall.hall import Hall
from playhall.loading import load_game
from playhall.results.rows import under
from playhall.settings import Settings
from playhall.storage.interface import RoomKey
from playhall.testing import GameFault, Screen, TestHall, TestRoom
from tests.faults.fakes import FakeClockLoop, InlineWorkers, MemoryStorage

DAY = 86_400
LEISURELY = {"leisurely": True}
THIN_ICE = Path(__file__).parents[2] / "examples/thin_ice"
thin_ice = load_game(str(THIN_ICE))
rules = sys.modules[thin_ice.rules.moves.list_moves.__module__]


def visit(room, name, *commands, then=DAY):
    player = room.join(name)
    for command in commands:
        player.send(command)
    player.disconnect()
    room.advance(then)


def test_two_who_are_never_online_together_finish_a_game_and_begin_the_rematch():
    room = TestRoom(tictactoe, creator="ann", settings=LEISURELY)
    visit(room, "ann")
    visit(room, "bob")
    assert (room.members.phase, room[board].turn) == ("playing", "ann")
    for name, cell in zip(["ann", "bob"] * 3, [0, 3, 1, 4, 2], strict=False):
        visit(room, name, Place(cell), then=2 * DAY)
        room.restart()
    assert (room.members.winners, room[board].ending) == (("ann",), "line")
    visit(room, "bob", Start())
    assert room.members.phase == "finished"
    visit(room, "ann", Start())
    assert (room.members.round, room[board].turn) == (2, "bob")
    assert room.members.people["ann"].owner


def test_only_seats_are_held_and_leaving_still_gives_one_up():
    room = TestRoom(tictactoe, settings=LEISURELY)
    for name in ("ann", "bob", "watcher"):
        visit(room, name, then=61)
    assert list(room.members.people) == ["ann", "bob"]
    room.join("ann").leave()
    assert room.members.winners == ("bob",)


def test_the_clock_of_a_game_over_days_runs_while_nobody_is_there():
    hall = TestHall(thin_ice)
    room = hall.room(matched=["ann", "bob"], queue="Over days")
    visit(room, "ann", then=DAY - 1)
    late = room[rules.ice].turn
    assert hall.waiting_for(late) == [room]
    hall.advance(1)
    assert hall.results[0].players[late].place == 2
    assert hall.rating(late, "Over days") < 1500
    assert hall.rating(late) is None


def test_a_table_that_starts_when_ready_waits_for_each_seats_word():
    room = TestRoom(thin_ice, settings=thin_ice.presets["Over days"])
    visit(room, "ann")
    visit(room, "bob", Start())
    visit(room, "cat", Start())
    assert room.members.phase == "waiting"
    visit(room, "ann", Start(), then=0)
    assert set(room[rules.ice].floes) == {"ann", "bob", "cat"}


@pytest.mark.parametrize(("queue", "seconds"), [("", 60), ("Blitz", 24)])
def test_a_room_has_its_own_grace_period(queue, seconds):
    room = TestRoom(thin_ice, settings=thin_ice.presets.get(queue))
    visit(room, "ann", then=seconds - 0.5)
    assert room.seats == ("ann",)
    room.advance(0.5)
    assert room.seats == ()


class Pace(playhall.State):
    slow: bool = True
    grace: float = 5


class Change(playhall.Command):
    values: dict[str, bool | float]


def paced():
    game = playhall.Game("paced", seats=2)
    pace = game.settings(Pace)
    game.when_offline(hold_seats=lambda room: room[pace].slow, grace_seconds=lambda room: room[pace].grace)
    game.waiting_for(lambda room: room.seats[0] if room.members.phase == "playing" else None)

    @game.command
    def change(room: playhall.Context, command: Change):
        yield playhall.Configured(command.values)

    @game.hook
    async def tell(event: YourTurn):
        pass

    return game


def test_the_terms_follow_the_settings_and_an_absent_player_is_told_of_their_turn():
    hall = TestHall(paced())
    room = hall.room()
    visit(room, "ann")
    bob = room.join("bob")
    assert [(turn.player, turn.online) for turn in hall.run_hooks()] == [("ann", False)]
    with pytest.raises((GameFault, Refused), match="grace_seconds"):
        bob.send(Change({"grace": -1}))
    bob.send(Change({"slow": False}))
    room.advance(0)
    assert room.seats == ("bob",)


def test_wrong_terms_name_the_remedy():
    with pytest.raises(playhall.DeclarationError, match="grace_seconds=lambda"):
        playhall.Game("numbered", seats=2).when_offline(grace_seconds=600)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_thin_ice_is_played_through_its_view_and_places_everyone(count):
    hall, chance, names = TestHall(thin_ice), random.Random(count), ["ann", "bob", "cat", "dan"][:count]
    room = hall.room(matched=names)
    screens = {name: Screen(room.join(name)) for name in names}
    while turn := room[rules.ice].turn:
        screens[turn].press(chance.choice(screens[turn].lit))
    ranking = list(hall.results[0].players)
    assert ranking[:0:-1] == list(room[rules.ice].out)
    assert [each.name for each in hall.leaderboard("rating").entries] == ranking
    assert hall.profile(ranking[0]).streak == hall.leaderboard("wins").entries[0].value == 1
    again = hall.room(matched=names)
    for name in names:
        again.join(name)
    assert list(again[rules.ice].floes)[-1] == ranking[0]


def test_retention_spares_a_game_in_play_and_an_invitation_while_it_lasts(monkeypatch):
    loop, storage = FakeClockLoop(), MemoryStorage()
    monkeypatch.setattr(time, "time", lambda: 2e9 + loop.time())
    for name in (
        "retention.ROUND",
        "retention.WATCH",
        "rooms.table.ROUND",
        "clock.BEAT",
        "results.counter.POLL",
    ):
        monkeypatch.setattr(f"playhall.hall.{name}_SECONDS", DAY / 24)

    monkeypatch.setattr("playhall.hall.results.open_games.SEATS_PER_SWEEP", 1)

    async def run():
        hall = Hall([tictactoe], storage, Settings(keep_days=1), workers=InlineWorkers())
        hall.spawn(retention.Retention(hall).run())

        async def come_and_go(name, player, settings=LEISURELY):
            room = hall.room(RoomKey("tictactoe", name), CreateRoom(settings, creator="ann", casual=True))
            await room.execute(Connect(Profile(player)))
            await room.execute(Disconnect((player,)))
            return room

        async def kept_after(days):
            await asyncio.sleep(days * DAY)
            assert not hall.rooms
            return sorted(each.name for each in storage.records.values())

        await come_and_go("quick", "ann", {})
        for name in ("invitation", "in-play"):
            await come_and_go(name, "ann")
        assert await kept_after(3) == ["in-play", "invitation"]
        await come_and_go("in-play", "bob")
        await come_and_go("deleted", "cat")
        assert await kept_after(1) == ["deleted", "in-play", "invitation"]
        await Admin(hall).delete("tictactoe", "deleted")
        assert await kept_after(8) == ["in-play"]
        seats = [row for row, _ in await storage.results.scan(*under("open"), 10)]
        assert seats == ["open/ann/tictactoe/in-play", "open/bob/tictactoe/in-play"]
        assert [each.your_turn for each in (await hall.results.games_of("ann")).open] == [True]
        await (await come_and_go("in-play", "bob")).execute(Expel("ann", 0))
        assert await kept_after(2) == []
        assert await storage.results.scan(*under("spared"), 1) == []
        await hall.stop()

    try:
        loop.run_until_complete(run())
    finally:
        loop.close()
