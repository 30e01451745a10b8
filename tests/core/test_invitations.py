"""A room from the lobby waits for its creator, and ownership goes to someone who is there."""

import pytest

from playhall import Command, Game, OwnerChanged, Start, clean_text
from playhall.core.members.membership import Expel
from playhall.core.members.names import NAME_LENGTH_MAX, free_name
from playhall.testing import TestRoom

WALES = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


class Appoint(Command):
    pass


def owners(room):
    return [player for player, member in room.members.people.items() if member.owner]


def invite(**options):
    room = TestRoom(Game("club", **{"seats": 2} | options), creator="ann")
    ann = room.join("ann")
    ann.disconnect()
    return room, ann


@pytest.mark.parametrize("friend_comes_after", [10, 3600])
def test_the_creators_seat_is_held_and_a_friend_stands_in_as_owner(friend_comes_after):
    room, ann = invite()
    room.advance(friend_comes_after)
    room.join("bob")
    room.join("eve")
    room.advance(86_400)
    room.restart()
    assert (room.seats, room.members.phase, owners(room)) == (("ann", "bob"), "waiting", ["bob"])
    ann.connect()
    assert (room.members.phase, owners(room)) == ("playing", ["ann"])
    assert room.members.held == room.members.stand_ins == ()


def test_during_play_the_creator_has_the_usual_grace_and_owns_the_room_again_on_returning():
    room, ann = invite()
    ann.connect()
    room.join("bob")
    ann.disconnect()
    room.advance(60)
    assert (room.seats, owners(room)) == (("bob",), ["bob"])
    ann.connect()
    assert owners(room) == ["ann"]


def test_a_room_from_the_api_holds_no_seat():
    room = TestRoom(Game("club", seats=2))
    room.join("ann").disconnect()
    room.advance(60)
    assert room.seats == ()


@pytest.mark.parametrize("start", ["auto", "ready"])
def test_enough_others_start_without_a_creator_who_is_long_gone(start):
    room, _ = invite(seats=(2, 4), start=start)
    room.advance(60)
    friends = room.join("bob"), room.join("cat")
    for friend in friends if start == "ready" else ():
        friend.send(Start())
    assert (room.seats, room.members.phase) == (("bob", "cat"), "playing")


def test_an_owner_whom_the_creator_chose_stays_one():
    game = Game("club", seats=3)

    @game.command(anytime=True)
    def appoint(room, command: Appoint):
        yield OwnerChanged("bob", True)

    room = TestRoom(game, creator="ann")
    ann, _ = room.join("ann"), room.join("bob")
    ann.send(Appoint())
    ann.disconnect()
    room.advance(600)
    ann.connect()
    assert owners(room) == ["ann", "bob"]


def test_a_kicked_creator_has_lost_the_room():
    room, ann = invite(seats=3)
    room.join("bob")
    room.advance(60)
    room.send(Expel("ann", 1))
    room.advance(1)
    ann.connect()
    assert owners(room) == ["bob"]


def test_ownership_passes_over_those_who_watch_or_are_offline():
    room = TestRoom(Game("club", seats=4))
    ann = room.join("ann")
    room.join("gone watcher", watch=True).disconnect()
    room.join("gone player").disconnect()
    room.join("watcher", watch=True)
    player = room.join("player")
    ann.leave()
    assert owners(room) == ["player"]
    player.leave()
    assert owners(room) == ["watcher"]


@pytest.mark.parametrize(
    "emoji", [WALES, "🇧🇷", "👩🏽\u200d🚀", "👨\u200d👩\u200d👧", "1\ufe0f\u20e3", "❤\ufe0f"]
)
def test_a_name_keeps_an_emoji_whole_or_not_at_all(emoji):
    assert clean_text(f" go\u200b {emoji}{emoji} ") == f"go {emoji}{emoji}"
    for letters in range(1, NAME_LENGTH_MAX + 1):
        name = free_name("x" * letters + emoji * 24, "a", [])
        numbered = free_name(name, "b", [name])
        assert name == "x" * letters + emoji * ((NAME_LENGTH_MAX - letters) // len(emoji))
        assert numbered.replace(emoji, "").lstrip("x") == " 2"


def test_tag_characters_outside_a_flag_are_dropped():
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "a hidden message") + "\U000e007f"
    assert clean_text(f"a{WALES[1:]} \U0001f3f4{hidden}") == "a \U0001f3f4"
