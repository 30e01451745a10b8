"""Turning an HTTP request into a bare transport that speaks WebSocket frames.

aiohttp's own WebSocket keeps the request, two tasks and a queue for as long as it is open, and wakes a
task for each message. That was most of an idle player's memory and a fifth of a command's time.
"""

import asyncio
from base64 import b64encode
from hashlib import sha1

from aiohttp import hdrs, web
from aiohttp.http import WS_KEY

_DEFLATE_OFFERS = ("permessage-deflate", "permessage-deflate;client_max_window_bits")
_DEFLATE_ANSWER = b"Sec-WebSocket-Extensions: permessage-deflate; client_no_context_takeover\r\n"


def offers_deflate(request: web.Request) -> bool:
    """As browsers do. A client with further terms could not share a room's stream, and goes without."""
    offers = request.headers.get(hdrs.SEC_WEBSOCKET_EXTENSIONS, "").replace(" ", "").split(",")
    return any(offer in _DEFLATE_OFFERS for offer in offers)


def upgrade(request: web.Request, deflate: bool) -> asyncio.Transport | None:
    """Answer the handshake and take the transport from aiohttp; None if the client has gone.

    The caller gives it a protocol before the next `await`. The handler's response goes nowhere.
    """
    if not web.WebSocketResponse(compress=False).can_prepare(request):
        raise web.HTTPBadRequest(text="This address takes a WebSocket of version 13.\n")
    transport = request.transport
    if transport is None or transport.is_closing():
        return None
    request.protocol.transport = None  # Or aiohttp would close it.
    request.protocol.connection_lost(None)
    key = request.headers[hdrs.SEC_WEBSOCKET_KEY].encode()
    transport.write(
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
        b"Sec-WebSocket-Accept: %b\r\n%b\r\n"
        % (b64encode(sha1(key + WS_KEY, usedforsecurity=False).digest()), _DEFLATE_ANSWER if deflate else b"")
    )
    transport.resume_reading()
    return transport
