"""What request handlers find on the application."""

from aiohttp import web

from playhall.hall.hall import Hall

HALL = web.AppKey("hall", Hall)  # Its `settings` and `games` are the server's.
