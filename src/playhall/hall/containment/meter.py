"""What each room takes of the event loop and of the disk, and slowing one that takes too much."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Coroutine, Generator
from time import perf_counter
from types import coroutine
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct

from playhall.hall.containment.stacks import labelled_caller
from playhall.hall.containment.watchdog import Watchdog
from playhall.pacing import Backoff, RateLimit
from playhall.settings import Settings
from playhall.storage.interface import RoomKey

log = logging.getLogger("playhall")

CHARGED_SECONDS_MIN = 0.01  # Shorter steps take turns fairly by themselves.
SLOW_SECONDS = 0.25  # From here a step is logged, and charged twice.
BURST_SECONDS = 1.0
REST_SECONDS_MAX = 60.0
AFTER_OVERDUE = Backoff(3.0, REST_SECONDS_MAX)
WRITE_BURST_SECONDS = 5.0
WRITE_DELAY_SECONDS_MAX = 1.0
LOG_EVERY_SECONDS = 60.0
ROOMS_COUNTED_MAX = 100
ROOMS_LABELLED_MAX = 512  # A label is quick to make again, so idle rooms keep none.

T = TypeVar("T")
Step: TypeAlias = Callable[..., Any]  # Calls a function with arguments, under the time limit.


class Excess(Struct):
    """A room's count since this process started."""

    game: str
    room: str
    slow_steps: int = 0
    stopped_steps: int = 0
    slow_seconds: float = 0.0
    delayed_writes: int = 0
    slowed_seconds: float = 0.0


class Meters:
    def __init__(self, settings: Settings, now: Callable[[], float]) -> None:
        self.settings = settings
        self.now = now
        self.watchdog = Watchdog(settings.step_seconds_max)
        self.excesses: dict[RoomKey, Excess] = {}  # Of the rooms that last had one.
        self.labelled: deque[Meter] = deque()
        self.timers_wait_until: dict[str, float] = {}  # By game.

    def outside(self, room: RoomKey, version: int, doing: str) -> Step:
        """For a game's code that runs outside a live room. It is limited and counted, but not slowed."""
        meter = Meter(self, room, version)
        meter.doing = doing
        return meter.step

    def excess_of(self, room: RoomKey) -> Excess:
        excess = self.excesses[room] = self.excesses.pop(room, Excess(*room))
        if len(self.excesses) > ROOMS_COUNTED_MAX:
            del self.excesses[next(iter(self.excesses))]
        return excess


