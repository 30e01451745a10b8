"""Talking to one's team."""

import pytest

from playhall import DeclarationError
from playhall.social import Polls, Say
from playhall.testing import TestRoom
from tests.social.sides import chat, game


def team_lines(player):
    return [(line["name"], line["text"]) for line in player.state["team_chat"]["lines"]]


def answer(player, text):
    player.send(Say(text))
    return player[chat.private].lines[-1].text


def test_a_team_line_reaches_the_team_and_its_newcomers_and_nobody_else():
    room = TestRoom(game)
    ann, bob, cat, eve = (room.join(name, watch=name == "eve") for name in ("ann", "bob", "cat", "eve"))
    before = bytes(bob.received), bytes(eve.received)
    ann.send(Say("/Team  go left"))
    assert (bob.received, eve.received) == before
    room.restart()
    for player in (ann, cat, room.join("dan")):
        assert team_lines(player) == [("ann", "go left")]
    assert b"go left" not in bob.received + eve.received
    assert answer(eve, "/team hello") == "You are in no team."
    assert answer(bob, "/team") == "Type what to say after /team."


def test_a_mute_covers_chat_commands_but_not_help():
    room = TestRoom(game)
    ann, cat = room.join("ann"), room.join("cat")
    ann.send(Say("/set mute cat"))
    assert answer(cat, "/team psst") == "You are muted in this room."
    assert team_lines(ann) == []
    assert "/team <text>" in answer(cat, "/help")


def test_polls_given_the_game_say_what_they_take():
    with pytest.raises(DeclarationError, match=r"Polls\(chat\)"):
        Polls(game)
