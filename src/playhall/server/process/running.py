"""A server's life: open storage, listen, and stop cleanly on a signal."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
import threading
from collections.abc import Coroutine, Sequence
from typing import Any

from playhall.core.declare.game import Game
from playhall.core.members.names import printable
from playhall.hall.admission import LOOPBACK
from playhall.hall.hall import Defaults, Hall
from playhall.server.http.addresses import group
from playhall.server.http.app import make_app
from playhall.server.http.context import Context
from playhall.server.http.limits import OpenConnections
from playhall.server.open_files import OpenFiles
from playhall.server.process.listening import listening, url_of
from playhall.server.process.nodes import BEAT_SECONDS, Supervisor
from playhall.server.process.opening import opened_hall
from playhall.server.process.systemd import Systemd
from playhall.settings import LogFormat, Settings
from playhall.storage.sqlite.storage import SqliteStorage

log = logging.getLogger("playhall")

STOP_SECONDS_MAX = 4.0


def run_loop(main: Coroutine[Any, Any, None]) -> None:
    try:
        import uvloop
    except ImportError:
        asyncio.run(main)
    else:
        uvloop.run(main)


async def serve(
    games: Sequence[Game], settings: Settings, defaults: Defaults, parent: Supervisor | None = None
) -> None:
    """Serve until SIGTERM or SIGINT. Raises `StorageError` or `CannotListen` if it cannot start."""
    stop = stop_signal()
    files, supervisor = OpenFiles(), parent or Systemd()
    async with contextlib.AsyncExitStack() as running:
        hall, metrics_url = await running.enter_async_context(
            opened_hall(games, settings, defaults, own_process=True)
        )
        hall.spawn(files.watch())
        public = listening(
            make_app(Context(hall)),
            settings.host,
            settings.port,
            before_closing=hall.stop,
            shared=parent is not None,
            counted=OpenConnections(settings, files),
        )
        gc.freeze()  # Modules and games stay for good, so later collections need not walk them.
        port = await running.enter_async_context(public)
        if parent is None or parent.announces:
            _announce(hall, port, metrics_url)
        supervisor.ready()
        hall.spawn(_keep_beating(supervisor))
        await stop.wait()
        log.info("Stopping. %d connections are told to come back.", len(hall.sessions))


async def _keep_beating(supervisor: Supervisor | Systemd) -> None:
    while True:
        supervisor.beat()
        await asyncio.sleep(BEAT_SECONDS)


def _announce(hall: Hall, port: int, metrics_url: str | None) -> None:
    settings = hall.settings
    lines = [f"Playhall is serving {', '.join(hall.games)} at {url_of(settings.host, port)}"]
    if isinstance(hall.storage, SqliteStorage) and hall.storage.is_new:
        lines.append(f"Rooms are kept in {printable(str(settings.data.resolve()))}, which is new.")
    if metrics_url is not None:
        lines.append(f"Metrics are on {metrics_url}metrics")
    if settings.log_format is LogFormat.JSON:
        for line in lines:
            log.info(line)
        return
    print("\n".join(lines), flush=True)
    private = settings.host.lower() == "localhost" or group(settings.host) == LOOPBACK
    if not (private or settings.proxy or settings.prefix):  # Behind a proxy, players use its address.
        from playhall.server.process.invitation import print_invitation

        print_invitation(settings.host, port)


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or SIGINT, after which the process ends in time even if a disk or a game is stuck."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def give_up() -> None:
        log.error("Could not stop cleanly in %g s. Every acknowledged move is stored.", STOP_SECONDS_MAX)
        os._exit(1)

    def begin_stopping(*_: object) -> None:
        deadline = threading.Timer(STOP_SECONDS_MAX, give_up)
        deadline.daemon = True
        deadline.start()
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    # Not the loop's own signal handlers, which would wait for ever behind a game's endless loop.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, begin_stopping)
    return stop
