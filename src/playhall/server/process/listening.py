"""Putting an application on a port, with uvicorn."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from email.utils import formatdate

from starlette.applications import Starlette
from uvicorn import Config
from uvicorn.server import ServerState

from playhall.server.http.limits import OpenConnections
from playhall.server.http.protocol import HEAD_BYTES_MAX, IDLE_HTTP_SECONDS, HttpProtocol, limiting_heads
from playhall.server.websocket.handshake import Handshake

FINISH_SECONDS = 0.5  # What a request under way gets when the server stops.


class CannotListen(Exception):
    def __init__(self, host: str, port: int, error: OSError) -> None:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        super().__init__(f"Cannot listen on {host} port {port}: {cause}.")


@contextlib.asynccontextmanager
async def listening(
    app: Starlette,
    host: str,
    port: int,
    before_closing: Callable[[], Awaitable[None]] | None = None,
    *,
    shared: bool = False,
    counted: OpenConnections | None = None,
) -> AsyncIterator[int]:
    """Yields the port. `before_closing` runs once no new connection can come, while open ones work."""
    async with contextlib.AsyncExitStack() as running:
        protocol = await running.enter_async_context(answering(app, counted=counted))
        if before_closing is not None:
            running.push_async_callback(before_closing)
        try:
            server = await asyncio.get_running_loop().create_server(
                protocol, host, port, backlog=1024, reuse_port=shared or None
            )
        except OSError as error:
            raise CannotListen(host, port, error) from error
        running.callback(server.close)
        yield server.sockets[0].getsockname()[1]


@contextlib.asynccontextmanager
async def answering(
    app: Starlette, finish_seconds: float = FINISH_SECONDS, counted: OpenConnections | None = None
) -> AsyncIterator[Callable[[], asyncio.Protocol]]:
    """Yields what makes the protocol for each new connection, and closes those connections in the end.

    `uvicorn.Server` would take over the signals, and exit the process if the port is in use.
    """
    config = Config(
        limiting_heads(app),
        interface="asgi3",
        http=HttpProtocol,
        ws=Handshake,
        lifespan="off",
        workers=1,  # Or it would read WEB_CONCURRENCY.
        proxy_headers=False,  # `Addresses` knows which proxies to believe.
        timeout_keep_alive=IDLE_HTTP_SECONDS,
        h11_max_incomplete_event_size=HEAD_BYTES_MAX,
        log_config=None,  # uvicorn's loggers may be those of a site around us, so they are left alone.
    )
    state = ServerState()
    async with app.router.lifespan_context(app):
        dating = asyncio.create_task(_keep_date(state))
        try:
            yield lambda: HttpProtocol(config, state, counted)
        finally:
            dating.cancel()
            await _finish(state, finish_seconds)


async def _keep_date(state: ServerState) -> None:
    while True:
        state.default_headers = [(b"date", formatdate(usegmt=True).encode())]
        await asyncio.sleep(1)


async def _finish(state: ServerState, seconds: float) -> None:
    for connection in list(state.connections):
        connection.shutdown()
    if state.tasks:
        await asyncio.wait(state.tasks, timeout=seconds)
    for connection in list(state.connections):
        connection.transport.abort()
    for task in state.tasks:
        task.cancel()
    await asyncio.gather(*state.tasks, return_exceptions=True)


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
