import pytest
from checks import checks
from game import Bid, Call, cup, game, table

from playhall import Refused, Start
from playhall.testing import Screen, TestRoom, assert_checks


@pytest.fixture
def room():
    room = TestRoom(game, seed=1)
    for player in [room.join("ann"), room.join("bob"), room.join("cat")]:
        player.send(Start())
    return room


def sixes(room):
    return sum(room[cup, seat].dice.count(6) for seat in room.seats)


def test_players_see_their_own_dice_and_spectators_none(room):
    ann, eve = room.players["ann"], room.join("eve")
    assert len(ann[cup].dice) == 5
    assert eve[cup].dice == ()
    assert eve[table].counts == {"ann": 5, "bob": 5, "cat": 5}
    assert {"name": "Rolled"} in ann.heard  # Another player's roll, without its fields.


@pytest.mark.parametrize(("too_many", "loser"), [(0, "bob"), (1, "ann")])
def test_whoever_was_wrong_loses_a_die(room, too_many, loser):
    room.players["ann"].send(Bid(sixes(room) + too_many, 6))
    room.players["bob"].send(Call())
    assert room[table].counts == {"ann": 5, "bob": 5, "cat": 5, loser: 4}


def test_a_bid_must_rise_and_a_call_needs_a_bid(room):
    ann, bob, _ = room.players.values()
    with pytest.raises(Refused, match="no_bid"):
        ann.send(Call())
    ann.send(Bid(2, 4))
    with pytest.raises(Refused, match="too_low"):
        bob.send(Bid(2, 3))


def test_a_bid_takes_two_presses_and_lets_the_next_player_call(room):
    ann, bob, _ = map(Screen, room.players.values())
    ann.press("3", "die 4")
    assert "ann bid 3 × die 4" in bob.text
    assert "Liar!" in bob.lit
    assert ann.lit == []


def test_a_slow_player_loses_a_die_even_across_a_crash(room):
    room.advance(29)
    room.restart()
    room.advance(1)
    assert room[table].counts["ann"] == 4


def test_the_last_player_with_dice_wins(room):
    room.players["cat"].leave()
    room.advance(30 * 9)
    assert room.members.winners == ("bob",)


def test_the_checker_finds_nothing():
    assert_checks(checks, games=20)
