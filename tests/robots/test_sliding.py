"""`view/sliding.test.ts` holds the browser to the same vectors. A move is a colour's and a way's initials."""

import json
from pathlib import Path

import msgspec

from playhall.games.robots.board import Board
from playhall.games.robots.puzzle import Puzzle, play
from tests.robots.playing import written

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/slides.json").read_text())


def test_robots_slide_as_the_shared_vectors_say():
    board = msgspec.convert(VECTORS["board"], Board)
    assert {case["solved"] for case in VECTORS["cases"]} == {True, False}
    for case in VECTORS["cases"]:
        puzzle = Puzzle(board, tuple(case["robots"]), case["goal"], **case.get("rules", {}))
        moves, robots, solved = play(puzzle, written(case["moves"]))
        assert (len(moves), list(robots), solved) == (case["made"], case["end"], case["solved"]), case
