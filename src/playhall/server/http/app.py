"""The web application: every route, over one hall."""

from aiohttp import web

from playhall.hall.hall import Hall
from playhall.server.http import api, inspector, pages, replays
from playhall.server.http.addresses import Addresses
from playhall.server.http.keys import ADDRESSES, HALL
from playhall.server.websocket import gateways, sockets


def make_app(hall: Hall) -> web.Application:
    app = web.Application(middlewares=[api.refusals_as_json], client_max_size=hall.settings.message_bytes_max)
    app[HALL] = hall
    app[ADDRESSES] = Addresses(hall.settings.proxy or ())
    sockets.add_routes(app)
    gateways.add_routes(app)
    api.add_routes(app)
    replays.add_routes(app)
    inspector.add_routes(app)
    pages.add_routes(app, hall.games, hall.settings.prefix)
    return app
