"""A Starlette site whose cookie names the user, with Playhall's settings as JSON in SETTINGS."""

import json
import os

from starlette.applications import Starlette
from starlette.routing import Mount

from playhall.asgi import Account, Playhall
from playhall.games import tictactoe
from tests.support import ledger


def signed_in(request):
    name = request.cookies.get("user")
    return Account(name.lower(), name) if name else None


games = Playhall(
    [ledger.game, tictactoe.game], user=signed_in, **json.loads(os.environ.get("SETTINGS", "{}"))
)
app = Starlette(routes=[Mount("/games", games)], lifespan=games.lifespan)
