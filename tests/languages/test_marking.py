"""Marked text is English to every program, and carries its key and values beside that."""

import pickle

import pytest

from playhall import Phrase, Refused, Start, t, tn
from playhall.core.declare.codec import to_json
from playhall.social import Say
from playhall.testing import TestRoom
from tests.languages.snap import Bet, Draw, chat, game
from tests.social import parlour


def test_values_are_filled_in_once_and_stay_text():
    text = t("{name} has {cards} {}.", name="{cards}", cards=tn("{count} card", "{count} cards", count=2))
    assert text == "{cards} has 2 cards {}."
    cards = Phrase("{count} card", {"count": 2}, "{count} cards")
    assert Phrase.of(text) == Phrase("{name} has {cards} {}.", {"name": "{cards}", "cards": cards})
    assert Phrase.of(pickle.loads(pickle.dumps(text))) == Phrase.of(text)  # As to and from a job.
    assert Phrase.of(text + "!") is None


def test_a_value_that_the_text_does_not_name_is_not_sent():
    assert Phrase.of(t("{name} draws.", name="Ann", card="ace", count=3)).values == {"name": "Ann"}
    assert Phrase.of(tn("card", "cards", count=3, context="hand")).values == {"count": 3, "context": "hand"}


def test_a_system_line_keeps_its_english_and_adds_its_key():
    room = TestRoom(game)
    ann = room.join("Ann")
    ann.send(Start())
    ann.send(Draw())
    line = to_json(room[chat.log].lines[-1])
    assert (line["text"], line["phrase"]) == (
        "Ann draws.",
        {"key": "{name} draws.", "values": {"name": "Ann"}},
    )
    with pytest.raises(Refused) as refusal:
        ann.send(Bet(5))
    assert (type(refusal.value.message), refusal.value.message) == (str, "You do not have 5 chips.")


def test_lines_that_nobody_marked_have_no_phrase_so_they_show_as_written():
    room, ann = parlour.gather("Ann")
    ann.send(Say("Public rooms"))
    assert "phrase" not in to_json(room[parlour.chat.log].lines[-1])
    assert to_json(parlour.chat.announce("Ann joined.")) == {"text": "Ann joined."}
