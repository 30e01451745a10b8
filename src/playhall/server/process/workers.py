"""Several nodes on one port. The kernel shares new connections among them, and one that dies is replaced."""

import contextlib
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from playhall.server.process.listening import CannotListen
from playhall.settings import Settings
from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

WATCH_SECONDS = 0.2
RESTART_PAUSE_SECONDS = 1.0


class WorkerFailed(Exception):
    """A worker could not start. The message is fit for the host."""


class Worker(NamedTuple):
    announces: bool
    ready: Callable[[], None]


RunNode = Callable[[Settings, Worker], None]


def supervise(settings: Settings, run_node: RunNode) -> None:
    """Run until SIGTERM or SIGINT. Raises `CannotListen` or `WorkerFailed` if it cannot start."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    workers: list[BaseProcess] = []
    with _reserve_port(settings) as reservation:
        settings = replace(settings, port=reservation.getsockname()[1])
        try:
            while len(workers) < settings.workers and not stop.is_set():
                workers.append(_start(settings, run_node, len(workers), len(workers) + 1 == settings.workers))
            while not stop.is_set():
                wait([worker.sentinel for worker in workers], WATCH_SECONDS)
                for index, worker in enumerate(workers):
                    if worker.is_alive() or stop.wait(RESTART_PAUSE_SECONDS):
                        continue
                    log.error("Worker %d ended with status %s, and is replaced.", index, worker.exitcode)
                    try:
                        workers[index] = _start(settings, run_node, index, announces=False)
                    except WorkerFailed as error:
                        log.error("%s", error)
        finally:
            for worker in workers:
                worker.terminate()
            for worker in workers:
                worker.join()


def _reserve_port(settings: Settings) -> socket.socket:
    """Bound but not listening, so it gets no connections."""
    try:
        family, *_, address = socket.getaddrinfo(
            settings.host or None, settings.port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        # Without sharing first: two servers would otherwise split the port's players, and neither know.
        with socket.create_server(address, family=family) as alone:
            address = alone.getsockname()
        reservation = socket.socket(family)
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        reservation.bind(address)
    except OSError as error:
        raise CannotListen(settings.host, settings.port, error) from error
    return reservation


def _start(settings: Settings, run_node: RunNode, index: int, announces: bool) -> BaseProcess:
    """Returns once the worker is serving."""
    if settings.metrics_port:
        settings = replace(settings, metrics_port=settings.metrics_port + index)
    context = multiprocessing.get_context("fork")  # The games are loaded, and no loop or thread runs yet.
    reading, writing = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(settings, run_node, announces, writing, os.getpid()))
    with reading:
        with writing:
            worker.start()
        try:
            failure = reading.recv()
        except EOFError:
            failure = f"Worker {index} ended before it could listen."
    if failure is not None:
        worker.join()
        raise WorkerFailed(failure)
    return worker


def _work(settings: Settings, run_node: RunNode, announces: bool, report: Connection, parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        run_node(settings, Worker(announces, lambda: report.send(None)))
    except (StorageError, CannotListen) as error:
        with contextlib.suppress(OSError):
            report.send(str(error))
