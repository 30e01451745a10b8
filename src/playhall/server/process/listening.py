"""Putting an application on a port."""

import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable

from aiohttp import web

# Longer than nginx keeps an idle connection. It also ends one that never sends a whole request.
IDLE_HTTP_SECONDS = 75


class CannotListen(Exception):
    def __init__(self, host: str, port: int, error: OSError) -> None:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        super().__init__(f"Cannot listen on {host} port {port}: {cause}.")


@contextlib.asynccontextmanager
async def listening(
    app: web.Application,
    host: str,
    port: int,
    before_closing: Callable[[], Awaitable[None]] | None = None,
    *,
    shared: bool = False,
) -> AsyncIterator[int]:
    """Yields the port. `before_closing` runs once no new connection can come, while open ones work."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5, keepalive_timeout=IDLE_HTTP_SECONDS)
    async with contextlib.AsyncExitStack() as running:
        await runner.setup()
        running.push_async_callback(runner.cleanup)
        if before_closing is not None:
            running.push_async_callback(before_closing)
        site = web.TCPSite(runner, host, port, backlog=1024, reuse_port=shared or None)
        try:
            await site.start()
        except OSError as error:
            raise CannotListen(host, port, error) from error
        running.push_async_callback(site.stop)
        yield runner.addresses[0][1]


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
