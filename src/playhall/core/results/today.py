"""What a room is told of the world: its own name, the date, and the day's secret seed."""

from datetime import date, timedelta
from hashlib import sha256

from playhall.core.declare.context import Room
from playhall.core.declare.declarations import Action, Actions, ServerCommand, State, replace
from playhall.core.declare.slices import Slice

DAY_SECONDS = 86_400
DRIFT_SECONDS_MAX = 2.0
_EPOCH = date(1970, 1, 1)


def day_of(unix: float) -> str:
    return (_EPOCH + timedelta(days=unix // DAY_SECONDS)).isoformat()


def unix_of(day: str) -> float:
    """When that day begins."""
    return float((date.fromisoformat(day) - _EPOCH).days * DAY_SECONDS)


def earlier_seed(seed: str, days: int) -> str:
    """Each day's seed is the hash of the next one's, so it gives away the past and not the future."""
    digest = bytes.fromhex(seed)
    for _ in range(days):
        digest = sha256(digest).digest()
    return digest.hex()


class PlayhallToday(State):
    room: str = ""
    day: str = ""  # In UTC, such as "2031-05-17".
    seed: str = ""  # The same in all the game's rooms on that day.
    zero_unix: float = 0.0  # Add `room.now` for the Unix time.

    @property
    def ends_at(self) -> float:
        """Midnight, on the room's clock."""
        return unix_of(self.day) + DAY_SECONDS - self.zero_unix

    def seed_of(self, day: str) -> str:
        """The seed of today or an earlier day. Raises `ValueError` for any other text."""
        if not 0 <= unix_of(day) <= unix_of(self.day):
            raise ValueError(f"On {self.day} there is no seed for {day}.")
        return earlier_seed(self.seed, int(unix_of(self.day) - unix_of(day)) // DAY_SECONDS)


class PlayhallLocated(Action):
    """At the start, and whenever the room's clock has stood still, as it does while the server is down."""

    room: str
    zero_unix: float


class PlayhallDayBegan(Action):
    """When the room is made, at midnight, and when it is loaded on a later day. It is secret."""

    day: str
    seed: str


class PlayhallTellToday(ServerCommand):
    today: PlayhallToday


today = Slice(PlayhallToday, "server", transient=False)


def reduce_today(state: PlayhallToday, action: PlayhallLocated | PlayhallDayBegan) -> PlayhallToday:
    if isinstance(action, PlayhallLocated):
        return replace(state, room=action.room, zero_unix=action.zero_unix)
    return replace(state, day=action.day, seed=action.seed)


def tell_today(room: Room, command: PlayhallTellToday) -> Actions:
    known, told = room[today], command.today
    if known.room != told.room or abs(known.zero_unix - told.zero_unix) > DRIFT_SECONDS_MAX:
        yield PlayhallLocated(told.room, told.zero_unix)
    # A node whose clock is a little behind must not take the room back to yesterday.
    if known.day != told.day and not 0 < unix_of(known.day or told.day) - told.zero_unix - room.now < 60:
        yield PlayhallDayBegan(told.day, told.seed)
