"""The program of a worker process. It takes orders on its standard input, and replies on its output."""

import contextlib
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import Struct, msgpack

from playhall.core.declare.game import Game
from playhall.core.run.work import Answer, Work, perform

GROWTH_BYTES_MAX = 256 << 20
JOBS_MAX = 10_000
LENGTH_BYTES = 4
_PR_SET_PDEATHSIG = 1
_ERROR_LENGTH_MAX = 20_000


class Order(NamedTuple):
    load: Callable[[str], Game]
    source: str
    work: Work
    seed: int


class Started(Struct, tag=True):
    """The game is loaded, and the work's own time begins."""


class Ended(Struct, tag=True):
    answer: Answer | None = None
    error: str | None = None
    details: str = ""  # The error's traceback.
    worn: bool = False  # This process should get no more work.


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(LENGTH_BYTES) + message


def main(server: int) -> None:
    orders, replies = _take_pipes()
    _end_with(server)
    _give_way()
    worker = _Worker(replies)
    while length := orders.read(LENGTH_BYTES):
        worker.obey(pickle.loads(orders.read(int.from_bytes(length))))
    os._exit(0)


class _Worker:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._pid = os.getpid()
        self._jobs = 0
        self._grown_bytes = 0  # By jobs. What a game takes at import does not count.

    def obey(self, order: Order) -> None:
        try:
            game = order.load(order.source)
        except BaseException as error:
            return self._reply(_failure(error, worn=True))
        surroundings, bytes_before = _surroundings(), _resident_bytes()
        self._reply(Started())
        try:
            ended = Ended(perform(game, order.work, order.seed))
        except BaseException as error:
            ended = _failure(error, worn=not isinstance(error, Exception) or isinstance(error, MemoryError))
        if os.getpid() != self._pid:
            os._exit(0)  # The job forked, and both came back.
        self._jobs += 1
        self._grown_bytes += _resident_bytes() - bytes_before
        used_up = self._jobs >= JOBS_MAX or self._grown_bytes > GROWTH_BYTES_MAX
        ended.worn |= used_up or _surroundings() != surroundings
        return self._reply(ended)

    def _reply(self, reply: Started | Ended) -> None:
        self._replies.write(framed(msgpack.encode(reply)))
        self._replies.flush()


def _failure(error: BaseException, worn: bool) -> Ended:
    def sendable(text: str) -> str:
        return text[-_ERROR_LENGTH_MAX:].encode(errors="backslashreplace").decode().rstrip()

    described = traceback.TracebackException.from_exception(error)
    while len(described.stack) > 1 and described.stack[0].name in ("obey", "perform", "begin"):
        del described.stack[0]
    summary, details = next(described.format_exception_only()), "".join(described.format())
    return Ended(None, sendable(summary), sendable(details), worn)


def _surroundings() -> object:
    """What a job might leave changed for the next one, apart from its own modules' variables."""
    folder = None
    with contextlib.suppress(OSError):
        folder = os.getcwd()
    alarm = hasattr(signal, "getitimer") and signal.getitimer(signal.ITIMER_REAL)[0] > 0
    streams = [(stream, getattr(stream, "closed", None)) for stream in (sys.stdin, sys.stdout, sys.stderr)]
    return folder, dict(os.environ), threading.active_count(), sys.getrecursionlimit(), alarm, streams


def _resident_bytes() -> int:
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Out of the job's reach: it reads nothing, and what it prints goes to the server's log."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def _end_with(server: int) -> None:
    def watch() -> None:
        while os.getppid() == server:
            time.sleep(0.5)
        os._exit(1)

    if sys.platform == "linux":  # The kernel does it even while a job holds the interpreter's lock.
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    elif sys.platform == "win32":  # There a parent's id outlives it. The closed pipe ends an idle worker.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        threading.Thread(target=watch, daemon=True).start()


def _give_way() -> None:
    """When processor time or memory runs short, the server comes first."""
    with contextlib.suppress(AttributeError, OSError):
        os.nice(10)
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
