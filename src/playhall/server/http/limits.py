"""What one address may ask of plain HTTP. WebSockets are counted by the hall's admission."""

from collections import Counter

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from playhall.hall.admission import LOOPBACK
from playhall.pacing import RateLimits
from playhall.server.http.addresses import Addresses
from playhall.server.http.answers import answer_http_error
from playhall.server.http.context import Context
from playhall.server.http.paths import route_path
from playhall.server.open_files import OpenFiles
from playhall.settings import Settings

_TOO_MANY = "There are too many requests from your network. Try again in a moment."


class LimitRequests:
    """Middleware. A balancer's health check is never refused, since that would take the server out."""

    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app = app
        self._context = context
        per_minute = context.hall.settings.requests_per_address_per_minute
        self._limits = RateLimits(per_minute / 60, per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http" and route_path(scope) != "/healthz":
            request, now = Request(scope), self._context.hall.now()
            address = self._context.addresses.of(request)
            if not self._limits.allows(address, now):
                answer = await answer_http_error(request, HTTPException(429, _TOO_MANY, {"Retry-After": "1"}))
            elif address != LOOPBACK:
                self._limits.spend(address, now)
        await answer(scope, receive, send)


class OpenConnections:
    """Counts those that are not yet WebSockets, so that one address cannot use up the process's files."""

    def __init__(self, settings: Settings, files: OpenFiles) -> None:
        self._files = files
        self._addresses = Addresses(settings.proxy or ())
        self._most = settings.http_connections_per_address_max
        self._open: Counter[str] = Counter()

    def enter(self, peer: str, descriptor: int) -> bool:
        """Whether it may stay. `leave` follows either way."""
        address = self._addresses.of_peer(peer)
        self._open[address] += 1
        return (address == LOOPBACK or self._open[address] <= self._most) and self._files.may_keep(descriptor)

    def leave(self, peer: str) -> None:
        address = self._addresses.of_peer(peer)
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]
