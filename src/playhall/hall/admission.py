"""Who may come in, and who may make a room: bans, and the limits on addresses and on rooms."""

from collections import Counter
from collections.abc import Callable
from time import time as unix_time

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.results.today import DAY_SECONDS
from playhall.pacing import RateLimits
from playhall.settings import Settings

LOOPBACK = "127.0.0.1"  # Any loopback address. It is the host's own machine, so it has no limits of its own.
BANNED = Refused("banned", "The host has barred you from this server.")
SERVER_FULL = Refused("server_full", "This server has no space for another room. Try again later.")
TOO_MANY_CONNECTIONS = Refused(
    "too_many_connections", "There are too many connections from your network. Try again in a minute."
)
TOO_MANY_ROOMS = Refused(
    "too_many_rooms", "Too many rooms were just made from your network. Try again in a minute."
)
TOO_MANY_ROOMS_TODAY = Refused(
    "too_many_rooms", "Too many rooms were made from your network today. Try again later."
)


class Admission:
    """Each check raises `Refused`. An address is what a `Peer` carries."""

    def __init__(self, settings: Settings, now: Callable[[], float]) -> None:
        self._settings = settings
        self._now = now
        connects, rooms = settings.connects_per_address_per_minute, settings.rooms_per_address_per_minute
        self._connects = RateLimits(connects / 60, connects)
        self._new_rooms = RateLimits(rooms / 60, rooms)
        daily = settings.rooms_per_address_per_day
        self._rooms_today = RateLimits(daily / DAY_SECONDS, daily)
        self.connections: Counter[str] = Counter()
        self.bans: dict[str, float] = {}  # Players and addresses, and the Unix time at which each ban ends.
        self.stored_rooms = 0  # Counted now and then, and kept up in between.

    def connect(self, address: str) -> None:
        """Count a connection, until `disconnect`."""
        if address != LOOPBACK:
            crowded = self.connections[address] >= self._settings.connections_per_address_max
            if crowded or not self._connects.allows(address, self._now()):
                raise TOO_MANY_CONNECTIONS.with_traceback(None)
            self._connects.spend(address, self._now())
        self.connections[address] += 1

    def disconnect(self, address: str) -> None:
        self.connections[address] -= 1
        if not self.connections[address]:
            del self.connections[address]

    def note_bans(self, stored: dict[str, float]) -> set[str]:
        """Returns those that are new."""
        now = unix_time()
        earlier, self.bans = self.bans, {who: until for who, until in stored.items() if until > now}
        return self.bans.keys() - earlier.keys()

    def check_bans(self, player: PlayerId, address: str) -> None:
        if self.bans and max(self.bans.get(player, 0), self.bans.get(address, 0)) > unix_time():
            raise BANNED.with_traceback(None)

    def check_new_room(self, address: str) -> None:
        if self.stored_rooms >= self._settings.rooms_max:
            raise SERVER_FULL.with_traceback(None)
        if not self._new_rooms.allows(address, self._now()):
            raise TOO_MANY_ROOMS.with_traceback(None)
        if not self._rooms_today.allows(address, self._now()):
            raise TOO_MANY_ROOMS_TODAY.with_traceback(None)

    def note_new_room(self, address: str) -> None:
        self.charge_for_room(address)
        self.stored_rooms += 1

    def note_stored_rooms(self, count: int) -> None:
        self.stored_rooms = count

    def note_deleted_rooms(self, count: int) -> None:
        self.stored_rooms -= count

    def charge_for_room(self, address: str) -> None:
        if address != LOOPBACK:
            self._new_rooms.spend(address, self._now())
            self._rooms_today.spend(address, self._now())
