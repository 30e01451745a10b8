"""What the routes of one application share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection

from playhall.hall.hall import Hall
from playhall.hall.identity import Account
from playhall.inspector.notes import Refusals, Tabs
from playhall.replays.history import Histories
from playhall.server.http.addresses import Addresses
from playhall.server.http.branding import Branding
from playhall.server.websocket.heartbeat import Sockets


@dataclass
class Context:
    hall: Hall  # Its `settings` and `games` are the server's.
    # Further built pages (web/NAME/main.tsx) whose scripts run in every page, as the development tools' do.
    extra_scripts: tuple[str, ...] = ()
    tabs: Tabs | None = None  # Only in development.
    find_account: Callable[[HTTPConnection], Awaitable[Account | None]] | None = None  # Only inside a site.
    refusals: Refusals = field(init=False)  # Only with an inspector.

    def __post_init__(self) -> None:
        self.addresses = Addresses(self.hall.settings.proxy or ())
        self.branding = Branding(self.hall.settings)
        self.histories = Histories(self.hall.storage)
        self.sockets = Sockets(self.hall.settings.heartbeat_seconds)


def context_of(request: HTTPConnection) -> Context:
    context: Context = request.app.state.context
    return context


def hall_of(request: HTTPConnection) -> Hall:
    return context_of(request).hall


def address_of(request: HTTPConnection) -> str:
    return context_of(request).addresses.of(request)
