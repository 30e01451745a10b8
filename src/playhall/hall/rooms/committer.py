"""Grouped commits: what all rooms did while the last batch was being written goes in the next."""

import asyncio
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from playhall.storage.interface import RoomsLost, RoomWrite, Storage, StorageError

if TYPE_CHECKING:
    from playhall.hall.rooms.hosted import HostedRoom
    from playhall.hall.session import RoomSession

log = logging.getLogger("playhall")


class Delivery:
    """A message that waits for a commit, and the id of the command that it answers."""

    __slots__ = ("acknowledge", "answers", "message", "session")

    def __init__(
        self, session: "RoomSession", message: bytes | None, answers: int | None, acknowledge: bool
    ) -> None:
        self.session = session
        self.message = message
        self.answers = answers
        self.acknowledge = acknowledge  # Whether an ack follows in the same write.


class Parcel:
    """One room's writes in one batch, and all that may be sent only once they are stored."""

    __slots__ = ("outbox", "waiters", "writes")

    def __init__(self) -> None:
        self.writes: list[RoomWrite] = []
        self.outbox: list[Delivery] = []
        self.waiters: list[asyncio.Future[bool]] = []


class Committer:
    def __init__(self, storage: Storage, now: Callable[[], float]) -> None:
        self._storage = storage
        self._now = now
        self._next: dict[HostedRoom, Parcel] = {}
        self._task: asyncio.Task[None] | None = None
        self.failing = False
        # Told of each commit that succeeds: its writes, and the seconds that it took.
        self.observers: list[Callable[[list[RoomWrite], float], None]] = []

    def parcel_for(self, room: "HostedRoom") -> Parcel:
        """The room's parcel in the batch that has not left yet."""
        parcel = self._next.get(room)
        if parcel is None:
            parcel = self._next[room] = Parcel()
            if self._task is None:
                self.store_clock()
        return parcel

    def store_clock(self) -> None:
        """Start a commit, which stores the clock even if there is nothing else."""
        self._task = self._task or asyncio.create_task(self._commit_all())

    async def drain(self) -> None:
        while self._task is not None:
            await asyncio.shield(self._task)

    async def _commit_all(self) -> None:
        try:
            await self._commit_batch()
            while self._next:
                await self._commit_batch()
        finally:
            self._task = None

    async def _commit_batch(self) -> None:
        batch, self._next = self._next, {}
        writes, began = [write for parcel in batch.values() for write in parcel.writes], self._now()
        try:
            await self._storage.commit(writes, began)
        except RoomsLost as lost:
            for room, parcel in list(batch.items()):
                if any(write.room_id in lost.room_ids for write in parcel.writes):
                    self._fail(room, batch.pop(room))
        except Exception as error:
            if not self.failing:
                known = isinstance(error, StorageError)
                log.error("Commands are refused until storage works again. %s", error, exc_info=not known)
            self.failing = True
            for room, parcel in batch.items():
                self._fail(room, parcel)
            return
        if self.failing:
            self.failing = False
            log.info("Storage works again.")
        for observe in self.observers:
            observe(writes, self._now() - began)
        for room, parcel in batch.items():
            room.tenancy.committed(parcel)

    def _fail(self, room: "HostedRoom", parcel: Parcel) -> None:
        # What the room did since then stands on what was lost.
        later = self._next.pop(room, None)
        room.tenancy.commit_failed([parcel, later] if later else [parcel])
