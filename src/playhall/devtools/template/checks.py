"""For `playhall check`: what must stay hidden, and better moves than random ones."""

from game import Guess, Narrowed, Picked, game, table

from playhall import Context
from playhall.testing import Checks

checks = Checks(game)

# A guess is answered, which gives a little away. Until then, nothing may.
checks.secret(Picked, "number", until=Narrowed)


@checks.move
def guess_in_range(room: Context) -> Guess:
    return Guess(room.random.randint(room[table].low, room[table].high))
