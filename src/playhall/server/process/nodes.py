"""Several nodes on one port. The kernel shares new connections among them, and one that fails is replaced."""

import contextlib
import logging
import math
import mmap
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
from playhall.server.process.systemd import Systemd
from playhall.settings import Settings
from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

WATCH_SECONDS = 0.2
RESTART_PAUSE_SECONDS = 1.0  # Between two starts of one node.
BEAT_SECONDS = 1.0
SILENT_LEASES_MAX = 3
STOP_SECONDS_MAX = 8.0


class NodeFailed(Exception):
    """A node could not start. The message is fit for the host."""


class Supervisor(NamedTuple):
    """What a node knows of the process that started it."""

    announces: bool
    ready: Callable[[], None]
    beat: Callable[[], None]  # Its event loop calls this every `BEAT_SECONDS`.


RunNode = Callable[[Settings, Supervisor], None]


class _Started:
    def __init__(self, process: BaseProcess, pulse: mmap.mmap) -> None:
        self.process = process
        self._pulse = pulse  # A byte that the node sets, and that each look clears.
        self._silent_seconds = 0.0
        self.at = self._looked_at = time.monotonic()

    def kill_if_hung(self, index: int, seconds_max: float) -> None:
        """A late look counts for no more than a timely one, so a pause of the whole machine is no hang."""
        earlier, self._looked_at = self._looked_at, time.monotonic()
        passed = min(self._looked_at - earlier, WATCH_SECONDS)
        self._silent_seconds = 0.0 if self._pulse[0] else self._silent_seconds + passed
        self._pulse[0] = 0
        if self._silent_seconds > seconds_max and self.process.is_alive():
            log.error("Node %d has hung for %g s, and is killed.", index, seconds_max)
            self.process.kill()
            self._silent_seconds = 0.0


def supervise(settings: Settings, run_node: RunNode) -> None:
    """Run until SIGTERM or SIGINT. Raises `CannotListen` or `NodeFailed` if it cannot start."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    nodes: list[_Started] = []
    systemd = Systemd()
    # A node stops a game's loop by itself first. With no limit on that, it is left alone.
    step_seconds = settings.step_seconds_max or math.inf
    silent_seconds_max = max(SILENT_LEASES_MAX * settings.lease_seconds, 3 * step_seconds) + 2 * BEAT_SECONDS
    with _reserve_port(settings) as reservation:
        settings = replace(settings, port=reservation.getsockname()[1])
        try:
            while len(nodes) < settings.workers and not stop.is_set():
                nodes.append(_start(settings, run_node, len(nodes), len(nodes) + 1 == settings.workers))
            systemd.ready()
            while not stop.is_set():
                wait([node.process.sentinel for node in nodes], WATCH_SECONDS)
                for index, node in enumerate(nodes):
                    systemd.beat()
                    node.kill_if_hung(index, silent_seconds_max)
                    if node.process.is_alive() or stop.wait(
                        node.at + RESTART_PAUSE_SECONDS - time.monotonic()
                    ):
                        continue
                    log.error("Node %d ended with status %s, and is replaced.", index, node.process.exitcode)
                    try:
                        nodes[index] = _start(settings, run_node, index, announces=False)
                    except NodeFailed as error:
                        log.error("%s", error)
                        node.at = time.monotonic()
        finally:
            for node in nodes:
                node.process.terminate()
            for node in nodes:
                node.process.join(STOP_SECONDS_MAX)
                node.process.kill()  # One that hangs cannot take a signal.
                node.process.join()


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


def _start(settings: Settings, run_node: RunNode, index: int, announces: bool) -> _Started:
    """Returns once the node is serving."""
    if settings.metrics_port:
        settings = replace(settings, metrics_port=settings.metrics_port + index)
    context = multiprocessing.get_context("fork")  # The games are loaded, and no loop or thread runs yet.
    reading, writing = context.Pipe(duplex=False)
    pulse = mmap.mmap(-1, 1)
    node = context.Process(target=_run, args=(settings, run_node, announces, writing, pulse, os.getpid()))
    with reading:
        with writing:
            node.start()
        try:
            failure = reading.recv()
        except EOFError:
            failure = f"Node {index} ended before it could listen."
    if failure is not None:
        node.join()
        raise NodeFailed(failure)
    return _Started(node, pulse)


def _run(
    settings: Settings, run_node: RunNode, announces: bool, report: Connection, pulse: mmap.mmap, parent: int
) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)

    def beat() -> None:
        pulse[0] = 1

    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        run_node(settings, Supervisor(announces, lambda: report.send(None), beat))
    except (StorageError, CannotListen) as error:
        with contextlib.suppress(OSError):
            report.send(str(error))
