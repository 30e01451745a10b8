"""Worker processes, which cannot block the event loop and can be stopped.

They are plain subprocesses. The pools built on `multiprocessing` cannot start in the daemonic workers of
some ASGI servers, and import the site's `__main__` again.
"""

import asyncio
import contextlib
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from typing import Protocol

from msgspec import DecodeError, msgpack

from playhall.core.declare.game import Game
from playhall.core.run.work import Answer, Work
from playhall.hall.jobs.worker import LENGTH_BYTES, Ended, Order, Started, framed
from playhall.loading import load_game

STARTUP_SECONDS_MAX = 60.0
IDLE_SECONDS_MAX = 300.0
ANSWER_BYTES_MAX = 16 << 20
_PROGRAM = """import sys
_, server, *sys.path[:] = sys.argv
del sys.argv[1:]
from playhall.hall.jobs.worker import main
main(int(server))"""
_decode_reply = msgpack.Decoder(Started | Ended).decode


class JobFailed(Exception):
    """Its first note, if it has one, is the traceback from the worker."""


class _WorkerLost(JobFailed):
    pass


def overran(work: Work) -> JobFailed:
    return JobFailed(f"It took more than its {work.seconds:g} seconds.")


class Workers(Protocol):
    async def run(self, game: Game, work: Work, seed: int) -> Answer | None:
        """Start at once. Cancelling stops the work."""

    async def close(self) -> None: ...


class WorkerProcesses:
    """There are as many as the most calls of `run` at one time. `load` is sent to them."""

    def __init__(self, load: Callable[[str], Game] = load_game) -> None:
        self._load = load
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._ending: set[asyncio.Task[object]] = set()

    async def run(self, game: Game, work: Work, seed: int) -> Answer | None:
        if game.source is None:
            raise RuntimeError(f"A worker cannot import {game.name}. Keep its Game in a module's variable.")
        process, reply = await self._begin(framed(pickle.dumps(Order(self._load, game.source, work, seed))))
        try:
            while not isinstance(reply, Ended):
                reply = await _read_reply(process, work.seconds, overran(work))
        finally:
            if isinstance(reply, Ended) and not reply.worn:
                loop = asyncio.get_running_loop()
                self._idle[process] = loop.call_later(IDLE_SECONDS_MAX, self._end, process)
            else:
                self._end(process)
        if reply.error is not None:
            error = JobFailed(reply.error)
            error.add_note(reply.details)
            raise error
        return reply.answer

    async def close(self) -> None:
        for process in list(self._idle):
            self._end(process)
        await asyncio.gather(*self._ending)

    async def _begin(self, order: bytes) -> tuple[Process, Started | Ended]:
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            with contextlib.suppress(_WorkerLost):  # It died while idle, which is not this job's fault.
                return process, await self._hand(process, order)
        await asyncio.gather(*map(asyncio.shield, self._ending))
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-u", "-c", _PROGRAM, str(os.getpid()), *map(str, sys.path)),
            stdin=PIPE,
            stdout=PIPE,
            start_new_session=True,  # Ctrl-C does not reach it, and its signals do not reach the server.
        )
        return process, await self._hand(process, order)

    async def _hand(self, process: Process, order: bytes) -> Started | Ended:
        assert process.stdin is not None
        try:
            if not process.stdin.is_closing():
                process.stdin.write(order)
            late = JobFailed(f"Its worker did not load the game in {STARTUP_SECONDS_MAX:g} seconds.")
            return await _read_reply(process, STARTUP_SECONDS_MAX, late)
        except BaseException:
            self._end(process)
            raise

    def _end(self, process: Process) -> None:
        if timer := self._idle.pop(process, None):
            timer.cancel()
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)  # With whatever its jobs have started.
        task = asyncio.create_task(_reap(process))
        self._ending.add(task)
        task.add_done_callback(self._ending.discard)


async def _reap(process: Process) -> object:
    assert process.stdin is not None
    process.stdin.close()
    with contextlib.suppress(TimeoutError):  # What a job started in a session of its own may hold the pipe.
        async with asyncio.timeout(1):
            await process.communicate()
    return process.returncode


async def _read_reply(process: Process, seconds: float, late: JobFailed) -> Started | Ended:
    assert process.stdout is not None
    try:
        async with asyncio.timeout(seconds):
            try:
                length = int.from_bytes(await process.stdout.readexactly(LENGTH_BYTES))
                if length > ANSWER_BYTES_MAX:
                    raise JobFailed(f"Its answer is larger than {ANSWER_BYTES_MAX >> 20} MiB.")
                reply: Started | Ended = _decode_reply(await process.stdout.readexactly(length))
            except (asyncio.IncompleteReadError, ConnectionError):
                raise _WorkerLost(f"Its worker ended with status {await process.wait()}.") from None
    except TimeoutError:
        raise late from None
    except DecodeError:
        raise JobFailed("It wrote into its worker's pipe to the server.") from None
    return reply
