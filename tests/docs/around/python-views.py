from pathlib import Path
from typing import Literal

include("noughts.py")
example("ui.Grid(squares")
room = TestRoom(game)
ann, bob = Screen(room.join("ann")), Screen(room.join("bob"))
ann.press("row 1, column 2")
assert room[board].cells[1] == "x"

piece_on = str
example("class Move")


class Market(State):
    prices: tuple[int, ...] = (3, 1)


Path("assets").mkdir()
Path("assets/map.png").touch()
Path("assets/chart.js").touch()
game = Game("market", seats=1)
market = game.common(Market)
example("assets=")
assert "The island" in Screen(TestRoom(game).join("ann")).text

include(ROOT / "examples/draughts/game.py")
