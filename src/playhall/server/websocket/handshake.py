"""What uvicorn gives a transport to when a request asks for a WebSocket.

The request is routed like any other, and its route then takes the bare transport. A WebSocket of ASGI's
keeps the request, a task and a queue for as long as it is open, and wakes that task for each message.
"""

import asyncio
import logging
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from starlette.types import ASGIApp, Message, Scope
from uvicorn import Config
from uvicorn.server import ServerState
from websockets.http11 import Request
from websockets.server import ServerProtocol

log = logging.getLogger("playhall")

# An ASGI extension. After `accept`, the route gives its "transport" a protocol before the next `await`.
BARE_TRANSPORT = "playhall.bare_transport"


class Handshake(asyncio.Protocol):
    """One that breaks RFC 6455 is routed as a plain request, so it gets the answer that its address gives."""

    _transport: asyncio.Transport

    def __init__(self, config: Config, server_state: ServerState, app_state: dict[str, Any]) -> None:
        self._app: ASGIApp = config.loaded_app
        self._server = server_state
        self._method = self._accept_key = ""
        self._asked = self._answered = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        transport.pause_reading()

    def data_received(self, data: bytes) -> None:
        """uvicorn passes the request's whole head, and nothing else."""
        checker = ServerProtocol()
        checker.receive_data(data)
        checker.parser.close()  # It refers to the checker, so the request would stay until a collection.
        request = next(iter(checker.events_received()), None)
        if not isinstance(request, Request):
            self._fail(HTTPStatus.BAD_REQUEST)
            return
        self._method = request.method
        self._accept_key = checker.accept(request).headers.get("Sec-WebSocket-Accept", "")
        task = asyncio.create_task(self._route(self._scope(request)))
        self._server.tasks.add(task)
        task.add_done_callback(self._server.tasks.discard)

    def _scope(self, request: Request) -> Scope:
        path, _, query = request.path.partition("?")
        peer, headers = self._transport.get_extra_info("peername"), request.headers.raw_items()
        scope = {
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "http_version": "1.1",
            "client": peer and peer[:2],
            "path": unquote(path),
            "raw_path": path.encode(),
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode("latin-1")) for name, value in headers],
        }
        if not self._accept_key:
            return scope | {"type": "http", "scheme": "http", "method": request.method}
        extensions = {"websocket.http.response": {}, BARE_TRANSPORT: {"transport": self._transport}}
        return scope | {"type": "websocket", "scheme": "ws", "extensions": extensions}

    async def _route(self, scope: Scope) -> None:
        try:
            await self._app(scope, self._receive, self._send)
        except Exception:
            log.exception("A WebSocket could not be opened.")
            self._fail(HTTPStatus.INTERNAL_SERVER_ERROR)
        finally:
            if self._transport.get_protocol() is self:
                self._transport.close()

    async def _receive(self) -> Message:
        asked, self._asked = self._asked, True
        if asked:
            return {"type": "websocket.disconnect" if self._accept_key else "http.disconnect", "code": 1006}
        return {"type": "websocket.connect" if self._accept_key else "http.request"}

    async def _send(self, message: Message) -> None:
        match message["type"].removeprefix("websocket."):
            case "accept":
                agreed = [(b"Upgrade", b"websocket"), (b"Connection", b"upgrade")]
                agreed.append((b"Sec-WebSocket-Accept", self._accept_key.encode()))
                self._answer(HTTPStatus.SWITCHING_PROTOCOLS, [*agreed, *message["headers"]])
            case "http.response.start":
                headers = [*self._server.default_headers, *message["headers"], (b"connection", b"close")]
                self._answer(HTTPStatus(message["status"]), headers)
            case "http.response.body" if self._method != "HEAD":
                self._write(message.get("body", b""))

    def _fail(self, status: HTTPStatus) -> None:
        if not self._answered:
            self._answer(status, [(b"content-length", b"0"), (b"connection", b"close")])
        self._transport.close()

    def _answer(self, status: HTTPStatus, headers: Iterable[tuple[bytes, bytes]]) -> None:
        self._answered = True
        lines = b"".join(b"%b: %b\r\n" % header for header in headers)
        self._write(b"HTTP/1.1 %d %b\r\n%b\r\n" % (status, status.phrase.encode(), lines))

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)
