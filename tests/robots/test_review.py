from itertools import product
from random import Random

import pytest

from playhall import Refused, replace
from playhall.games.robots import review
from playhall.games.robots.board import COLORS
from playhall.games.robots.puzzle import Move, Solution, play
from playhall.games.robots.review import Examine, follow
from playhall.games.robots.solver import DIRECTIONS
from playhall.games.robots.state import Line, lines
from tests.robots.playing import CODE, PUZZLE, STRAIGHT, shortest, submit, table, win_round, written

EVERY_MOVE = [Move(color, way) for color in COLORS for way in DIRECTIONS]


@pytest.mark.parametrize("puzzle", [PUZZLE, STRAIGHT, replace(PUZZLE, goal=9, any_robot=True)], ids=range(3))
def test_the_first_stray_move_agrees_with_a_list_of_every_shortest_solution(puzzle):
    every = [moves for moves in product(EVERY_MOVE, repeat=3) if play(puzzle, moves).solved]
    optimal, random, seen = shortest(puzzle), Random(0), set()
    for _ in range(60):
        start = random.choice(every)[: random.randrange(3)]
        moves = play(puzzle, (*start, *random.choices(EVERY_MOVE, k=3))).moves
        wanted = max(n for n in range(min(len(moves), 3) + 1) if any(way[:n] == moves[:n] for way in every))
        kept, way = follow(puzzle, optimal, moves)
        assert (kept, way[:kept]) == (wanted, moves[:wanted]) and way in every
        seen.add(kept)
    assert seen >= {0, 1, 2}


def test_another_shortest_line_than_the_dealers_is_no_detour():
    puzzle = replace(PUZZLE, goal=14)
    one, other = written("gr yu yl rd yd yl rr yd yr yu"), written("gr yu yl rd yd rr yl yd yr yu")
    assert follow(puzzle, one, other[:9]) == (9, other)


def test_a_search_that_runs_out_of_time_blames_no_move(monkeypatch):
    monkeypatch.setattr(review, "solve_puzzle", lambda *_, **__: Solution(None, proven=False))
    assert follow(PUZZLE, shortest(PUZZLE), written("rd gr"))[0] is None


def test_each_player_learns_of_their_own_line_once_the_round_is_over():
    room, ada, bob, cy = table("ada", "bob", "cy", puzzle=CODE)
    submit(ada, written("rd rr bu rd"))
    submit(bob)
    with pytest.raises(Refused, match="wrong_round"):
        cy.send(Examine(1, written("rd")))
    assert ada[lines] == Line()
    room.advance(60)
    assert (ada[lines].kept, ada[lines].shortest, bob[lines].kept) == (2, shortest(PUZZLE), 3)
    assert cy[lines] == Line() and b'"up"' not in cy.received
    cy.send(Examine(1, written("rd")))
    cy.send(Examine(1, written("gr")))
    assert (cy[lines].moves, cy[lines].kept) == (written("rd"), 1)
    win_round(room, bob)
    assert (ada[lines], bob[lines].round) == (Line(), 2)


def test_a_line_is_examined_when_its_player_is_back_even_after_a_restart():
    room, ada, _ = table("ada", "bob", puzzle=CODE)
    submit(ada, written("bu rd rr rd"))
    ada.disconnect()
    room.advance(60)
    assert not room[lines, "ada"].examined
    room.restart()
    ada.connect()
    assert (ada[lines].examined, ada[lines].kept) == (True, 0)
