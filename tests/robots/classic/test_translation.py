"""The parts that need no server."""

import json
from collections import Counter
from random import Random

import pytest

from playhall import Refused, replace
from playhall.games.robots.board import CENTRE, random_board
from playhall.games.robots.classic import incoming
from playhall.games.robots.classic.dialects import EarlyDialect
from playhall.games.robots.classic.table import Table
from playhall.games.robots.classic.walls import wall_rows
from playhall.games.robots.puzzle import Move
from playhall.games.robots.rules import Submit
from playhall.games.robots.state import Round, Settings, current, settings
from tests.robots.classic.garbage import garbage
from tests.robots.playing import PUZZLE, shortest

# For each set of sides, the sums of corner bits (in sixteens) that the client has a correct picture for.
PICTURES = {
    0: {0, 1, 2, 3, 4, 5, 6, 8, 9, 10},
    1: {0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13},
    2: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
    4: {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14},
    8: {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
    3: {0, 1, 3, 4, 5, 9, 11, 15},
    6: {0, 2, 3, 6, 7, 8, 10, 15},
    12: {0, 1, 4, 5, 6, 12, 14, 15},
    9: {0, 2, 8, 9, 10, 12, 13, 15},
    5: {0, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    10: {0, 7, 11, 13, 14},
}


def test_every_square_of_every_board_has_its_walls_and_a_picture():
    for seed in range(150):
        walls = random_board(Random(seed)).walls
        values = [value for row in wall_rows(walls) for value in row]
        assert [values[square] for square in CENTRE] == [256, 257, 258, 259]
        assert values[0] == 1 + 8 + 16 + 64 + 128
        for square in {*range(256)} - {*CENTRE}:
            dots, sides = divmod(values[square], 16)
            assert sides == walls[square] and dots in PICTURES[sides], (seed, square)


def test_a_value_without_a_picture_keeps_its_walls_and_loses_its_dots():
    walls = [0] * 256
    # An L at square (3, 3), whose right corners touch the elbows of two more.
    walls[51], walls[36], walls[68] = 4 + 8, 4 + 8, 1 + 8
    assert wall_rows(tuple(walls))[3][3] == 4 + 8  # With its dots it would be 124.


def test_moves_are_read_in_any_letter_case_wrapped_or_not():
    bare = {"action": "submit_movelist", "content": [{"color": "Red", "direction": "UP", "extra": 1}]}
    for frame in (
        json.dumps(bare),
        "\ufeff" + json.dumps({"action": "game_action", "content": bare}) + "\r\n",
    ):
        assert incoming.read(frame) == incoming.MoveList((Move("red", "up"),))
    with pytest.raises(Refused, match=r"submit_movelist could not be read.*'pink'"):
        incoming.read(json.dumps(bare).replace("Red", "pink"))


@pytest.mark.parametrize("seed", range(3))
def test_any_frame_is_read_ignored_or_refused(seed):
    random, outcomes = Random(seed), Counter()
    for _ in range(3000):
        try:
            outcomes[type(incoming.read(garbage(random)))] += 1
        except Refused as refusal:
            assert len(refusal.message.encode()) < 1000
            outcomes[Refused] += 1
    assert outcomes.keys() == {*incoming.Incoming.__args__, type(None), Refused}


class Recorder(dict):
    """A link whose state the test sets."""

    now = 0.0

    def __init__(self):
        super().__init__({current: Round(1, PUZZLE, open=True), settings: Settings()})
        self.commands = []
        self.command = self.commands.append

    def send(self, message):
        pass


def test_a_list_that_crossed_a_new_puzzle_on_the_wire_is_sent_for_its_own_round():
    link, best = Recorder(), shortest(PUZZLE)
    table = Table(link, EarlyDialect())
    table.show_changes()
    table.try_moves(best[:-1])
    link[current] = replace(link[current], number=2)
    table.show_changes()
    table.try_moves(best)
    table.forget_submission()
    table.try_moves(())
    table.try_moves(best)
    assert link.commands == [Submit(1, best), Submit(2, best)]
