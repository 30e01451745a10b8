"""What request handlers find on the application."""

from aiohttp import web

from playhall.hall.hall import Hall
from playhall.server.http.addresses import Addresses

HALL = web.AppKey("hall", Hall)  # Its `settings` and `games` are the server's.
ADDRESSES = web.AppKey("addresses", Addresses)
