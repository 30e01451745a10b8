"""One room's jobs and bots: a task for each piece of work that its agenda wants, with pauses and retries."""

import asyncio
from collections.abc import Callable, Coroutine
from math import inf
from random import Random
from typing import Any, NamedTuple

from playhall.core.run.machine import Machine
from playhall.core.run.mistakes import FAULTS
from playhall.core.run.work import Answer, Work, failure_answer
from playhall.hall.containment.meter import Meter
from playhall.hall.jobs.scheduler import Scheduler
from playhall.pacing import Backoff
from playhall.storage.interface import RoomKey

# Unwanted work gets a moment to end by itself, since stopping it costs a new process.
CANCEL_AFTER_SECONDS = 0.5
RETRY = Backoff(1.0, 60.0)
RETRY_FOR_NOBODY = Backoff(1.0, 3600.0)
SLEEPERS_MAX = 50_000


class Retry(NamedTuple):
    premise: int  # Its hash.
    failures: int
    due: float  # On the room's clock.


class JobServices(NamedTuple):
    scheduler: Scheduler
    random: Random
    spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]
    sleepers: dict[RoomKey, dict[str, Retry]]  # The retries of rooms that have left memory.


class RoomJobs:
    """`finish` applies an answer, and `note_failure` is called when players should hear of one."""

    def __init__(
        self,
        room: RoomKey,
        machine: Machine,
        meter: Meter,
        services: JobServices,
        now: Callable[[], float],
        finish: Callable[[str, Work, Answer | None], None],
        note_failure: Callable[[], None],
    ) -> None:
        self._room, self._machine, self._meter, self._services = room, machine, meter, services
        self._now, self._finish, self._note_failure = now, finish, note_failure
        self._retries = services.sleepers.pop(room, {})
        self._wanted: dict[str, Work] = {}
        self.running: dict[str, asyncio.Task[None]] = {}
        self.answers_for_nobody = 0  # In a row.

    @property
    def failing(self) -> bool:
        """Whether some work is being tried again, with no command of the game's to say how it ends."""
        return any(self._is_unhandled(self._wanted[key]) for key in self._retries if key in self._wanted)

    def next_attempt(self, with_bots: bool) -> float:
        """On the room's clock. It is in the past while work is under way."""
        keys = [key for key, work in self._wanted.items() if with_bots or work.bot is None]
        return min((self._retries[key].due if key in self._retries else 0.0 for key in keys), default=inf)

    def follow(self, wanted: dict[str, Work]) -> None:
        earlier, self._wanted = self._wanted, wanted.copy()
        for key in list(self.running):
            # A bot's turn lasts for as long as its `when` holds, whatever moves meanwhile.
            if key not in wanted or (wanted[key].bot is None and wanted[key].premise != earlier[key].premise):
                self._retries.pop(key, None)
                asyncio.get_running_loop().call_later(CANCEL_AFTER_SECONDS, self.running.pop(key).cancel)
        for key in wanted:
            if key not in self.running:
                self.running[key] = self._services.spawn(self._run(key))

    def note_visitor(self) -> None:
        """They should not sit out a pause that was meant for an empty room."""
        soon = self._now() + RETRY.seconds_max
        for key, retry in self._retries.items():
            if retry.due > soon and key in self.running:
                self._retries[key] = retry._replace(due=self._now())
                self.running[key].cancel()
                self.running[key] = self._services.spawn(self._run(key))

    def halt(self) -> None:
        sleepers = self._services.sleepers
        if self._retries:
            sleepers[self._room], self._retries = self._retries, {}
            if len(sleepers) > SLEEPERS_MAX:
                del sleepers[next(iter(sleepers))]
        self.follow({})

    async def _run(self, key: str) -> None:
        if not self._is_mine(key):
            return
        work, thought_in_vain = self._wanted[key], False
        if key in self._retries and self._retries[key].premise != hash(work.premise):
            del self._retries[key]
        pause = self._retries[key].due - self._now() if key in self._retries else work.pause_seconds
        while await self._wait(key, pause):
            work, pause = self._wanted[key], 0.0
            seed = self._services.random.getrandbits(64)
            try:
                answer = await self._services.scheduler.attempt(
                    self._machine.game, self._room.name, work, seed, self._meter.step
                )
            except Exception as error:
                if not self._is_mine(key):
                    return
                if (retry := self._retry(key, work, error)) is not None:
                    pause = retry
                    continue
                answer = self._give_up(work, error)
            if not await self._wait(key, 0.0):
                return
            premise = self._wanted[key].premise
            if premise != work.premise and not thought_in_vain:
                thought_in_vain = True  # Where things keep moving, the next answer must do.
                continue
            del self.running[key], self._wanted[key]
            self._retries.pop(key, None)
            self.answers_for_nobody = 0 if self._is_watched() else self.answers_for_nobody + 1
            self._meter.step(self._finish, key, work._replace(premise=premise), answer)
            return

    async def _wait(self, key: str, seconds: float) -> bool:
        """Also for as long as the room is slowed. False if the work is no longer wanted."""
        if seconds > 0:
            await asyncio.sleep(seconds)
        if (delay := self._meter.delay()) > 0:
            await asyncio.sleep(delay)
        return self._is_mine(key)

    def _retry(self, key: str, work: Work, error: Exception) -> float | None:
        """Report a failure, and return the pause before the next attempt if there is to be one."""
        failures = self._retries[key].failures + 1 if key in self._retries else 1
        retries = None if work.bot else self._machine.rules.jobs[work.name].retries
        if retries is not None and failures > retries:
            self._machine.report(f"`{work.name}` failed, and will not be tried again", error)
            return None
        pause = (RETRY if self._is_watched() else RETRY_FOR_NOBODY).seconds(failures)
        self._retries[key] = Retry(hash(work.premise), failures, self._now() + pause)
        self._machine.report(f"`{work.name}` failed, and will be tried again in {pause:g} s", error)
        if failures == 1 and self._is_unhandled(work):
            self._note_failure()
        return pause

    def _give_up(self, work: Work, error: Exception) -> Answer | None:
        try:
            answer: Answer | None = self._meter.step(failure_answer, self._machine.rules, work, str(error))
        except FAULTS as second:
            self._machine.report(f"The `on_failure` of `{work.name}` failed", second)
            return None
        return answer

    def _is_watched(self) -> bool:
        return any(member.online and not member.bot for member in self._machine.members.people.values())

    def _is_unhandled(self, work: Work) -> bool:
        return work.bot is not None or self._machine.rules.jobs[work.name].on_failure is None

    def _is_mine(self, key: str) -> bool:
        return self.running.get(key) is asyncio.current_task()
