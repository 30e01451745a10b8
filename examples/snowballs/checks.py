from game import Steer, body, game

from playhall import Context
from playhall.testing import Checks

checks = Checks(game, settings=[{"hits": 1}])


@checks.move
def throw_at_someone(room: Context) -> Steer:
    me, rival = room[body, room.player], room[body, room.after(room.player)]
    return Steer(throw=True, aim_x=int(rival.x - me.x), aim_y=int(rival.y - me.y))
