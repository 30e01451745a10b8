"""Stopping rules that loop for ever."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from playhall.testing.room import GameFault


class _Overdue(BaseException):
    """Not an Exception, so that neither the rules nor the room swallow it."""


def _interrupt(*_: object) -> None:
    raise _Overdue


@contextmanager
def at_most(cpu_seconds: float) -> Iterator[None]:
    """Counts processor time, so a busy machine causes no false alarm. Needs Unix, and the main thread."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    except _Overdue as overdue:
        raise GameFault(
            "A move was stopped here, since it would hold up every room. "
            "End the loop, or move slow work into a @game.job.",
            "endless",
        ) from overdue
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
