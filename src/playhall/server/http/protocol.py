"""uvicorn's HTTP/1.1, with the limits that it lacks."""

import asyncio
import logging

import h11
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from playhall.server.http.limits import OpenConnections

# Longer than nginx keeps an idle connection. It also ends one that never sends a whole request.
IDLE_HTTP_SECONDS = 75
HEAD_BYTES_MAX = 64 * 1024
LINE_BYTES_MAX = 8190
HEADERS_MAX = 128

_log = logging.getLogger("playhall.http")
_log.setLevel(logging.ERROR)  # Scanners send malformed requests all day, and each would be a warning.
# Nor is a request that a stop cuts short an error.
_log.addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
)


class HttpProtocol(H11Protocol):
    """uvicorn's own timer starts only after a response, and any byte stops it for good."""

    def __init__(self, config: Config, state: ServerState, counted: OpenConnections | None) -> None:
        super().__init__(config, state, {})
        self.logger, self.access_log = _log, False
        self._counted = counted
        self._patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._wait()
        descriptor = transport.get_extra_info("socket").fileno()
        if self._counted is not None and not self._counted.enter(self._peer, descriptor):
            transport.abort()

    def on_response_complete(self) -> None:
        self._wait()  # First, since the next request may be waiting, and may be a handshake.
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._wait()
        super().resume_writing()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._let_go()
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        self._let_go()
        super().connection_lost(exc)

    @property
    def _peer(self) -> str:
        return self.client[0] if self.client else ""

    def _let_go(self) -> None:
        self._stop_waiting()
        counted, self._counted = self._counted, None
        if counted is not None:
            counted.leave(self._peer)

    def _wait(self) -> None:
        self._stop_waiting()
        if self in self.connections:
            self._patience = self.loop.call_later(IDLE_HTTP_SECONDS, self._give_up)

    def _stop_waiting(self) -> None:
        if self._patience is not None:
            self._patience.cancel()
            self._patience = None

    def _give_up(self) -> None:
        answering = self.cycle is not None and not self.cycle.response_complete
        if answering and not self.transport.get_write_buffer_size():
            self._wait()  # It is the client that waits.
        else:
            self.transport.abort()


def limiting_heads(app: ASGIApp) -> ASGIApp:
    """h11 limits only a head that has not all come."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        lines = [len(name) + len(value) for name, value in scope["headers"]]
        target = len(scope["raw_path"]) + len(scope["query_string"])
        if len(lines) > HEADERS_MAX or max([target, *lines]) > LINE_BYTES_MAX or sum(lines) > HEAD_BYTES_MAX:
            text = "This request's address or headers are too long."
            await PlainTextResponse(text, 400)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return limited
