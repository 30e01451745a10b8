"""Displays, starting without waiting, intercepted lines and hints, on a fake clock."""

import pytest

from playhall import AddBot, DeclarationError, PlayhallStartNow, Refused, Start, require
from playhall.social import Say
from playhall.testing import TestRoom
from playhall.testing.checker.budget import check
from tests.party.charades import Dealt, checks_of, make


def gather(*names, game=None, **options):
    room = TestRoom(game or make(), seed=3, **options)
    return room, *(room.join(name) for name in names)


def refusal(player, command):
    with pytest.raises(Refused) as caught:
        player.send(command)
    return caught.value.code


def said(room):
    return [line.text for line in room[room.game.chat.log].lines if line.player]


def test_a_display_is_in_no_list_and_no_log():
    room, ann = gather("ann")
    before = len(room.log), bytes(ann.received)
    display = room.display()
    assert (len(room.log), bytes(ann.received)) == before
    room.join("bob")
    assert list(display.state["members"]["people"]) == ["ann", "bob"]


@pytest.mark.parametrize("fault", [None, "addressed to the display"])
def test_a_display_sees_no_secret_in_an_update_or_a_welcome(fault):
    room, ann, _ = gather("ann", "bob", game=make(fault))
    display = room.display()
    ann.send(PlayhallStartNow())
    word = ann.state["card"]["word"]
    room.verify_clients()
    room.restart()
    assert display.state["clue"]["text"] == "_" * len(word)
    assert "answer" not in display.state
    assert word.encode() in ann.received
    assert word.encode() not in display.received


def test_a_view_knows_whether_it_is_on_the_display():
    room, ann = gather("ann")
    assert room.display().state["place"] == {"on_display": True, "player": ""}
    assert ann.state["place"] == {"on_display": False, "player": "ann"}
    assert room.join("cat", watch=True).state["place"]["on_display"] is False


def test_other_games_have_neither_a_display_nor_the_command():
    room, ann = gather("ann", game=make(party=False))
    with pytest.raises(TypeError, match="party=True"):
        room.display()
    with pytest.raises(Refused, match="unknown_command"):
        ann.send_json("PlayhallStartNow", {})


def test_the_owner_starts_although_one_phone_is_idle_and_another_offline():
    room, ann, bob, cat = gather("ann", "bob", "cat")
    cat.disconnect()
    assert refusal(bob, PlayhallStartNow()) == "not_owner"
    ann.send(PlayhallStartNow())
    assert (room.members.phase, room.seats) == ("playing", ("ann", "bob", "cat"))
    assert refusal(ann, PlayhallStartNow()) == "already_started"


def test_the_fewest_seats_must_be_online():
    room, ann, bob = gather("ann", "bob")
    bob.disconnect()
    assert refusal(ann, PlayhallStartNow()) == "too_few"
    bob.connect()
    ann.send(PlayhallStartNow())
    assert room.members.phase == "playing"


def test_an_owner_who_watches_starts_people_but_not_bots_alone():
    game = make()
    game.bot("idle", when=lambda view: False)(lambda view: None)
    room = TestRoom(game)
    host = room.join("host", watch=True)
    host.send(AddBot("idle"))
    host.send(AddBot("idle"))
    assert refusal(host, PlayhallStartNow()) == "too_few"
    room.join("ann")
    host.send(PlayhallStartNow())
    assert room.members.phase == "playing"


def test_a_start_condition_still_holds():
    game = make()
    game.start_condition(lambda room: require(len(room.seats) % 2 == 0, "odd", "Teams must be even."))
    _, ann, _, _ = gather("ann", "bob", "cat", game=game)
    assert refusal(ann, PlayhallStartNow()) == "odd"


def test_an_intercepted_line_is_neither_sent_nor_stored_and_others_are_said():
    room, ann, bob = gather("ann", "bob")
    for player in (ann, bob):
        player.send(Start())
    word, display = ann.state["card"]["word"], room.display()
    assert refusal(ann, Say(word)) == "gave_it_away"
    bob.send(Say("a horse"))
    logged = len(room.log)
    bob.send(Say(f"\ufeff {word}\r\n"))
    assert (room.game.scores.of(room, "bob"), said(room)) == (1, ["a horse"])
    assert word.encode() not in display.received
    assert len(room.log) == logged + 1
    assert word not in str(room.log[-1])


def test_a_muted_player_cannot_guess():
    _, ann, bob = gather("ann", "bob")
    ann.send(PlayhallStartNow())
    ann.send(Say("/set mute bob"))
    assert refusal(bob, Say(ann.state["card"]["word"])) == "muted"


def test_mistakes_in_declaring_name_the_remedy():
    game = make()
    with pytest.raises(DeclarationError, match=r"\(room, text\)"):
        game.chat.intercept(lambda text: None)
    with pytest.raises(DeclarationError, match="`hint` is a function"):
        checks_of(game, hint=5)


def length(room, dealt):
    return len(dealt.word)


def test_a_length_is_a_leak_until_it_is_declared_a_hint():
    (leak,) = check(checks_of(make()), games=8, moves=20).problems
    assert leak.kind == "leak"
    report = check(checks_of(make(), hint=length), games=8, moves=20)
    assert report.problems == []
    assert report.secrets[f"{Dealt.__name__}.word"] >= 4


def test_a_hint_excuses_nothing_else():
    (leak,) = check(checks_of(make("first letter"), hint=length), games=8, moves=20).problems
    assert "Dealt.word reaches" in leak.message


def test_the_checker_finds_what_only_the_display_is_told():
    (leak,) = check(checks_of(make("shown to nobody"), hint=length), games=8, moves=20).problems
    assert "reaches $display" in leak.message
    assert "display = room.display()" in leak.steps
