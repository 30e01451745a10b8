"""Every option has its effect in this game, whether an owner sets it or the room votes for it."""

import pytest

from playhall import Refused
from playhall.games.robots.state import current, polls, review, scores, settings
from tests.robots.playing import CODE, PUZZLE, chat_lines, say, shortest, submit, table, win_round


class Room:
    """Ada owns it, Bob seconds her polls, and Cy is whom they are about."""

    def __init__(self, way):
        self.way = way
        self.state, self.ada, self.bob, self.cy = table("ada", "bob", "cy", puzzle=CODE)

    def decide(self, option):
        say(self.ada, f"/{self.way} {option}")
        if self.way == "poll":
            assert self.state[polls.polling].poll, "It must wait for the vote."
            say(self.bob, "/vote yes")
        assert self.state[polls.polling].poll is None


@pytest.fixture(params=["set", "poll"])
def room(request):
    return Room(request.param)


def test_owner(room):
    room.decide("owner cy")
    say(room.cy, "/set min_moves 2")
    assert room.state[settings].min_moves == 2


def test_demote(room):
    say(room.ada, "/set owner cy")
    room.decide("demote cy")
    say(room.cy, "/set min_moves 2")
    assert room.state[settings].min_moves == 0


def test_mute(room):
    room.decide("mute cy")
    with pytest.raises(Refused, match="muted"):
        say(room.cy, "hello")
    say(room.cy, "/poll new_game")
    assert room.state[polls.polling].poll is None


def test_unmute(room):
    say(room.ada, "/set mute cy")
    room.decide("unmute cy")
    say(room.cy, "hello")
    assert chat_lines(room.state)[-1] == "hello"


def test_kick(room):
    room.decide("kick cy")
    room.state.advance(599)
    with pytest.raises(Refused, match="kicked"):
        room.cy.connect()
    room.state.advance(1)
    room.cy.connect()
    assert "cy" in room.state.seats


@pytest.mark.parametrize("name", ["set_score", "score"])
def test_set_score(room, name):
    room.decide(f"{name} cy 7")
    win_round(room.state, room.cy)
    assert scores.of(room.state, "cy") == 8


def test_reset_scores(room):
    win_round(room.state, room.cy)
    room.decide("reset_scores")
    assert scores.of(room.state, "cy") == 0


@pytest.mark.parametrize("name", ["reset_board", "reset"])
def test_reset_board(room, name):
    submit(room.cy)
    room.decide(name)
    now = room.state[current]
    assert now.puzzle.board != PUZZLE.board and now.puzzle.robots != PUZZLE.robots
    assert (now.number, now.open, now.deadline, len(now.played)) == (2, True, None, 1)
    assert scores.of(room.state, "cy") == 0


@pytest.mark.parametrize("name", ["new_game", "new"])
def test_new_game(room, name):
    submit(room.cy)
    room.decide(name)
    now = room.state[current]
    assert (now.puzzle.board, now.puzzle.robots) == (PUZZLE.board, PUZZLE.robots)
    assert now.puzzle.goal != PUZZLE.goal and now.deadline is None
    assert scores.of(room.state, "cy") == 0 and room.cy[review].last.best is None


def test_poll_time(room):
    room.decide("poll_time 30")
    say(room.cy, "/poll min_moves 2")
    room.state.advance(29)
    assert room.state[settings].min_moves == 0
    room.state.advance(1)
    assert room.state[settings].min_moves == 2


def test_countdown_time(room):
    room.decide("countdown_time 15")
    submit(room.cy)
    assert room.state[current].deadline == 15


def test_puzzles_before_new_board(room):
    room.decide("puzzles_before_new_board 2")
    win_round(room.state, room.cy)
    assert room.state[current].puzzle.board == PUZZLE.board
    win_round(room.state, room.cy)
    assert room.state[current].puzzle.board != PUZZLE.board


@pytest.mark.parametrize("rule", ["any_robot", "must_turn"])
def test_a_rule_holds_from_the_next_puzzle(room, rule):
    room.decide(f"{rule} on")
    assert room.state[current].puzzle == PUZZLE
    win_round(room.state, room.cy)
    assert getattr(room.state[current].puzzle, rule)
    room.decide(f"{rule} off")
    win_round(room.state, room.cy)
    assert not getattr(room.state[current].puzzle, rule)


@pytest.mark.parametrize("name", ["new_game", "reset_board"])
def test_a_poll_to_skip_ends_with_its_round(name):
    room, ada, bob = table("ada", "bob")
    say(ada, f"/poll {name}")
    win_round(room, bob)
    submit(bob)
    room.advance(61)
    assert (room[current].number, room[polls.polling].poll) == (2, None) and room[current].standings


def test_min_moves(room):
    room.decide("min_moves 4")
    win_round(room.state, room.cy)
    assert scores.of(room.state, "cy") == 0


@pytest.mark.parametrize(("difficulty", "lengths"), [("Easy", range(2, 5)), ("HARD", range(8, 15))])
def test_difficulty(room, difficulty, lengths):
    room.decide(f"difficulty {difficulty}")
    win_round(room.state, room.cy)
    assert len(shortest(room.state[current].puzzle)) in lengths


@pytest.mark.parametrize(
    "option", ["practice yes", "puzzle x", "poll_time 29", "countdown_time 0", "puzzles_before_new_board 17"]
)
def test_what_is_no_option_or_out_of_range_changes_nothing(room, option):
    before = room.state[settings], room.state[polls.settings], chat_lines(room.state)
    say(room.ada, f"/{room.way} {option}")
    assert (room.state[settings], room.state[polls.settings], chat_lines(room.state)) == before


def test_the_public_table_runs_on_polls():
    room, ada = table("ada", owned=False)
    say(ada, "/set new_game")
    assert room[current].number == 1
    say(ada, "/poll new_game")
    assert room[current].number == 2
