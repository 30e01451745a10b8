"""The time limit on a game's code. A step only notes when it began, and a thread looks at that note."""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import Protocol

from playhall.core.run.mistakes import Overdue
from playhall.hall.containment.stacks import games_entry

log = logging.getLogger("playhall")

LOOK_SECONDS = 0.1
INTERRUPT_SECONDS = 0.02  # Between interruptions of a step that goes on.


class Means(Protocol):
    """What the watchdog may do to the process that it is in. All are called from its thread."""

    grace_seconds: float  # From the first interruption until it gives up.

    def note_look(self) -> None: ...

    def interrupt(self) -> None:
        """Have `Overdue` raised in the event loop's thread."""

    def give_up(self) -> None:
        """The game's code cannot be interrupted."""


class Watchdog:
    """It counts the time for which a step computes or blocks, and none for which the process was kept off
    the processor. Until `watching` is entered it limits nothing.
    """

    def __init__(self, limit_seconds: float) -> None:
        self.limit_seconds = limit_seconds
        self.active = False
        self.began: float | None = None  # Of the running step. Each has an object of its own.
        self.overdue = -1.0  # The `began` of the last step that passed the limit.
        self._seen: float | None = None  # The `began` that the last look found.
        self._spent = 0.0  # By that step.
        self._processor_time: Callable[[], float] = time.process_time
        self._used_at_look = 0.0

    def seconds_of(self, began: float, wall_seconds: float) -> float:
        """What a step that has just ended really took, to within two looks."""
        if wall_seconds <= 2 * LOOK_SECONDS:
            return wall_seconds
        counted = self._spent if self._seen is began else 0.0
        return min(wall_seconds, counted + self.unwatched_seconds() + 2 * LOOK_SECONDS)

    def unwatched_seconds(self) -> float:
        """Processor time since the last look. It grows while a call into C keeps the interpreter's lock."""
        return self._processor_time() - self._used_at_look

    @contextlib.contextmanager
    def watching(self, means: Means) -> Iterator[None]:
        """Enter it in the event loop's thread."""
        watched, stop = threading.get_ident(), threading.Event()
        if hasattr(time, "pthread_getcpuclockid"):
            self._processor_time = partial(time.clock_gettime, time.pthread_getcpuclockid(watched))
        self._used_at_look = self._processor_time()
        thread = threading.Thread(None, self._watch, "playhall-watchdog", (watched, means, stop), daemon=True)
        thread.start()
        self.active = True
        try:
            yield
        finally:
            self.active = False
            stop.set()
            thread.join()

    def _watch(self, watched: int, means: Means, stop: threading.Event) -> None:
        pause = LOOK_SECONDS
        entry: FrameType | None = None  # The game's function that was last interrupted,
        spent_at_entry = 0.0  # and when it first was.
        while self._look_after(pause, stop):
            means.note_look()
            began, pause = self._seen, LOOK_SECONDS
            if began is None or not 0 < self.limit_seconds <= self._spent:
                entry = None
                continue
            pause = INTERRUPT_SECONDS
            earlier, entry = entry, games_entry(sys._current_frames().get(watched))  # noqa: SLF001
            if entry is None or self.began is not began:
                continue
            if entry is not earlier:
                spent_at_entry = self._spent
            elif self._spent - spent_at_entry > means.grace_seconds:
                means.give_up()
            self.overdue = began
            means.interrupt()

    def _look_after(self, pause: float, stop: threading.Event) -> bool:
        due = time.perf_counter() + pause
        if stop.wait(pause):
            return False
        late, used = time.perf_counter() - due, self.unwatched_seconds()
        self._used_at_look += used
        # A thread that computes gives up the interpreter's lock only after the switch interval. So if this
        # look is on time, or the thread has not run at all, it is waiting for something.
        blocked = late < 0.8 * sys.getswitchinterval() or used < 0.001 * pause
        began = self.began
        if began is not None and began is self._seen:
            self._spent += max(used, pause if blocked else 0.0)
        else:
            self._seen, self._spent = began, 0.0
        return True


class FromThread:
    """The means that need no signal, and so suit a process that belongs to someone else."""

    grace_seconds = 10.0  # They cannot wake a blocked call, which may yet return.

    def __init__(self, give_up: Callable[[], None]) -> None:
        import ctypes

        self.give_up = give_up
        thread, error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Overdue)
        self.interrupt = partial(ctypes.pythonapi.PyThreadState_SetAsyncExc, thread, error)

    def note_look(self) -> None:
        pass
