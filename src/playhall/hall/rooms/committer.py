"""Grouped commits: what all rooms did while the last batch was being written goes in the next."""

import asyncio
import logging
from collections.abc import Callable
from itertools import islice
from typing import Protocol

from playhall.hall.clock import BEAT_SECONDS, Clock
from playhall.hall.rooms.pending import PendingCommit
from playhall.storage.interface import RoomsLost, RoomWrite, Storage, StorageError

log = logging.getLogger("playhall")

SLOW_SECONDS = 1.0  # Rooms' clocks stand still while a commit takes longer.
HUNG_SECONDS = 10.0
# A sync costs more CPU than a command does. So while many rooms are writing, commits keep a little apart.
GAP_SECONDS = 0.004
BUSY_ROOMS, BUSY_SECONDS = 16, 0.05
HELD_BYTES_MAX = 64 * 1024 * 1024  # Of entries and messages, behind a slow commit.


class CommitListener(Protocol):
    """It hears once how each of its pending commits ended."""

    def commit_stored(self, pending: PendingCommit) -> None: ...

    def commit_failed(self, lost: list[PendingCommit]) -> None:
        """The first may be stored or not. A second, which stood on it, has been dropped."""

    def commit_abandoned(self, lost: list[PendingCommit]) -> None:
        """As `commit_failed`, but storage hangs, and cannot be asked which."""


class Committer:
    def __init__(self, storage: Storage, clock: Clock) -> None:
        self._storage = storage
        self._clock = clock
        self._batch: dict[CommitListener, PendingCommit] = {}  # The one under way.
        self._checks = 0  # Since that began.
        self._next: dict[CommitListener, PendingCommit] = {}
        self._task: asyncio.Task[None] | None = None
        self._writers: set[int] = set()  # The rooms that have committed since `_counting_since`.
        self._counting_since = self._busy_until = self._began = 0.0
        self.failing = False
        self.hung = False  # Then no room is loaded either.
        # Told of each commit that succeeds: its writes, and the seconds that it took.
        self.observers: list[Callable[[list[RoomWrite], float], None]] = []

    def pending_for(self, listener: CommitListener) -> PendingCommit:
        """The listener's share of the batch that has not left yet."""
        pending = self._next.get(listener)
        if pending is None:
            pending = self._next[listener] = PendingCommit()
            if self._task is None:
                self.store_clock()
        return pending

    def store_clock(self) -> None:
        """Start a commit, which stores the clock even if there is nothing else."""
        self._task = self._task or asyncio.create_task(self._commit_all())

    def check(self) -> bool:
        """Whether moves are being stored. Call it at each beat: it gives up on a commit that hangs."""
        if self._task is not None:
            self._checks += 1  # Not a reading of the time, which would blame storage for a paused process.
        seconds = (self._checks - 1) * BEAT_SECONDS
        if seconds < SLOW_SECONDS:
            return not self.failing
        if not self.hung and (seconds >= HUNG_SECONDS or self._held_bytes() > HELD_BYTES_MAX):
            log.error("Players are told to come back, since storage has not answered for %g s.", seconds)
            self.hung = self.failing = True
        if self.hung:
            for listener in list(self._batch | self._next):
                lost = [each.pop(listener) for each in (self._batch, self._next) if listener in each]
                listener.commit_abandoned(lost)
        return False

    def _held_bytes(self) -> int:
        held: dict[int, int] = {}  # A room's update is one object for all its viewers.
        for pending in (*self._batch.values(), *self._next.values()):
            messages = [delivery.message or b"" for delivery in pending.deliveries]
            for text in messages + [entry for write in pending.writes for entry in write.entries]:
                held[id(text)] = len(text)
        return sum(held.values())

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

    async def _keep_apart(self) -> None:
        now = self._clock.now()
        if len(self._writers) >= BUSY_ROOMS:
            self._busy_until = now + BUSY_SECONDS
        if now - self._counting_since > BUSY_SECONDS:
            self._counting_since, self._writers = now, set()
        if now < self._busy_until and now < self._began + GAP_SECONDS:
            await asyncio.sleep(self._began + GAP_SECONDS - now)

    async def _commit_batch(self) -> None:
        await self._keep_apart()
        batch, self._next = self._next, {}
        if len(self._writers) < BUSY_ROOMS:
            self._writers.update(map(id, islice(batch, BUSY_ROOMS)))
        writes = [write for pending in batch.values() for write in pending.writes]
        self._batch, self._checks, self._began = batch, 0, self._clock.now()
        try:
            try:
                await self._storage.commit(writes, self._clock.uptime())
            finally:
                self._batch, self._checks, self.hung = {}, 0, False
        except RoomsLost as lost:
            for listener, pending in list(batch.items()):
                if any(write.room_id in lost.room_ids for write in pending.writes):
                    self._fail(listener, batch.pop(listener))
        except Exception as error:
            if not self.failing:
                known = isinstance(error, StorageError)
                log.error("Commands are refused until storage works again. %s", error, exc_info=not known)
            self.failing = True
            for listener, pending in batch.items():
                self._fail(listener, pending)
            return
        if self.failing:
            self.failing = False
            log.info("Storage works again.")
        for observe in self.observers:
            observe(writes, self._clock.now() - self._began)
        for listener, pending in batch.items():
            listener.commit_stored(pending)

    def _fail(self, listener: CommitListener, pending: PendingCommit) -> None:
        later = self._next.pop(listener, None)
        listener.commit_failed([pending, later] if later else [pending])
