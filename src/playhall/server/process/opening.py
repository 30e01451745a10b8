"""Opening a hall with all that goes with it but its public port, in `playhall serve` and inside a site."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from playhall.core.declare.game import Game
from playhall.hall.admin import Admin
from playhall.hall.hall import Defaults, Hall
from playhall.server.http.admin import serving_admin
from playhall.server.process.hangs import containing_hangs
from playhall.server.process.listening import listening, url_of
from playhall.settings import Durability, Settings
from playhall.storage.sqlite.storage import SqliteStorage


@contextlib.asynccontextmanager
async def opened_hall(
    games: Sequence[Game], settings: Settings, defaults: Defaults, own_process: bool = False
) -> AsyncIterator[tuple[Hall, str | None]]:
    """Yields the hall, and the address of its metrics. Raises `StorageError` or `CannotListen`."""
    async with contextlib.AsyncExitStack() as running:
        hall = await running.enter_async_context(_open_hall(games, settings, defaults))
        running.enter_context(containing_hangs(hall, own_process))
        admin = Admin(hall)
        await admin.catch_up()
        hall.spawn(admin.keep_up())
        hall.spawn(hall.identity.keep_keys())
        if settings.database is None:  # A cluster's admins are reached over its bus.
            await running.enter_async_context(serving_admin(admin, settings.data))
        metrics_url = None
        if settings.metrics_port is not None:
            from playhall.server.http.metrics import metrics_app

            metrics = listening(metrics_app(hall), settings.metrics_host, settings.metrics_port)
            metrics_url = url_of(settings.metrics_host, await running.enter_async_context(metrics))
        yield hall, metrics_url


@contextlib.asynccontextmanager
async def _open_hall(games: Sequence[Game], settings: Settings, defaults: Defaults) -> AsyncIterator[Hall]:
    if settings.database is not None:
        from playhall.cluster.joining import joined

        async with joined(games, settings, defaults) as node:
            yield node.hall
        return
    storage = SqliteStorage(settings.data, survive_power_cut=settings.durability is Durability.POWER)
    async with contextlib.AsyncExitStack() as opened:
        opened.push_async_callback(storage.close)
        hall = Hall(games, storage, settings, defaults=defaults)
        # It stops before its sockets close, or here if they never open.
        opened.push_async_callback(hall.stop)
        yield hall
