import functools

from playhall import *
from playhall.testing import TestRoom

game = Game("fog", seats=2)
example("class Unit")


class Placed(Action):
    units: dict[str, Unit]


@army.reducer
def place(state: Army, action: Placed) -> Army:
    return Army(action.units)


@game.on
def deploy(room: Room, action: Started) -> Actions:
    yield Placed({"scout": Unit("ann", 0, 0), "near": Unit("bob", 1, 2), "far": Unit("bob", 9, 9)})


room = TestRoom(game)
ann, bob = room.join("ann"), room.join("bob")
assert set(ann[sight].units) == {"scout", "near"}

game = Game("chess", seats=2)
example("chess.Board")


class Moved(Action):
    move: str


@position.reducer
def push(state: Position, action: Moved) -> Position:
    return Position((*state.moves, action.move))


@game.on
def fools_mate(room: Room, action: Started) -> Actions:
    yield from map(Moved, ("f2f3", "e7e5", "g2g4", "d8h4"))


room = TestRoom(game)
ann = room.join("ann")
assert not ann[diagram].check
room.join("bob")
assert ann[diagram].check and ann[diagram].fen.startswith("rnb1kbnr/")
