"""Seats, readiness, late joining, owners, grace and names."""

import pytest

import playhall
from playhall import (
    AddBot,
    Command,
    Finished,
    Game,
    Refused,
    RemoveBot,
    Rename,
    Sit,
    Start,
    clean_text,
    name_key,
)
from playhall.core.members.membership import Expel
from playhall.core.members.names import NAME_LENGTH_MAX, free_name
from playhall.testing import TestRoom


class End(Command):
    pass


class Wave(Command):
    pass


Lifecycle = (
    playhall.Created | playhall.Started | playhall.Joined | playhall.Left | playhall.WentOffline
) | playhall.CameBack


def room_with(names, seats=2, matched=(), **options):
    game = Game("club", seats=seats, **options)
    game.bot("idle", when=lambda view: False)(lambda view: None)
    events = []

    @game.command
    def end(room, command: End):
        yield Finished((room.player,))

    @game.command(spectators=True, anytime=True)
    def wave(room, command: Wave):
        return None

    @game.on
    def note(room, action: Lifecycle):
        events.append(type(action).__name__)

    room = TestRoom(game, matched=matched)
    room.events = events
    return room, *(room.join(name) for name in names.split())


def refusal(player, command):
    with pytest.raises(Refused) as caught:
        player.send(command)
    return caught.value.code


def test_the_first_to_come_are_seated_and_the_rest_watch():
    room, _, _, cat = room_with("ann bob cat")
    assert (room.seats, room.members.phase) == (("ann", "bob"), "playing")
    assert refusal(cat, Sit()) == "no_seat"
    assert refusal(cat, End()) == "not_seated"
    cat.send(Wave())


def test_a_watcher_takes_a_seat_only_by_asking():
    room, ann = room_with("ann")
    eve = room.join("eve", watch=True)
    assert room.seats == ("ann",)
    assert refusal(eve, Start()) == "not_seated"
    eve.send(Sit())
    assert room.members.phase == "playing"
    assert refusal(ann, Sit()) == "already_seated"


def test_moves_are_for_the_time_of_play():
    room, ann = room_with("ann")
    assert refusal(ann, End()) == "not_started"
    room.join("bob")
    ann.send(End())
    assert refusal(ann, End()) == "finished"
    assert refusal(ann, Start()) == "finished"


def test_a_game_does_not_start_against_someone_who_is_offline():
    room, ann = room_with("ann")
    ann.disconnect()
    room.join("bob")
    assert room.members.phase == "waiting"
    ann.connect()
    assert room.members.phase == "playing"


def test_a_ready_game_waits_for_every_seat():
    room, ann, bob, cat = room_with("ann bob cat", seats=(2, 4), start="ready")
    ann.send(Start())
    bob.send(Start())
    assert room.members.phase == "waiting"
    cat.leave()
    assert room.members.phase == "playing"
    assert refusal(ann, Start()) == "already_started"


def test_a_rematch_needs_both_players():
    room, ann, bob = room_with("ann bob", rematch=True)
    ann.send(End())
    ann.send(Start())
    assert (room.members.phase, room.members.winners) == ("finished", ("ann",))
    bob.send(Start())
    assert (room.members.phase, room.members.winners, room.members.round) == ("playing", (), 2)


def test_a_game_that_ended_before_it_began_stays_ended():
    room, ann = room_with("ann", seats=(1, 3), start="ready")
    bob = room.join("bob")
    ann.send(Start())
    room.game.rules.commands["End"].anytime = True
    ann.send(End())
    bob.leave()
    assert room.members.phase == "finished"


@pytest.mark.parametrize("late_join", [False, True])
def test_joining_late(late_join):
    room, *_ = room_with("ann bob cat", seats=(2, 4), late_join=late_join)
    assert ("cat" in room.seats) == late_join


def test_after_goes_round_the_table():
    room, *_ = room_with("ann bob cat", seats=3)
    assert [room.after(player) for player in ("ann", "cat", "eve", None)] == ["bob", "ann", "ann", "ann"]
    assert room.after("ann", among={"ann", "cat"}) == "cat"
    assert room.after("ann", among={"ann"}) == "ann"
    with pytest.raises(LookupError, match="nobody"):
        room.after("ann", among=())


def test_reserved_seats_are_kept_from_strangers():
    room, eve, _ = room_with("eve ann", matched=("ann", "bob"))
    assert (room.seats, room.members.phase) == (("ann", "bob"), "waiting")
    room.advance(60)
    assert room.seats == ("ann",)
    assert refusal(eve, Sit()) == "no_seat"


def test_offline_becomes_left_after_the_grace_period_unless_one_comes_back():
    room, ann, bob = room_with("ann bob", grace_seconds=30)
    ann.disconnect()
    bob.disconnect()
    room.advance(29)
    bob.connect()
    assert room.seats == ("ann", "bob")
    room.advance(1)
    assert room.seats == ("bob",)
    assert room.events == [
        *("Created", "Joined", "Joined", "Started", "WentOffline", "WentOffline", "CameBack", "Left")
    ]


