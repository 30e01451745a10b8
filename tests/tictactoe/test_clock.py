"""The turn clock: one allowance for a lost connection, and claiming the win among friends."""

import pytest

from playhall import AddBot, Refused, Start
from playhall.games.tictactoe import game
from playhall.games.tictactoe.rules import Place, board
from playhall.social import PlayhallClaim
from playhall.social.clock import PlayhallPresent
from playhall.testing import TestRoom
from tests.tictactoe.test_rules import drawn, play, result

PLAYING = ("playing", None, ())


def meet(**options):
    room = TestRoom(game, **options)
    return room, room.join("ann"), room.join("bob")


@pytest.mark.parametrize("silent", [False, True])
@pytest.mark.parametrize("seconds_left", [19, 13, 9, 3, 0.1])
def test_a_ten_second_outage_costs_no_game_at_any_point_of_the_turn(seconds_left, silent):
    room, ann, _ = meet()
    ann.send(PlayhallPresent())
    room.advance(20 - seconds_left)
    if not silent:
        ann.disconnect()
    room.advance(10)
    ann.connect()
    room.advance(2)
    ann.send(Place(4))
    assert drawn(room) == "... .x. ..."


def test_the_allowance_is_fifteen_seconds_once_a_game_for_each_player():
    room, ann, bob = meet()
    for player, cell in ((ann, 0), (bob, 4)):
        player.disconnect()
        room.advance(34.9)
        room.restart()
        player.connect()
        player.send(Place(cell))
    ann.disconnect()
    room.advance(20)
    assert result(room) == ("finished", "timeout", ("bob",))
    ann.connect()
    for player in (ann, bob):
        player.send(Start())
    bob.disconnect()
    room.advance(34.9)
    assert result(room) == PLAYING
    room.advance(0.2)
    assert result(room) == ("finished", "timeout", ("ann",))


def test_a_page_that_answers_the_roll_call_gets_no_more_time_and_a_late_answer_takes_none_away():
    room, ann, bob = meet()
    for player in (ann, bob):
        player.send(PlayhallPresent())
    room.advance(23)
    ann.send(PlayhallPresent(room[board].deadline))
    ann.send(Place(0))
    room.advance(20)
    ann.send(PlayhallPresent(room[board].deadline))
    bob.send(PlayhallPresent())
    assert result(room) == PLAYING
    bob.send(PlayhallPresent(room[board].deadline))
    assert result(room) == ("finished", "timeout", ("ann",))


def test_an_outage_on_the_rivals_turn_earns_nothing():
    room, ann, bob = meet()
    bob.disconnect()
    room.advance(10)
    bob.connect()
    ann.send(Place(0))
    room.advance(20)
    assert result(room) == ("finished", "timeout", ("ann",))


def test_among_friends_the_first_move_has_no_clock_and_a_timeout_is_a_choice():
    room, ann, bob = meet(creator="ann")
    room.advance(3600)
    assert (result(room), room[board].deadline) == (PLAYING, None)
    ann.send(Place(0))
    first = PlayhallClaim(room[board].deadline)
    with pytest.raises(Refused, match="not_overdue"):
        ann.send(first)
    room.advance(3600)
    with pytest.raises(Refused, match="your_turn"):
        bob.send(first)
    play(room, 4, 1)
    room.advance(20)
    with pytest.raises(Refused, match="not_overdue"):
        ann.send(first)
    ann.send(PlayhallClaim(room[board].deadline))
    assert result(room) == ("finished", "timeout", ("ann",))


def test_a_bot_from_the_lobby_waits():
    room = TestRoom(game, creator="ann")
    ann = room.join("ann")
    ann.send(AddBot("easy"))
    ann.send(Place(0))
    room.advance(3600)
    assert (result(room), room[board].turn) == (PLAYING, "ann")


def test_leaving_before_the_first_move_forfeits_and_the_board_keeps_the_name():
    room, ann, _ = meet(creator="ann")
    ann.leave()
    assert (result(room), room[board].left) == (("finished", "left", ("bob",)), {"ann": "ann"})
