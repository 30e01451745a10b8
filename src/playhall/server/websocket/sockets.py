"""The WebSocket routes for rooms and the queue, and the heartbeat of every socket."""

import asyncio
from collections.abc import AsyncIterator, Callable

from aiohttp import web

from playhall.hall.session import Peer
from playhall.server.http.keys import ADDRESSES, HALL
from playhall.server.websocket.connection import Connection, Conversation
from playhall.server.websocket.handshake import offers_deflate, upgrade

SOCKETS_PER_TURN = 100
SHUTDOWN_SECONDS = 1.0
SOCKETS = web.AppKey("sockets", set[Connection])


async def serve_socket(
    request: web.Request, begin: Callable[[Peer], Conversation], *, compress: bool = False
) -> web.Response:
    """Begin one conversation over a WebSocket. It outlives the request, until either side ends it."""
    address, deflate = request.app[ADDRESSES].of(request), compress and offers_deflate(request)
    if transport := upgrade(request, deflate):
        Connection(request.app[HALL], transport, address, deflate, request.app[SOCKETS]).start(begin)
    return web.Response(status=101)


async def _tend_sockets(app: web.Application) -> AsyncIterator[None]:
    sockets = app[SOCKETS]
    heartbeat = asyncio.create_task(_keep_beat(sockets, app[HALL].settings.heartbeat_seconds))
    yield
    heartbeat.cancel()
    for socket in list(sockets):
        socket.close()
    for _ in range(100):  # Clients get a moment to read their byes.
        await asyncio.sleep(SHUTDOWN_SECONDS / 100 if sockets else 0)
    for socket in list(sockets):
        socket.abort()


async def _keep_beat(sockets: set[Connection], beat_seconds: float) -> None:
    while True:
        await asyncio.sleep(beat_seconds)
        for number, socket in enumerate(list(sockets), 1):
            socket.beat()
            if number % SOCKETS_PER_TURN == 0:
                await asyncio.sleep(0.005)


async def room_socket(request: web.Request) -> web.Response:
    hall, name, room = request.app[HALL], request.match_info["game"], request.match_info["room"]
    # Only ticks are worth compressing, and a browser that may compress does so to all that it sends.
    game = hall.games.get(name.lower())
    ticks = game is not None and any(action.transient for action in game.rules.actions.values())
    compress = ticks and hall.settings.compression
    return await serve_socket(request, lambda peer: hall.room_session(peer, name, room), compress=compress)


async def queue_socket(request: web.Request) -> web.Response:
    hall = request.app[HALL]
    return await serve_socket(request, lambda peer: hall.queue_session(peer, request.match_info["game"]))


def add_routes(app: web.Application) -> None:
    app[SOCKETS] = set()
    app.cleanup_ctx.append(_tend_sockets)
    app.router.add_get("/v1/rooms/{game}/{room}", room_socket)
    app.router.add_get("/v1/queue/{game}", queue_socket)
