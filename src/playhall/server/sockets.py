"""WebSockets for rooms and the queue, and all that keeps one client from costing the others."""

import asyncio
import struct
from collections.abc import AsyncIterator, Callable
from typing import Protocol

from aiohttp import WSMsgType, web

from playhall.core.declarations import Refused
from playhall.hall.hall import Hall
from playhall.hall.session import Peer, bye
from playhall.server.keys import ADDRESSES, HALL

CLOSE_SECONDS = 2.0
FRAMES_PER_TURN = 16  # After so many frames from one client, the others get the event loop.
FLOOD_FRAMES_MIN = 256  # A burst below this is never a flood, however low the limit is set.
PEERS_PER_TURN = 100
_TOO_SLOW = Refused("too_slow", "This connection fell too far behind.")
_FLOOD = Refused("too_fast", "This connection sent far too many messages.")
_SILENT = Refused("no_heartbeat", "Nothing came from this connection for too long.")
_NOT_TEXT = Refused("bad_message", "Messages are JSON in text frames.")
_PING_FRAME = b"\x89\x00"
_CLOSE_FRAME = b"\x88\x02\x03\xe8"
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

    __slots__ = ("_hall", "_outbox_bytes_max", "_transport", "address", "closing", "silent_beats")

    def __init__(self, hall: Hall, transport: asyncio.Transport, address: str) -> None:
        self.address = address
        self.closing = False
        self.silent_beats = 0
        self._hall = hall
        self._transport = transport
        self._outbox_bytes_max = hall.settings.outbox_bytes_max

    def send(self, *messages: bytes) -> None:
        transport = self._transport
        if self.closing or transport.is_closing():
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
            self._hall.byes[_TOO_SLOW.code] += 1
            self.close()

    def send_control(self, frame: bytes) -> None:
        self.send()  # Closes a connection that is too far behind.
        if not (self.closing or self._transport.is_closing()):
            self._transport.write(frame)

    def close(self) -> None:
        if self.closing:
            return
        self.closing = True
        if not self._transport.is_closing():
            self._transport.write(_CLOSE_FRAME)
        # A client that never reads would otherwise keep its unsent bytes here for ever.
        asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._transport.abort)


SOCKETS = web.AppKey("sockets", dict[SocketPeer, Conversation])


async def serve_socket(request: web.Request, begin: Callable[[Peer], Conversation]) -> web.WebSocketResponse:
    """Carry one conversation over a WebSocket, until either side ends it."""
    hall, sockets = request.app[HALL], request.app[SOCKETS]
    socket = web.WebSocketResponse(
        timeout=CLOSE_SECONDS,
        autoclose=False,
        autoping=False,  # Pings count towards a flood, like any other frame.
        compress=False,
        max_msg_size=hall.settings.message_bytes_max + 1,
    )
    await socket.prepare(request)
    transport = request.transport
    if transport is None:
        return socket
    peer = SocketPeer(hall, transport, request.app[ADDRESSES].of(request))
    counted = False
    try:
        try:
            hall.door.connect(peer.address)
            counted = True
            conversation = begin(peer)
        except Refused as refusal:
            conversation = _TurnedAway(hall, peer, refusal)
        sockets[peer] = conversation
        await _read(hall, socket, peer, conversation)
    finally:
        if counted:
            hall.door.disconnect(peer.address)
        if peer in sockets:
            sockets.pop(peer).lost()
        peer.close()
        transport.close()
    return socket


async def _read(
    hall: Hall, socket: web.WebSocketResponse, peer: SocketPeer, conversation: Conversation
) -> None:
    frames, rested_at = 0, 0.0
    while True:
        message = await socket.receive()
        peer.silent_beats = 0
        if message.type is WSMsgType.TEXT:
            if not peer.closing:
                conversation.receive(message.data)
        elif message.type is WSMsgType.PING:
            peer.send_control(bytes((0x8A, len(message.data))) + message.data)
        elif message.type is WSMsgType.BINARY:
            conversation.end(_NOT_TEXT)
        elif message.type is not WSMsgType.PONG:
            return
        frames += 1
        if frames == FRAMES_PER_TURN:
            # A flood is twice the rate at which commands are refused, kept up for more than two seconds.
            frames, now, cost = 0, hall.now(), 0.5 / hall.settings.commands_per_second
            rested_at = max(rested_at, now) + FRAMES_PER_TURN * cost
            if rested_at - now > max(2, FLOOD_FRAMES_MIN * cost):
                conversation.end(_FLOOD)
                peer.close()
            # `receive` does not yield while frames are buffered. What is only thrown away is read slowly.
            await asyncio.sleep(0.01 if peer.closing else 0)


class _TurnedAway:
    """Its socket is read until the client closes it: unread input would reset it, and lose the bye."""

    def __init__(self, hall: Hall, peer: Peer, reason: Refused) -> None:
        hall.byes[reason.code] += 1
        peer.send(bye(reason))
        peer.close()

    def receive(self, data: bytes | str) -> None:
        pass

    def end(self, reason: Refused) -> None:
        pass

    def lost(self) -> None:
        pass


async def _keep_heartbeat(app: web.Application) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(_sweep(app[SOCKETS], app[HALL].settings.heartbeat_seconds))
    yield
    sweeping.cancel()


async def _sweep(sockets: dict[SocketPeer, Conversation], beat_seconds: float) -> None:
    """Ping a socket that was silent for a whole beat, and close one that then stays so for another."""
    while True:
        await asyncio.sleep(beat_seconds)
        for number, peer in enumerate(list(sockets), 1):
            peer.silent_beats += 1
            if peer.silent_beats == 2:
                peer.send_control(_PING_FRAME)
            elif peer.silent_beats > 2 and peer in sockets:
                sockets[peer].end(_SILENT)
                peer.close()
            if number % PEERS_PER_TURN == 0:
                await asyncio.sleep(0.005)


async def room_socket(request: web.Request) -> web.WebSocketResponse:
    hall, path = request.app[HALL], request.match_info
    return await serve_socket(request, lambda peer: hall.room_session(peer, path["game"], path["room"]))


async def queue_socket(request: web.Request) -> web.WebSocketResponse:
    hall = request.app[HALL]
    return await serve_socket(request, lambda peer: hall.queue_session(peer, request.match_info["game"]))


def add_routes(app: web.Application) -> None:
    app[SOCKETS] = {}
    app.cleanup_ctx.append(_keep_heartbeat)
    app.router.add_get("/v1/rooms/{game}/{room}", room_socket)
    app.router.add_get("/v1/queue/{game}", queue_socket)
