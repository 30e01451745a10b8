"""A server's life: open storage, listen, and stop cleanly on a signal."""

import asyncio
import contextlib
import os
import signal
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any

from aiohttp import web

from playhall.core.game import Game
from playhall.hall.hall import Hall
from playhall.server.app import make_app
from playhall.settings import Durability, Settings
from playhall.storage.sqlite import SqliteStorage


class CannotListen(Exception):
    pass


def run_loop(main: Coroutine[Any, Any, None]) -> None:
    try:
        import uvloop
    except ImportError:
        asyncio.run(main)
    else:
        uvloop.run(main)


async def serve(games: Sequence[Game], settings: Settings, defaults: Mapping[str, Mapping[str, Any]]) -> None:
    """Serve until SIGTERM or SIGINT. Raises `StorageError` or `CannotListen` if it cannot start."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with contextlib.AsyncExitStack() as running:
        storage = SqliteStorage(settings.data, survive_power_cut=settings.durability is Durability.POWER)
        running.push_async_callback(storage.close)
        hall = Hall(games, storage, settings, defaults=defaults)
        runner = web.AppRunner(make_app(hall), access_log=None, shutdown_timeout=1.0)
        await runner.setup()
        running.push_async_callback(runner.cleanup)
        running.push_async_callback(hall.stop)
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=1024).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise CannotListen(f"Cannot listen on {settings.host} port {settings.port}: {cause}.") from error
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        print(
            f"Playhall is serving {', '.join(hall.games)} at http://{host}:{runner.addresses[0][1]}/",
            flush=True,
        )
        await stop.wait()
