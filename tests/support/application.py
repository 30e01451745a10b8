"""The web application in the test's own process, on a loopback port, over a hall that stores in memory."""

from contextlib import asynccontextmanager

import aiohttp

from playhall.hall.hall import Hall
from playhall.server.http.app import make_app
from playhall.server.http.context import Context
from playhall.server.process.listening import listening
from playhall.settings import Settings
from tests.faults.fakes import InlineWorkers, MemoryStorage


@asynccontextmanager
async def application_port(games, counted=None, **settings):
    hall = Hall(games, MemoryStorage(), Settings(**settings), workers=InlineWorkers())
    async with listening(make_app(Context(hall)), "127.0.0.1", 0, hall.stop, counted=counted) as port:
        yield port


@asynccontextmanager
async def application(games, **settings):
    """Yields a client that takes paths."""
    async with (
        application_port(games, **settings) as port,
        aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client,
    ):
        yield client
