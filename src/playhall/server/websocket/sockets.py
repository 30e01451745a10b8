"""The WebSocket routes for rooms and the queue."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from playhall.hall.session import Peer, inputs_per_second
from playhall.server.http.context import Context, address_of, context_of, hall_of
from playhall.server.http.visitors import site_token
from playhall.server.websocket.connection import Connection, Conversation
from playhall.server.websocket.handshake import BARE_TRANSPORT
from playhall.server.websocket.mounted import MountedConnection
from playhall.server.websocket.signed_in import SignedIn
from playhall.settings import Settings

_DEFLATE_OFFERS = ("permessage-deflate", "permessage-deflate;client_max_window_bits")
_DEFLATE_ANSWER = (b"Sec-WebSocket-Extensions", b"permessage-deflate; client_no_context_takeover")
_CHROMIUM = re.compile(r"Chrom(e|ium)/")  # On iOS, where it is WebKit inside, Chrome says "CriOS/".


async def serve_socket(
    socket: WebSocket,
    begin: Callable[[Peer], Conversation],
    *,
    compress: bool = False,
    limits: Settings | None = None,
    foreign: bool = False,
    inputs: float = 0.0,
) -> None:
    """Hold one conversation over a WebSocket. On our own port, it outlives this call.

    A `foreign` client speaks a protocol of its own: it has no account, and may stay silent.
    `inputs` are so many messages a second, beside commands, that are no flood.
    """
    context, address = context_of(socket), address_of(socket)
    hall, bare = context.hall, (socket.scope.get("extensions") or {}).get(BARE_TRANSPORT)
    if not foreign and (token := await site_token(socket)):
        begin = partial(SignedIn, token, begin)
    deflate = bare is not None and compress and _takes_deflate(socket)
    await socket.accept(headers=[_DEFLATE_ANSWER] if deflate else [])
    if bare is None:
        await MountedConnection(hall, socket, address, not foreign, inputs).run(begin, context.sockets.open)
    elif not (transport := bare["transport"]).is_closing():
        Connection(
            hall, limits or hall.settings, transport, address, deflate, context.sockets.open, inputs
        ).start(begin)


def _takes_deflate(socket: WebSocket) -> bool:
    """As browsers offer it. A client with further terms could not share a room's stream, and goes without.

    So does WebKit, which is reported to drop a socket that mixes compressed and plain frames.
    """
    agent = socket.headers.get("User-Agent", "")
    if "AppleWebKit/" in agent and not _CHROMIUM.search(agent):
        return False
    offers = socket.headers.get("Sec-WebSocket-Extensions", "").replace(" ", "").split(",")
    return any(offer in _DEFLATE_OFFERS for offer in offers)


def socket_routes(path: str, endpoint: Callable[[WebSocket], Awaitable[None]]) -> list[BaseRoute]:
    return [WebSocketRoute(path, endpoint), Route(path, _not_a_handshake)]


async def _not_a_handshake(request: Request) -> Response:
    raise HTTPException(400, "This address takes a WebSocket of version 13.", {"Sec-WebSocket-Version": "13"})


async def _room_socket(socket: WebSocket) -> None:
    hall, name, room = hall_of(socket), socket.path_params["game"], socket.path_params["room"]
    # Only ticks are worth compressing, and a browser that may compress does so to all that it sends.
    game = hall.games.get(name.lower())
    ticks = game is not None and any(piece.transient for piece in game.rules.slices.values())
    compress = ticks and hall.settings.compression
    inputs = 0.0 if game is None else inputs_per_second(game)
    await serve_socket(
        socket, lambda peer: hall.room_session(peer, name, room), compress=compress, inputs=inputs
    )


async def _queue_socket(socket: WebSocket) -> None:
    hall, name = hall_of(socket), socket.path_params["game"]
    preset = socket.query_params.get("preset", "")
    await serve_socket(socket, lambda peer: hall.queue_session(peer, name, preset))


def routes(context: Context) -> list[BaseRoute]:
    return [
        *socket_routes("/v1/rooms/{game}/{room}", _room_socket),
        *socket_routes("/v1/queue/{game}", _queue_socket),
    ]
