from playhall import *

game = Game("tally", seats=(1, 8), late_join=True)


class Tally(State):
    total: int = 0


class Add(Command):
    amount: int


tally = game.common(Tally)
