"""Calling a game's hook with each event until it returns."""

import asyncio
import contextlib
import logging
from collections.abc import Callable

from playhall.core.declare.codec import encode
from playhall.core.declare.game import Game
from playhall.core.run.mistakes import FAULTS
from playhall.hall.containment.meter import Step, in_steps
from playhall.hall.waiting import wait_at_most
from playhall.pacing import Backoff
from playhall.results.hooks import Delivery, deliver, delivery_key
from playhall.results.rows import key, read, under
from playhall.storage.interface import StorageError
from playhall.storage.results import ResultStore

log = logging.getLogger("playhall")

AT_ONCE_MAX = 16
HOOK_SECONDS = 30.0
CLAIM_SECONDS = HOOK_SECONDS + 10  # After that, another node takes an event whose node may have died.
POLL_SECONDS = 1.0
RETRY = Backoff(1.0, 600.0)

_Rows = dict[str, bytes | None]


class Deliveries:
    """With `shared`, other nodes deliver from the same store."""

    def __init__(
        self, game: Game, store: ResultStore, now: Callable[[], float], shared: bool, step: Step
    ) -> None:
        self._game = game
        self._store = store
        self._now = now
        self._shared = shared
        self._step = step
        self.wake = asyncio.Event()

    async def run(self) -> None:
        """Run until cancelled."""
        # A single server that starts tries some at once: the host may have restarted it to mend the hook.
        early = 0.0 if self._shared else 2 * RETRY.seconds_max
        while True:
            self.wake.clear()
            with contextlib.suppress(StorageError):  # The counter and the committer log an outage.
                while await self._deliver_some(early):
                    early = 0.0
                early = 0.0
            await wait_at_most(POLL_SECONDS, self.wake)

    async def _deliver_some(self, early: float) -> bool:
        store, game = self._store, self._game.name
        version = await store.version() if self._shared else None
        start, _ = under(key("hook", game))
        rows = await store.scan(start, delivery_key(game, self._now() + early + 0.001, 0), AT_ONCE_MAX)
        due = {row: read(stored, Delivery) for row, stored in rows}
        if due and self._shared:
            until = self._now() + CLAIM_SECONDS
            claimed = {delivery_key(game, until, each.event.id): each for each in due.values()}
            moved: _Rows = {**dict.fromkeys(due), **{row: encode(each) for row, each in claimed.items()}}
            if not await store.write(moved, version):
                return True
            due = claimed
        if due:
            outcomes = await asyncio.gather(*(self._try(row, delivery) for row, delivery in due.items()))
            await store.write({row: value for outcome in outcomes for row, value in outcome.items()})
        return bool(due)

    async def _try(self, row: str, delivery: Delivery) -> _Rows:
        event, attempts = delivery.event, delivery.attempts + 1
        try:
            async with asyncio.timeout(HOOK_SECONDS):
                await in_steps(deliver(self._game, event), self._step)
        except (*FAULTS, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise  # The server is stopping. A hook may also raise this of itself.
            pause = RETRY.seconds(attempts)
            message = "The hook of %s failed on event %d, and gets it again in %g s."
            log.error(message, event.game, event.id, pause, exc_info=error if attempts == 1 else None)
            failed = Delivery(event, attempts, f"{type(error).__name__}: {error}"[:300].removesuffix(": "))
            return {row: None, delivery_key(event.game, self._now() + pause, event.id): encode(failed)}
        return {row: None}
