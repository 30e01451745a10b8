"""The date and the day's seed, as a room is told them."""

import hmac
from functools import lru_cache

from playhall.core.results.today import (
    DAY_SECONDS,
    PlayhallTellToday,
    PlayhallToday,
    day_of,
    earlier_seed,
    unix_of,
)

# Seeds are hashed back from this day, so it can never change. Later days share its seed.
_LAST_DAY = "2150-01-01"


@lru_cache(maxsize=64)
def seed_of(secret: bytes, game: str, day: str) -> str:
    last = hmac.digest(secret, f"daily seed {game}".encode(), "sha256").hex()
    return earlier_seed(last, int(unix_of(_LAST_DAY) - unix_of(day)) // DAY_SECONDS)


def telling_today(secret: bytes, game: str, room: str, now: float, unix: float) -> PlayhallTellToday:
    """`now` is on the room's clock. The command changes nothing in a room that knows all this."""
    day = day_of(unix)
    return PlayhallTellToday(PlayhallToday(room, day, seed_of(secret, game, day), round(unix - now, 3)))
