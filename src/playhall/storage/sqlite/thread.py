"""A thread that runs blocking calls in order. It has none of an executor's locks, which slow a commit."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

_Call = tuple[asyncio.Future[Any], Callable[..., Any], tuple[Any, ...]]


class CallThread:
    def __init__(self, name: str) -> None:
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._stopped = self._patient = False
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def run(self, function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        if self._stopped:
            raise RuntimeError(f"The {self._thread.name} thread has stopped.")
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._calls.put((future, function, arguments))
        return future

    def set_patient(self, patient: bool) -> None:
        """On a shared core, a patient thread waits its turn instead of interrupting. Only Linux has this."""
        if patient != self._patient:
            self._patient = patient
            with contextlib.suppress(AttributeError, OSError):
                policy = os.SCHED_BATCH if patient else os.SCHED_OTHER
                os.sched_setscheduler(self._thread.native_id or 0, policy, os.sched_param(0))

    def stop(self) -> None:
        """Wait for the calls that were made, and end the thread."""
        self._stopped = True
        self._calls.put(None)
        self._thread.join()

    def _work(self) -> None:
        while _perform(self._calls.get()):
            pass


def _perform(call: _Call | None) -> bool:
    if call is None:
        return False
    future, function, arguments = call
    outcome: tuple[Callable[[Any], None], Any]
    try:
        outcome = future.set_result, None if future.cancelled() else function(*arguments)
    except Exception as error:
        outcome = future.set_exception, error
    with contextlib.suppress(RuntimeError):  # Its loop has closed, so nobody waits.
        future.get_loop().call_soon_threadsafe(_settle, future, *outcome)
    return True


def _settle(future: asyncio.Future[Any], settle: Callable[[Any], None], value: Any) -> None:
    if not future.cancelled():
        settle(value)