def test_an_absent_player_leaves_even_if_the_games_handler_fails_and_no_half_dealt_game_starts():
    room, ann, bob, cat = room_with("ann bob cat", seats=(2, 3), start="ready")
    room.machine.report = lambda message, error: None

    @room.game.on
    def fail(room, action: playhall.Started):
        raise RuntimeError

    ann.send(Start())
    bob.send(Start())
    cat.disconnect()
    room.advance(60)
    assert (room.seats, room.members.phase) == (("ann", "bob"), "waiting")


def test_the_first_to_come_owns_the_room_and_a_person_inherits_it():
    room, ann = room_with("ann", seats=4)
    ann.send(AddBot("idle"))
    bob = room.join("bob")
    assert refusal(bob, AddBot("idle")) == "not_owner"
    assert refusal(ann, AddBot("genius")) == "unknown_bot"
    ann.leave()
    assert [player for player, member in room.members.people.items() if member.owner] == ["bob"]


def test_an_ownerless_room_gets_no_owner():
    room = TestRoom(Game("table", seats=2), owned=False)
    room.join("ann")
    assert not room.members.people["ann"].owner


def test_a_kicked_player_stays_out_for_the_time_given():
    room, _, bob = room_with("ann bob")
    room.send(Expel("bob", 120))
    room.restart()
    with pytest.raises(Refused, match=r"kicked.*2 min"):
        bob.connect()
    room.advance(120)
    bob.connect()
    assert "bob" in room.members.people


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("ANN", "name_taken"),
        (" a\u200bn n ", "name_taken"),
        ("аnn", "name_taken"),
        ("ΑΝΝ", "name_taken"),
        ("ａｎｎ", "name_taken"),
        ("\u3164\u200d", "bad_name"),
        ("", "bad_name"),
        ("x" * 25, "bad_name"),
        ("x" * 201, "bad_arguments"),
    ],
)
def test_names_that_are_refused(name, code):
    _, _, bob = room_with("ann bob")
    assert refusal(bob, Rename(name)) == code


def test_a_name_and_colour_are_cleaned():
    room, ann = room_with("ann")
    ann.send(Rename("  Ann\r\n\u202eLee\ufeff ", "#AABBCC"))
    assert (room.members.people["ann"].name, room.members.people["ann"].color) == ("Ann Lee", "#aabbcc")


def test_scripts_and_emoji_survive_cleaning():
    for name in ("می\u200cخواهم", "👩\u200d🚀", "Zoë", "李雷"):
        assert clean_text(name) == name
    assert name_key("Воb") == name_key("Bob") != name_key("Rob")


def test_a_taken_name_is_numbered_within_the_limit():
    long = "x" * 40
    first = free_name(long, "a", [])
    second = free_name(long, "b", [first])
    assert second.endswith(" 2")
    assert len(first) == NAME_LENGTH_MAX >= len(second)
    assert free_name(None, "a", []) == free_name(" ", "a", []) != ""


def test_an_owner_removes_a_bot_but_no_person_and_not_in_mid_game():
    room, ann, bob = room_with("ann bob", seats=(2, 3), start="ready")
    ann.send(AddBot("idle"))
    bot = room.seats[-1]
    assert refusal(bob, RemoveBot(bot)) == "not_owner"
    assert refusal(ann, RemoveBot("bob")) == "not_a_bot"
    ann.send(RemoveBot(bot))
    assert tuple(room.members.people) == room.seats == ("ann", "bob")
    ann.send(AddBot("idle"))
    ann.send(Start())
    bob.send(Start())
    assert refusal(ann, RemoveBot(room.seats[-1])) == "already_started"


def picky_room(**options):
    game = Game("picky", seats=(2, 4), **options)

    @game.start_condition
    def has_a_captain(room):
        names = [member.name for member in room.members.people.values()]
        playhall.require("Captain" in names, "no_captain", "Someone must be the Captain.")

    room = TestRoom(game)
    return room, *(room.join(name) for name in ("ann", "bob", "cat"))


def test_the_game_starts_as_soon_as_any_command_meets_its_start_condition():
    room, ann, _, _ = picky_room()
    room.advance(1)
    assert room.members.phase == "waiting"
    ann.send(Rename("Captain"))
    room.advance(0)
    assert (room.members.phase, room.members.round) == ("playing", 1)


def test_a_start_condition_tells_whoever_is_ready_why_not_and_keeps_nobody_from_leaving():
    room, ann, bob, cat = picky_room(start="ready")
    assert refusal(ann, Start()) == "no_captain"
    cat.send(Rename("Captain"))
    ann.send(Start())
    bob.send(Start())
    cat.leave()
    room.restart()
    room.advance(1)
    assert (room.seats, room.members.phase) == (("ann", "bob"), "waiting")
    bob.send(Rename("Captain"))
    room.advance(0)
    assert room.members.phase == "playing"
