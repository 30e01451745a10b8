"""`view/sliding.test.ts` holds the browser to the same vectors. A move is a colour's and a way's initials."""

import json
from pathlib import Path

import msgspec

from playhall.games.robots.board import COLORS, Board
from playhall.games.robots.puzzle import Move, Puzzle, play
from playhall.games.robots.solver import DIRECTIONS

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/slides.json").read_text())
MOVES = {color[0] + way[0]: Move(color, way) for color in COLORS for way in DIRECTIONS}


def test_robots_slide_as_the_shared_vectors_say():
    board = msgspec.convert(VECTORS["board"], Board)
    assert {case["solved"] for case in VECTORS["cases"]} == {True, False}
    for case in VECTORS["cases"]:
        puzzle = Puzzle(board, tuple(case["robots"]), case["goal"])
        moves, robots, solved = play(puzzle, map(MOVES.get, case["moves"].split()))
        assert (len(moves), list(robots), solved) == (case["made"], case["end"], case["solved"]), case
