import pytest
from game import PAUSE_SECONDS, TURN_SECONDS, blanks, card, chat, game, scores, table

from playhall import PlayhallStartNow, Refused
from playhall.social import Say
from playhall.testing import TestRoom


@pytest.fixture
def room():
    room = TestRoom(game, seed=1)
    ann, _, _ = room.join("ann"), room.join("bob"), room.join("cat")
    ann.send(PlayhallStartNow())
    return room


def said(room):
    return [line.text for line in room[chat.log].lines if line.player]


def test_the_display_learns_only_the_length_of_the_word(room):
    display, word = room.display(), room[card, "ann"].word
    assert display[blanks].letters == len(word)
    assert word.encode() not in display.received.lower()


@pytest.mark.parametrize("guess", ["{}", "  {}! ", "Is it a {}?"])
def test_a_right_guess_scores_and_is_not_said(room, guess):
    bob, word = room.players["bob"], room[card, "ann"].word
    bob.send(Say("a teapot"))
    bob.send(Say(guess.format(word.upper())))
    assert [scores.of(room, seat) for seat in room.seats] == [1, 2, 0]
    assert said(room) == ["a teapot"]


def test_the_describer_may_not_spell_it_out(room):
    with pytest.raises(Refused, match="gave_it_away"):
        room.players["ann"].send(Say("-".join(room[card, "ann"].word)))


def test_a_phone_that_is_offline_is_not_asked_to_describe(room):
    room.advance(TURN_SECONDS)
    room.players["bob"].disconnect()
    room.advance(PAUSE_SECONDS)
    assert room[table].describers == ("ann", "cat")
