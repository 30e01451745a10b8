"""One visitor cannot take a room from its owner, or spoil a public table for the next."""

import pytest

from playhall import Game, Refused
from playhall.social import Chat, PlayhallPropose, PlayhallSetOption, PlayhallVote, Polls
from playhall.testing import TestRoom
from tests.social.parlour import chat, gather, say, settings, texts


@pytest.mark.parametrize("typed", ["kick Ada", "mute Ada", "demote Ada", "owner Bo"])
def test_a_lone_voter_cannot_unseat_an_owner_who_stepped_out(typed):
    room, ada, bo = gather("Ada", "Bo")
    before = room.members.people["Ada"].owner, room.members.people["Bo"].owner
    say(bo, f"/poll {typed}")
    room.advance(120)
    assert texts(room)[-1].startswith("Poll failed, 1 to 0, as it takes 2 votes")
    ada.disconnect()
    assert say(bo, f"/poll {typed}") == "That takes two votes, and only you can vote."
    assert (room.members.people["Ada"].owner, room.members.people["Bo"].owner) == before
    assert not chat.is_muted(room, "Ada")


def test_an_owner_who_leaves_during_the_poll_is_not_barred_by_one_vote():
    room, ada, bo = gather("Ada", "Bo")
    say(bo, "/poll kick Ada")
    ada.leave()
    ada.connect()
    assert "Ada" in room.members.people


def test_a_stand_in_cannot_throw_the_creator_out_alone():
    game = Game("pair", seats=3)
    talk = Chat(game)
    Polls(talk)
    room = TestRoom(game, creator="Ada")
    bo = room.join("Bo")
    room.advance(60)
    assert room.members.people["Bo"].owner
    for kind, code in ((PlayhallSetOption, "stand_in"), (PlayhallPropose, "lone_voter")):
        with pytest.raises(Refused, match=code):
            bo.send(kind("kick", ("Ada",)))
    cy = room.join("Cy")
    bo.send(PlayhallPropose("kick", ("Ada",)))
    cy.send(PlayhallVote(1, True))
    assert room.seats == ("Bo", "Cy")


@pytest.mark.parametrize("owned", [False, True])
def test_an_emptied_public_table_returns_to_the_hosts_defaults_and_lifts_its_mutes(owned):
    room, ada, bo = gather("Ada", "Bo", owned=owned, settings={"rounds": 7})
    bo.disconnect()
    for typed in ("rounds 1", "hints on", "mute Bo"):
        say(ada, f"/poll {typed}")
    room.join("Cy").leave()
    assert (room[settings].rounds, chat.is_muted(room, "Bo")) == (1, True)
    ada.disconnect()
    room.advance(60)
    bo.connect()
    found = room[settings].rounds, room[settings].hints, chat.is_muted(room, "Bo")
    assert found == ((1, True, True) if owned else (7, False, False))
