"""A goal that any robot may take, and a robot that must turn."""

from itertools import product

import pytest

from playhall import Refused, replace
from playhall.games.robots.codes import read_code, write_code
from playhall.games.robots.practice import Continue, Hint
from playhall.games.robots.puzzle import play
from playhall.games.robots.state import current, deck, notebooks, review
from tests.robots.playing import CODE, PUZZLE, STRAIGHT, shortest, submit, table, win_round, written


def test_any_robot_may_take_the_goal_only_under_that_rule():
    yellow_goal = write_code(replace(PUZZLE, goal=12))
    _, ada = table("ada", puzzle=yellow_goal)
    with pytest.raises(Refused, match="The yellow robot must take the yellow moon"):
        submit(ada, written("bd br"))
    room, ada = table("ada", puzzle=yellow_goal, any_robot=True)
    submit(ada, written("bd br"))
    assert room[current].standings[0].moves == len(room[deck].optimal) == 2


@pytest.mark.parametrize("moves", ["bd", "rr bd", "bu bd"])
def test_the_robot_that_takes_the_goal_must_itself_have_turned(moves):
    assert play(replace(STRAIGHT, must_turn=False), written(moves)).solved
    room, ada = table("ada", puzzle=write_code(STRAIGHT))
    with pytest.raises(Refused, match="must turn at least once"):
        submit(ada, written(moves))
    submit(ada, written("bd br bl"))
    assert room[current].standings[0].moves == len(room[deck].optimal) == 3


def test_hints_a_second_try_and_the_shared_code_keep_the_rules():
    room, ada = table("ada", practice=True, puzzle=write_code(STRAIGHT))
    for _ in range(5):
        ada.send(Hint(1))
    assert ada[notebooks].hint_length == 3
    submit(ada, ada[notebooks].hint_moves)
    assert read_code(ada[review].last.code) == STRAIGHT
    ada.send(Continue(again=True))
    assert room[current].puzzle == STRAIGHT


def test_a_code_holds_the_rules_and_is_unchanged_without_them():
    assert write_code(PUZZLE) == CODE and not (PUZZLE.any_robot or PUZZLE.must_turn)
    for any_robot, must_turn, goal in product((False, True), (False, True), (0, 15)):
        puzzle = replace(PUZZLE, goal=goal, any_robot=any_robot, must_turn=must_turn)
        assert read_code(write_code(puzzle)) == puzzle


@pytest.mark.parametrize(("any_robot", "must_turn"), [(True, False), (False, True), (True, True)])
def test_the_dealer_measures_puzzles_under_the_rules(any_robot, must_turn):
    room, ada = table("ada", any_robot=any_robot, must_turn=must_turn, difficulty="medium")
    for _ in range(8):
        puzzle, optimal = room[current].puzzle, room[deck].optimal
        assert (puzzle.any_robot, puzzle.must_turn) == (any_robot, must_turn)
        assert play(puzzle, optimal).solved and 5 <= len(optimal) == len(shortest(puzzle)) <= 7
        win_round(room, ada)
