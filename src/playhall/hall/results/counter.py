"""Counting the results that rooms have stored, in the background and in batches."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from playhall.core.declare.game import Game
from playhall.hall.containment.meter import Step, in_steps
from playhall.hall.waiting import wait_at_most
from playhall.pacing import Backoff
from playhall.results.counting import TooNew, count_some
from playhall.storage.interface import RoomWrite, StorageError
from playhall.storage.results import ResultStore

log = logging.getLogger("playhall")

GATHER_SECONDS = 0.25  # So that a busy server counts many results in one write.
POLL_SECONDS = 5.0  # For what a node left behind, or a commit that failed and was stored all the same.
TOO_NEW_SECONDS = 60.0
RETRY = Backoff(0.1, 5.0)


class ResultCounter:
    def __init__(
        self,
        games: Mapping[str, Game],
        store: ResultStore,
        now: Callable[[], float],
        counted: Callable[[], None],
        step: Step,
    ) -> None:
        self._games = games
        self._store = store
        self._now = now
        self._counted = counted
        self._step = step
        self._stored, self._urgent = asyncio.Event(), asyncio.Event()
        self._waiters: list[asyncio.Future[bool]] = []
        self._too_new_until: dict[str, float] = {}

    def note_commit(self, writes: list[RoomWrite], seconds: float) -> None:
        for write in writes:
            if write.events:
                return self._stored.set()

    async def catch_up(self) -> bool:
        """Wait until all that is stored by now has been counted. False if that failed."""
        if not self._games:
            return True
        waiter: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiters.append(waiter)
        self._stored.set()
        self._urgent.set()
        return await waiter

    async def run(self) -> None:
        """Run until cancelled."""
        failures = 0
        while self._games:
            self._stored.clear()
            self._urgent.clear()
            waiters, self._waiters = self._waiters, []
            try:
                await self._count_all()
                failures = 0
            except Exception as error:
                if not failures:
                    known = isinstance(error, StorageError)
                    log.error("Results are kept, and will be counted later. %s", error, exc_info=not known)
                failures += 1
            for waiter in waiters:
                if not waiter.done():
                    waiter.set_result(not failures)
            self._counted()
            if failures:
                await asyncio.sleep(RETRY.seconds(failures))
            else:
                await wait_at_most(POLL_SECONDS, self._stored)
                await wait_at_most(GATHER_SECONDS, self._urgent)

    async def _count_all(self) -> None:
        more = True
        while more:
            now = self._now()
            games = {
                name: game for name, game in self._games.items() if self._too_new_until.get(name, 0) <= now
            }
            try:
                more = bool(games) and await in_steps(count_some(self._store, games, _report), self._step)
            except TooNew as error:
                if error.game not in self._too_new_until:
                    log.warning("The results of %s wait for a later version of it: %s.", error.game, error)
                self._too_new_until[error.game] = now + TOO_NEW_SECONDS


def _report(message: str, error: BaseException | None) -> None:
    log.error("%s.", message, exc_info=error)
