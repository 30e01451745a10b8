"""The ASGI application: every route, over one hall."""

import re
from collections.abc import Sequence
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute

from playhall.server.http import api, codes, inspector, languages, pages, records, replays, results
from playhall.server.http.answers import ERROR_HANDLERS
from playhall.server.http.context import Context
from playhall.server.http.limits import LimitRequests
from playhall.server.http.paths import TidyPaths
from playhall.server.websocket import gateways, sockets

# Each has `routes(context)`.
_ROUTED = (sockets, gateways, api, codes, replays, results, records, inspector, languages, pages)


def make_app(context: Context, extra_routes: Sequence[BaseRoute] = ()) -> Starlette:
    handlers: dict[Any, Any] = {**ERROR_HANDLERS, pages.NothingHere: pages.answer_nothing_here}
    middleware = [Middleware(LimitRequests, context), Middleware(TidyPaths)]
    if origins := context.hall.settings.allow_origin:
        middleware.insert(0, _sharing_with(origins))  # Outermost, so that a page can read a refusal too.
    app = Starlette(
        routes=[*(route for module in _ROUTED for route in module.routes(context)), *extra_routes],
        middleware=middleware,
        exception_handlers=handlers,
        lifespan=lambda app: context.sockets.tended(),
    )
    app.state.context = context
    app.router.redirect_slashes = False
    app.router.default = pages.unrouted
    return app


def _sharing_with(origins: list[str]) -> Middleware:
    """Never with credentials: another site's page shows who it speaks for by a token."""
    patterns = (re.escape(origin).replace(r"\*", "[a-z0-9.-]+") for origin in origins if origin != "*")
    return Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_origin_regex="|".join(patterns) or None,
        allow_methods=["*"],
        allow_headers=["Authorization"],
    )
