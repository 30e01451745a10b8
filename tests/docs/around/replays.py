import shutil
from pathlib import Path

from playhall import *
from playhall.testing import TestRoom


class Table(State):
    round: int = 0
    open: bool = False


game = Game("rounds", seats=1)
table = game.common(Table)
example("game.rounds(")

from playhall.games.tictactoe import game

Path("tests").mkdir()
shutil.copy(ROOT / "tests/compatibility/0.1.0/tictactoe.jsonl", "tests/friday.jsonl")
