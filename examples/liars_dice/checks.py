from game import Bid, Call, Rolled, RoundLost, game, table

from playhall import Context
from playhall.testing import Checks

checks = Checks(game)
checks.secret(Rolled, "dice", until=RoundLost)


@checks.move
def raise_or_call(room: Context) -> Bid | Call | None:
    turn = room[table].turn
    if turn.player != room.player:
        return None
    count = turn.bid[1].count if turn.bid else 0
    return Call() if count > room.random.randint(0, 4) else Bid(min(count + 1, 30), room.random.randint(1, 6))
