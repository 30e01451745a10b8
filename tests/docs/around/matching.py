from pathlib import Path

from playhall import *
from playhall.testing import TestHall

game = Game("ice", seats=(2, 4), queue=True)


class Settings(State):
    turn_seconds: float = 30


class Ice(State):
    turn: PlayerId | None = None


ice = game.common(Ice)
example("game.queue_for(")

Path("assets").mkdir()
include(ROOT / "examples/thin_ice/game.py")
example("TestHall(")
