"""The rooms that are in memory: letting one in, waking those that are due, and unloading idle ones."""

import asyncio
import logging
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager

from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.run.entries import NewerVersion
from playhall.hall.admission import SERVER_FULL
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.rooms.live import WAKE_EARLY_SECONDS
from playhall.hall.rooms.outbox import Outbox
from playhall.hall.rooms.services import RoomServices
from playhall.hall.session import RESTARTING, STORAGE_UNAVAILABLE
from playhall.storage.interface import RoomKey, StorageError

log = logging.getLogger("playhall")

ROUND_SECONDS = WAKE_EARLY_SECONDS / 2
ROOMS_PER_ROUND_MAX = 200  # Woken or unloaded.
CLOCK_STORED_SECONDS = 60.0  # While no room in memory has a deadline. Otherwise it is stored each round.
# A room that a later version wrote is left to other nodes for so long, though it is asked for or due.
TOO_NEW_VISIT_SECONDS = 5.0
TOO_NEW_WAKE_SECONDS = 600.0
DAMAGED = Refused("room_damaged", "This room cannot be loaded. Its data is untouched, and the host was told.")
TOO_NEW = Refused("restarting", "This room needs a server that has been upgraded. Try again soon.")


class RoomTable:
    """With `shared`, other nodes use the same storage, and may run a later version of a game."""

    def __init__(self, games: Mapping[str, Game], services: RoomServices, shared: bool) -> None:
        self.loaded: dict[RoomKey, HostedRoom] = {}  # In any state but closed.
        self.damaged: set[RoomKey] = set()
        self.deleting: set[RoomKey] = set()
        self.stopping = False
        self.unreadable = False  # The last look for due rooms failed.
        self._games = games
        self._services = services
        self._shared = shared
        self._now, self._uptime = services.clock.now, services.clock.uptime
        self._stood_seconds = 0.0
        self._idle_since: dict[RoomKey, float] = {}  # Oldest first.
        self._too_new_since: dict[RoomKey, float] = {}

    def open(self, key: RoomKey, *, within_limit: bool = False) -> HostedRoom:
        """The room, which may still be loading. Raises `Refused`."""
        if self.stopping:
            raise RESTARTING.with_traceback(None)
        if key in self.deleting:
            raise STORAGE_UNAVAILABLE.with_traceback(None)
        room = self.loaded.get(key)
        if room is None:
            if self._services.committer.hung:
                raise STORAGE_UNAVAILABLE.with_traceback(None)
            if self._found_too_new(key, TOO_NEW_VISIT_SECONDS):
                raise TOO_NEW.with_traceback(None)
            if within_limit and len(self.loaded) >= self._services.settings.loaded_rooms_max:
                raise SERVER_FULL.with_traceback(None)
            room = self.loaded[key] = HostedRoom(key, self._games[key.game], Outbox(), self._services, self)
        return room

    @contextmanager
    def barring(self, keys: Set[RoomKey]) -> Iterator[None]:
        """Keep these rooms from being opened while they are deleted."""
        self.deleting.update(keys)
        try:
            yield
        finally:
            self.deleting.difference_update(keys)

    def note_deleted(self, keys: Set[RoomKey]) -> None:
        self.damaged.difference_update(keys)
        self._services.admission.note_deleted_rooms(len(keys))

    def note_idle(self, key: RoomKey) -> None:
        self._idle_since.setdefault(key, self._now())

    def note_busy(self, key: RoomKey) -> None:
        self._idle_since.pop(key, None)

    def note_closed(self, key: RoomKey) -> None:
        self._idle_since.pop(key, None)
        del self.loaded[key]

    def note_unreadable(self, key: RoomKey, error: Exception) -> Refused:
        if self._shared and isinstance(error, NewerVersion):
            if key not in self._too_new_since:
                log.warning("%s/%s is left to a node that has been upgraded. %s", *key, error)
            self._too_new_since[key] = self._now()
            return TOO_NEW
        log.error("%s/%s cannot be loaded, and is left untouched. %s", *key, error)
        self.damaged.add(key)
        return DAMAGED

    async def stop(self) -> None:
        """Finish the commits under way, deliver their answers, and close every room."""
        self.stopping = True
        rooms, committer = list(self.loaded.values()), self._services.committer
        for room in rooms:
            room.stop()
        await committer.drain()
        committer.store_clock()
        for room in rooms:
            room.close(RESTARTING)

    async def keep_house(self) -> None:
        while not self.stopping:
            try:
                await self._wake_due_rooms()
                self.unreadable = False
            except StorageError as error:
                if not self.unreadable:
                    log.error("Could not look for rooms that are due. %s", error)
                self.unreadable = True
            self._note_standstill()
            self._unload_idle_rooms()
            self._store_clock_if_due()
            await asyncio.sleep(ROUND_SECONDS)

    async def _wake_due_rooms(self) -> None:
        due = await self._services.storage.due_rooms(self._uptime() + WAKE_EARLY_SECONDS)
        for key in [key for key in self._too_new_since if not self._found_too_new(key, TOO_NEW_WAKE_SECONDS)]:
            del self._too_new_since[key]
        barred = (
            self.damaged | self.deleting | self._too_new_since.keys() | self._services.quarantine.rooms.keys()
        )
        asleep = [
            key for key in due if key.game in self._games and key not in self.loaded and key not in barred
        ]
        for key in asleep[: 0 if self.stopping or self._services.committer.hung else ROOMS_PER_ROUND_MAX]:
            self.open(key)

    def _found_too_new(self, key: RoomKey, within_seconds: float) -> bool:
        return key in self._too_new_since and self._now() - self._too_new_since[key] < within_seconds

    def _unload_idle_rooms(self) -> None:
        unloaded, idle_seconds = 0, self._services.settings.idle_room_seconds
        for key, since in list(self._idle_since.items()):
            if self._now() - since < idle_seconds or unloaded == ROOMS_PER_ROUND_MAX:
                break
            unloaded += self.loaded[key].unload_if_resting()

    def _note_standstill(self) -> None:
        """The cluster's clock ran on meanwhile, so rooms' origins on it have moved, and must be stored."""
        earlier, self._stood_seconds = self._stood_seconds, self._services.clock.stood_seconds()
        if self._shared and self._stood_seconds > earlier:
            for room in self.loaded.values():
                if room.machine is not None:
                    room.journal.mark_stale()

    def _store_clock_if_due(self) -> None:
        """After a crash the clock resumes from what is stored, so a deadline gains the difference."""
        services = self._services
        behind = self._uptime() - services.storage.clock
        rooms = (room.machine for room in self.loaded.values())
        if (
            services.committer.failing  # Only a commit shows that storage works again.
            or behind > CLOCK_STORED_SECONDS
            or (
                behind > ROUND_SECONDS / 2
                and any(each and each.agenda.deadline is not None for each in rooms)
            )
        ):
            services.committer.store_clock()
