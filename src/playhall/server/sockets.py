"""WebSockets for rooms and the queue."""

import asyncio
import struct
from collections.abc import Callable
from typing import Protocol

from aiohttp import WSMsgType, web

from playhall.core.declarations import Refused
from playhall.hall.session import Peer, bye
from playhall.server.keys import HALL

CLOSE_SECONDS = 2.0
_TOO_SLOW = Refused("too_slow", "This connection fell too far behind.")
_SHORT_HEADERS = [bytes((0x81, length)) for length in range(126)]
_medium_header = struct.Struct("!BBH").pack
_long_header = struct.Struct("!BBQ").pack


class Conversation(Protocol):
    """What a socket carries: a session, or a gateway in front of one."""

    def receive(self, data: bytes | str) -> None: ...

    def end(self, reason: Refused) -> None: ...

    def lost(self) -> None: ...


class SocketPeer:
    """Writes frames straight to the transport: an awaited send would let one slow reader stall a room."""

    __slots__ = ("_closing", "_outbox_bytes_max", "_socket", "_transport", "address")

    def __init__(
        self, socket: web.WebSocketResponse, transport: asyncio.Transport, address: str, limit: int
    ) -> None:
        self.address = address
        self._socket = socket
        self._transport = transport
        self._outbox_bytes_max = limit
        self._closing: asyncio.Task[bool] | None = None

    def send(self, *messages: bytes) -> None:
        transport = self._transport
        if self._closing is not None or transport.is_closing():
            return
        behind = transport.get_write_buffer_size() > self._outbox_bytes_max
        frames = b""
        for message in (bye(_TOO_SLOW),) if behind else messages:
            length = len(message)
            if length < 126:
                frames += _SHORT_HEADERS[length] + message
            elif length < 65536:
                frames += _medium_header(0x81, 126, length) + message
            else:
                frames += _long_header(0x81, 127, length) + message
        transport.write(frames)
        if behind:
            self.close()

    def close(self) -> None:
        if self._closing is None:
            self._closing = asyncio.create_task(self._socket.close(drain=False))
            # A client that never reads would otherwise keep its unsent bytes here for ever.
            asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._transport.abort)


async def serve_socket(request: web.Request, begin: Callable[[Peer], Conversation]) -> web.WebSocketResponse:
    """Carry one session over a WebSocket, until either side ends it."""
    settings = request.app[HALL].settings
    socket = web.WebSocketResponse(
        timeout=CLOSE_SECONDS, compress=False, max_msg_size=settings.message_bytes_max + 1
    )
    await socket.prepare(request)
    if request.transport is None:
        return socket
    peer = SocketPeer(socket, request.transport, request.remote or "", settings.outbox_bytes_max)
    try:
        session = begin(peer)
    except Refused as refusal:
        peer.send(bye(refusal))
        return socket
    try:
        while True:
            message = await socket.receive()
            if message.type is WSMsgType.TEXT:
                session.receive(message.data)
            elif message.type is WSMsgType.BINARY:
                session.end(Refused("bad_message", "Messages are JSON in text frames."))
            else:
                return socket
    finally:
        session.lost()


async def room_socket(request: web.Request) -> web.WebSocketResponse:
    hall, path = request.app[HALL], request.match_info
    return await serve_socket(request, lambda peer: hall.room_session(peer, path["game"], path["room"]))


async def queue_socket(request: web.Request) -> web.WebSocketResponse:
    hall = request.app[HALL]
    return await serve_socket(request, lambda peer: hall.queue_session(peer, request.match_info["game"]))


def add_routes(app: web.Application) -> None:
    app.router.add_get("/v1/rooms/{game}/{room}", room_socket)
    app.router.add_get("/v1/queue/{game}", queue_socket)
