from random import Random

import pytest

from playhall import Refused, replace
from playhall.games.robots import codes, game
from playhall.games.robots.board import OPEN_SQUARES, random_board
from playhall.games.robots.codes import read_code, write_code
from playhall.games.robots.practice import Continue, GiveUp, Hint
from playhall.games.robots.puzzle import Puzzle, play
from playhall.games.robots.state import Notebook, current, deck, notebooks, review, scores, skill
from tests.robots.playing import CODE, PUZZLE, chat_lines, roundabout, say, shortest, submit, table


def practise(*names, puzzle=CODE):
    return table(*names, **game.presets["Practice alone"], puzzle=puzzle)


def test_a_solution_ends_the_round_at_once_and_the_next_waits_to_be_asked_for():
    room, ada = practise("ada")
    submit(ada, roundabout(PUZZLE, 1))
    result = ada[review].last
    assert (result.best.moves, len(result.optimal), scores.of(room, "ada")) == (4, 3, 0)
    room.advance(100)
    assert (room[current].open, room[current].deadline) == (False, None)
    room.run_jobs = False
    ada.send(Continue())
    ada.send(Continue())
    assert (room[current].number, room[current].open, room[current].started_at) == (2, True, 100)


def test_hints_come_in_steps_and_only_to_who_asks():
    room, ada, bob = practise("ada", "bob")
    optimal, color = room[deck].optimal, PUZZLE.target.color
    ada.send(Hint(1))
    assert ada[notebooks] == Notebook(hint_length=3)
    ada.send(Hint(1))
    assert ada[notebooks] == Notebook(hint_length=3, hint_robots=(color,))
    assert b'"direction"' not in ada.received
    for shown in (1, 2, 3):
        ada.send(Hint(1))
        assert ada[notebooks].hint_moves == optimal[:shown]
    with pytest.raises(Refused, match="no_more_hints"):
        ada.send(Hint(1))
    assert b'"direction"' not in bob.received and bob[notebooks] == Notebook()


def test_giving_up_shows_the_answer_and_the_puzzle_can_be_tried_again():
    room, ada = practise("ada")
    ada.send(Hint(1))
    ada.send(GiveUp(1))
    assert ada[review].last.best is None and play(PUZZLE, ada[review].last.optimal).solved
    ada.send(Continue(again=True))
    assert (room[current].puzzle, room[current].open, ada[notebooks]) == (PUZZLE, True, Notebook())


def test_practice_gets_harder_with_each_perfect_solution_and_easier_after_giving_up():
    room, ada = practise("ada", puzzle="")
    lengths = []
    for _ in range(5):
        lengths.append(len(room[deck].optimal))
        submit(ada)
        ada.send(Continue())
    assert lengths[0] <= 3 and lengths == sorted(set(lengths))
    level = ada[skill].level
    ada.send(GiveUp(6))
    ada.send(Continue())
    assert ada[skill].level == level - 1 and len(room[deck].optimal) in (level, level + 1)


def test_a_longer_solution_a_hinted_one_or_a_second_try_leaves_the_level():
    _, ada = practise("ada")
    submit(ada, roundabout(PUZZLE, 1))
    ada.send(Continue(again=True))
    submit(ada)
    ada.send(Continue())
    ada.send(Hint(3))
    ada.send(Hint(3))
    submit(ada)
    assert ada[skill].level == 1


def test_a_chosen_difficulty_does_not_follow_the_player():
    room, ada = practise("ada")
    say(ada, "/set difficulty easy")
    for _ in range(5):
        submit(ada)
        ada.send(Continue())
        assert len(room[deck].optimal) <= 4
    assert ada[skill].level == 1


@pytest.mark.parametrize("command", [Hint(1), GiveUp(1), Continue()])
def test_a_contest_has_no_hints(command):
    _, ada = table("ada")
    with pytest.raises(Refused, match="not_practice"):
        ada.send(command)


def test_any_puzzle_reads_back_from_its_code():
    random = Random(1)
    for _ in range(40):
        puzzle = Puzzle(random_board(random), tuple(random.sample(OPEN_SQUARES, 5)), random.randrange(16))
        assert read_code(write_code(puzzle)) == puzzle


def test_a_link_opens_its_puzzle_even_with_spaces_round_the_code():
    room, _ = practise("ada", puzzle=f" {CODE}\n")
    assert room[current].puzzle == PUZZLE


def forged(place, value):
    """A code with one byte changed, and a check that fits."""
    body = bytearray(codes.urlsafe_b64decode(CODE)[:30])
    body[place] = value
    return codes.urlsafe_b64encode(body + codes._check(body)).decode()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (CODE[:-1], "cut off"),
        ("<" * 44, "cut off"),
        (CODE.swapcase(), "mistyped"),
        (forged(0, 0), "goal is out of place"),
        (forged(0, PUZZLE.board.goals[1].square), "too close"),
        (forged(20, 0), "rim is out of place"),
        (forged(24, 119), "in the centre"),
        (forged(24, PUZZLE.robots[1]), "two robots"),
        (forged(29, 16), "not on the board"),
        ("A" * 5000, "length <= 200"),
    ],
    ids=range(10),
)
def test_a_bad_link_makes_no_room_and_names_the_cause(code, cause):
    with pytest.raises(Refused, match=cause):
        practise(puzzle=code)


def test_a_link_to_a_puzzle_of_one_move_deals_another_and_says_so():
    nearly = replace(PUZZLE, robots=play(PUZZLE, shortest(PUZZLE)[:-1]).robots)
    room, _ = practise("ada", puzzle=write_code(nearly))
    assert len(shortest(room[current].puzzle)) >= 2
    assert "Here is another" in chat_lines(room)[-1]
