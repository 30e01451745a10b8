"""Grouped commits: what all rooms did while the last batch was being written goes in the next."""

import asyncio
import logging
from collections.abc import Callable
from typing import Protocol

from playhall.hall.rooms.pending import PendingCommit
from playhall.storage.interface import RoomsLost, RoomWrite, Storage, StorageError

log = logging.getLogger("playhall")


class CommitListener(Protocol):
    """It hears once how each of its pending commits ended."""

    def commit_stored(self, pending: PendingCommit) -> None: ...

    def commit_failed(self, lost: list[PendingCommit]) -> None:
        """The first may be stored or not. A second, which stood on it, has been dropped."""


class Committer:
    def __init__(self, storage: Storage, now: Callable[[], float]) -> None:
        self._storage = storage
        self._now = now
        self._next: dict[CommitListener, PendingCommit] = {}
        self._task: asyncio.Task[None] | None = None
        self.failing = False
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
        writes, began = [write for pending in batch.values() for write in pending.writes], self._now()
        try:
            await self._storage.commit(writes, began)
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
            observe(writes, self._now() - began)
        for listener, pending in batch.items():
            listener.commit_stored(pending)

    def _fail(self, listener: CommitListener, pending: PendingCommit) -> None:
        later = self._next.pop(listener, None)
        listener.commit_failed([pending, later] if later else [pending])
