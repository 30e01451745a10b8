from pathlib import Path

from playhall import *
from playhall.testing import TestRoom

Path("view.js").touch()
example("steering.predict(")


class Flight(State):
    x: float = 0
    speed: float = 600
    kicker: PlayerId = "ann"


@game.action
class Scored(Action):
    player: PlayerId


flight = game.common(Flight, transient=True)
example("@game.tick(")
example("@steering.bot(")


class Aim(Command): ...


@game.command
def aim(context: Context, command: Aim) -> Actions:
    globals().update(room=context, ann="ann", bob="bob")
    example("seen_by(ann)")
    yield Scored("ann")


match = TestRoom(game)
aimer, _ = match.join("ann"), match.join("bob")
match.step(6)
assert match[flight].x == 60
aimer.send(Aim())
assert target == Body()
