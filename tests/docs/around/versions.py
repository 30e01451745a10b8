from playhall import *

example('game = Game("bank"')
assert pay_in_cents({"player": "ann", "coins": 2}) == {"player": "ann", "cents": 200}


class Tray(State):
    faces: tuple[int, ...] = ()


class Rolled(Action):
    faces: tuple[int, ...]


example("def add_dice")
add_dice(game)
