"""One attempt at a piece of work, for any room of a hall: where it runs, and whether it need run at all."""

import asyncio
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeAlias

from playhall.core.declare.game import Game
from playhall.core.run.mistakes import FAULTS
from playhall.core.run.work import Answer, Work, answer_of, begin
from playhall.hall.containment.meter import Step, in_steps
from playhall.hall.jobs.pool import JobFailed, Workers, overran
from playhall.hall.jobs.turns import Claimant, Turns
from playhall.settings import Settings

ANSWERS_KEPT_MAX = 512  # Of pure jobs.
KEPT_BYTES_MAX = 16 * 1024  # One input with its answer.
_BOTS = "the bots"

_Question: TypeAlias = tuple[str, str, bytes]


class _Shared:
    def __init__(self, task: asyncio.Task[Answer | None]) -> None:
        self.task = task
        self.askers = 0


class Scheduler:
    def __init__(self, workers: Workers, settings: Settings) -> None:
        self.turns = Turns(settings.job_workers)
        self.failures: Counter[str] = Counter()  # Attempts, by game.
        self._workers = workers
        self._async_turns: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(settings.async_jobs_max)
        )
        self._shared: dict[_Question, _Shared] = {}
        self._kept: OrderedDict[_Question, Answer] = OrderedDict()

    async def attempt(self, game: Game, room: str, work: Work, seed: int, step: Step) -> Answer | None:
        job = None if work.bot else game.rules.jobs[work.name]
        run: Callable[[], Coroutine[Any, Any, Answer | None]]
        if job is not None and job.is_async:
            run = partial(self._run_async, game, work, step)
        else:
            claimant = Claimant(game.name, _BOTS if work.bot else work.name, room)
            run = partial(self.turns.run, claimant, partial(self._workers.run, game, work, seed))
        try:
            return await (self._share((game.name, work.name, work.input), run) if job and job.pure else run())
        except Exception:
            self.failures[game.name] += 1
            raise

    async def close(self) -> None:
        """After every attempt has been cancelled."""
        await self._workers.close()

    async def _share(
        self, question: _Question, run: Callable[[], Coroutine[Any, Any, Answer | None]]
    ) -> Answer | None:
        if question in self._kept:
            self._kept.move_to_end(question)
            return self._kept[question]
        shared = self._shared.get(question)
        if shared is None or shared.task.done():
            shared = self._shared[question] = _Shared(asyncio.create_task(run()))
        shared.askers += 1
        try:
            answer = await asyncio.shield(shared.task)
        finally:
            shared.askers -= 1
            if not shared.askers:
                if self._shared.get(question) is shared:
                    del self._shared[question]
                if shared.task.cancel():
                    await asyncio.wait([shared.task])
        if answer is not None and len(question[2]) + len(answer.args) <= KEPT_BYTES_MAX:
            self._kept[question] = answer
            if len(self._kept) > ANSWERS_KEPT_MAX:
                self._kept.popitem(last=False)
        return answer

    async def _run_async(self, game: Game, work: Work, step: Step) -> Answer | None:
        async with self._async_turns[game.name]:
            try:
                async with asyncio.timeout(work.seconds) as limit:
                    command = await in_steps(step(begin, game, work, 0), step)
                return answer_of(game.rules, work, command)
            except (*FAULTS, asyncio.CancelledError) as error:
                task = asyncio.current_task()
                if task is not None and task.cancelling():
                    raise asyncio.CancelledError from None
                if limit.expired():
                    raise overran(work) from None
                raise JobFailed(f"{type(error).__name__}: {error}") from error
