import random
from collections.abc import Iterable

from playhall.client import Client

include("cards.py")
example("class Place")
example("@game.moves")
room = TestRoom(game)
ann, bob = room.join("ann"), room.join("bob")
assert (ann.moves, list(bob.moves)) == (tuple(map(Play, ann[hand].cards)), [])

from pathlib import Path

Path("noughts.py").write_text((ROOT / "tests/docs/games/noughts.py").read_text() + "game.moves(Place)\n")
server = fixture("start_server")(Path("noughts.py").absolute())
async with Client(server.url) as one, Client(server.url) as other:
    room = await one.join("noughts", "den")
    await other.join("noughts", "den")
    await example("room.until")
    assert room.state["board"]["cells"].count("x") == 1
