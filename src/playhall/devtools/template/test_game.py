import pytest
from checks import checks
from game import Guess, game, secret, table

from playhall import Refused
from playhall.testing import TestRoom, assert_checks


def test_players_take_turns_until_one_finds_the_number():
    room = TestRoom(game, seed=1)
    ann, bob = room.join("ann"), room.join("bob")
    number = room[secret].number

    with pytest.raises(Refused, match="not_your_turn"):
        bob.send(Guess(number))
    ann.send(Guess(number - 1))
    assert bob[table].low == number
    bob.send(Guess(number))

    assert room.members.winners == ("bob",)


def test_the_turn_passes_when_a_player_leaves():
    room = TestRoom(game)
    ann, bob = room.join("ann"), room.join("bob")
    ann.leave()
    assert bob[table].turn == "bob"


def test_random_games_show_no_fault_and_no_leak():
    assert_checks(checks, games=10)
