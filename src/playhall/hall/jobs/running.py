"""Running jobs and bots in worker processes, which cannot block the event loop and can be stopped."""

import asyncio
import contextlib
import os
import signal
from collections.abc import Callable, Coroutine
from functools import cache
from random import Random
from typing import Any, Protocol

from playhall.core.declare.game import Game
from playhall.core.run.mistakes import Report
from playhall.core.run.work import Answer, Work, perform
from playhall.loading import load_game
from playhall.pacing import Backoff

# Unwanted work gets a moment to end by itself, since stopping it costs a new process.
CANCEL_AFTER_SECONDS = 0.5
RETRY = Backoff(1.0, 60.0)
_STARTUP_SECONDS = 5.0


class Workers(Protocol):
    async def run(self, game: Game, work: Work, seed: int) -> Answer | None: ...


class WorkerProcesses:
    def __init__(self, count: int, perform: Callable[[str, Work, int], Answer | None] | None = None) -> None:
        self._perform = perform or perform_here
        self._turns = asyncio.Semaphore(count)

    async def run(self, game: Game, work: Work, seed: int) -> Answer | None:
        await asyncio.to_thread(_load_anyio)
        from anyio import move_on_after, to_process

        if game.source is None:
            raise RuntimeError("A worker can only run a game that `load_game` found.")
        async with self._turns:
            with move_on_after(work.seconds + _STARTUP_SECONDS):
                return await to_process.run_sync(self._perform, game.source, work, seed, cancellable=True)
        raise TimeoutError(f"It took more than its {work.seconds:g} seconds.")


@cache
def _load_anyio() -> None:
    """Only a server that runs a job pays for these imports, and in a thread they stall no room."""
    import anyio.to_process

    anyio.run(anyio.sleep, 0)  # Imports its asyncio back end.


def perform_here(source: str, work: Work, seed: int) -> Answer | None:
    _become_worker()
    return perform(load_game(source), work, seed)


@cache
def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    with contextlib.suppress(AttributeError, OSError):
        os.nice(10)


class RoomJobs:
    """Keeps one task for each piece of work that a room's agenda wants."""

    def __init__(
        self,
        game: Game,
        workers: Workers,
        random: Random,
        spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
        report: Report,
        finish: Callable[[str, Work, Answer | None], None],
    ) -> None:
        self._game, self._workers, self._random = game, workers, random
        self._spawn, self._report, self._finish = spawn, report, finish
        self.running: dict[str, tuple[bytes, asyncio.Task[None]]] = {}

    def follow(self, wanted: dict[str, Work]) -> None:
        for key, (premise, task) in list(self.running.items()):
            if key not in wanted or wanted[key].premise != premise:
                del self.running[key]
                asyncio.get_running_loop().call_later(CANCEL_AFTER_SECONDS, task.cancel)
        for key, work in wanted.items():
            if key not in self.running:
                self.running[key] = work.premise, self._spawn(self._run(key, work))

    async def _run(self, key: str, work: Work) -> None:
        failures = 0
        await asyncio.sleep(work.pause_seconds)
        while self._is_mine(key):
            try:
                answer = await self._workers.run(self._game, work, self._random.getrandbits(64))
            except Exception as error:
                failures += 1
                pause = RETRY.seconds(failures)
                self._report(f"`{work.name}` failed, and will be tried again in {pause:g} s", error)
                await asyncio.sleep(pause)
                continue
            if self._is_mine(key):
                del self.running[key]
                self._finish(key, work, answer)

    def _is_mine(self, key: str) -> bool:
        return key in self.running and self.running[key][1] is asyncio.current_task()