class Meter:
    """One room's. All of its game's code is run by `step`, under the time limit.

    While it is `resting`, the room runs no step that can wait. `on_rested` is called at the end of that.
    """

    __slots__ = (
        "_closed",
        "_labelled",
        "_logged_at",
        "_meters",
        "_overdue_steps",
        "_rest",
        "_room",
        "_time",
        "_version",
        "_writes",
        "_writes_wait_until",
        "doing",
        "on_rested",
        "resting",
        "watchdog",
    )

    def __init__(self, meters: Meters, room: RoomKey, version: int) -> None:
        self.watchdog = meters.watchdog
        self.doing = "Loading"  # What the log calls the running step.
        self.resting = False
        self.on_rested: Callable[[], None] | None = None
        self._meters, self._room, self._version = meters, room, version
        self._closed = False
        self._labelled: Callable[..., Any] | None = None
        self._time: RateLimit | None = None
        self._writes: RateLimit | None = None
        self._rest: tuple[float, asyncio.TimerHandle] | None = None
        self._writes_wait_until = 0.0
        self._overdue_steps = 0
        self._logged_at: dict[str, float] | None = None

    def step(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.run(function, arguments)

    def run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """`step` in a form that compiles to a plain call."""
        watchdog = self.watchdog
        if watchdog.began is not None or self._closed:
            return function(*arguments)
        began = watchdog.began = perf_counter()
        try:
            return (self._labelled or self._label())(function, arguments)
        finally:
            watchdog.began = None
            if perf_counter() - began > CHARGED_SECONDS_MIN or watchdog.overdue is began:
                self.charge(began)

    def _label(self) -> Callable[..., Any]:
        latest = self._meters.labelled
        if len(latest) >= ROOMS_LABELLED_MAX:
            latest.popleft().drop_label()
        latest.append(self)
        self._labelled = labelled_caller(self._room, self._version)
        return self._labelled

    def drop_label(self) -> None:
        self._labelled = None

    def close(self) -> None:
        """Let go of the room. This also breaks a cycle, which would wait for a rare full collection."""
        if self._rest is not None:
            self._rest[1].cancel()
        self.on_rested, self._rest, self.resting = None, None, False
        self._closed = True

    def delay(self) -> float:
        """How long the room's timers and jobs must wait."""
        until = max(self._writes_wait_until, self._rest[0] if self._rest else 0.0)
        return until and max(until - self._meters.now(), 0.0)

    def timers_delay(self) -> float:
        """How long the timers of all the game's rooms must wait."""
        until = self._meters.timers_wait_until.get(self._room.game, 0.0)
        return until and max(until - self._meters.now(), 0.0)

    def step_timers(self, fire: Callable[[], None]) -> None:
        """A timer that loops here may do so in every room of its game, and after a restart all at once."""
        earlier = self._overdue_steps
        self.step(fire)
        if self._overdue_steps > earlier:
            self._meters.timers_wait_until[self._room.game] = self._meters.now() + AFTER_OVERDUE.seconds(1)

    def charge(self, began: float) -> None:
        watchdog = self.watchdog
        if not watchdog.active:
            return
        seconds, stopped = watchdog.seconds_of(began, perf_counter() - began), watchdog.overdue is began
        now, share = self._meters.now(), self._meters.settings.room_share_max
        slow = stopped or seconds >= SLOW_SECONDS
        if slow:
            excess = self._meters.excess_of(self._room)
            excess.slow_steps += 1
            excess.stopped_steps += stopped
            excess.slow_seconds = round(excess.slow_seconds + seconds, 2)
            message = "%s held up every room for %.2f s. Move slow work into a @game.job. Slow steps: %d."
            self._warn(message, self.doing, seconds, excess.slow_steps)
        if share >= 1 or self.on_rested is None:
            return
        self._time = self._time or RateLimit(share, BURST_SECONDS)
        self._time.spend(now, seconds * (1 + slow) - seconds * share)  # It earned its share meanwhile.
        rest = -self._time.allowance(now) / share
        if stopped:
            self._overdue_steps += 1
            rest, self._time = AFTER_OVERDUE.seconds(self._overdue_steps), None
        if rest > 0:
            self._begin_rest(now, min(rest, REST_SECONDS_MAX))

    def note_written(self, size: int) -> None:
        """An entry that no person sent."""
        now, rate = self._meters.now(), self._meters.settings.timer_bytes_per_second
        self._writes = self._writes or RateLimit(rate, rate * WRITE_BURST_SECONDS)
        self._writes.spend(now, min(size, self._writes.allowance(now) + rate * WRITE_DELAY_SECONDS_MAX))
        if (delay := -self._writes.allowance(now) / rate) > 0:
            self._writes_wait_until = now + delay
            excess = self._meters.excess_of(self._room)
            excess.delayed_writes += 1
            excess.slowed_seconds = round(excess.slowed_seconds + delay, 3)
            message = (
                "Its timers and jobs write more than %d bytes a second, so they are slowed. The last was "
                "%s. Keep what changes so often in a transient slice."
            )
            self._warn(message, rate, self.doing)

    def _begin_rest(self, now: float, seconds: float) -> None:
        if self._rest is not None:
            if self._rest[0] >= now + seconds:
                return
            self._rest[1].cancel()
        self.resting = True
        self._rest = now + seconds, asyncio.get_running_loop().call_later(seconds, self._end_rest)
        excess = self._meters.excess_of(self._room)
        excess.slowed_seconds = round(excess.slowed_seconds + seconds, 3)
        self._warn("It takes more than its share of the server's time, so it waits for %.2f s.", seconds)

    def _end_rest(self) -> None:
        self.resting, self._rest = False, None
        if self.on_rested is not None:
            self.on_rested()

    def _warn(self, message: str, *values: object) -> None:
        now, self._logged_at = self._meters.now(), self._logged_at or {}
        if now - self._logged_at.get(message, -LOG_EVERY_SECONDS) >= LOG_EVERY_SECONDS:
            self._logged_at[message] = now
            log.warning(f"%s/%s: {message}", *self._room, *values)


@coroutine
def in_steps(work: Coroutine[Any, Any, T], step: Step) -> Generator[Any, Any, T]:
    """Await the work. It runs in the event loop, so what it does between two awaits is a step."""
    resume: Callable[[Any], Any] = work.send
    given: Any = None
    while True:
        try:
            awaited = step(resume, given)
        except StopIteration as end:
            result: T = end.value
            return result
        try:
            resume, given = work.send, (yield awaited)
        except BaseException as error:
            resume, given = work.throw, error
