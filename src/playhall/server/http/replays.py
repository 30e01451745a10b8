"""The page and the route through which players rewatch a game or round."""

import asyncio
import logging
from collections import Counter

from aiohttp import web

from playhall.core.declare.declarations import Refused
from playhall.core.run.entries import ReplayError
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.protocol.messages import room_name
from playhall.replays.history import Histories
from playhall.replays.rewatch import Rewatcher
from playhall.server.http import pages
from playhall.server.http.api import json_response
from playhall.server.http.keys import ADDRESSES, HALL
from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

HISTORIES = web.AppKey("histories", Histories)
AT_ONCE_MAX = 2
WAITING_MAX = 1024
WAITING_PER_ADDRESS_MAX = 32
_PATH = "{game}/{room}/{kind:game|round}/{number:[0-9]{1,9}}"


def bearer(request: web.Request) -> str | None:
    """Tokens travel in a header, which no access log records."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.isascii() else None


class _Replays:
    def __init__(self, histories: Histories) -> None:
        self._rewatcher = Rewatcher(histories)
        self._turns = asyncio.Semaphore(AT_ONCE_MAX)
        self._waiting: Counter[str] = Counter()

    async def serve(self, request: web.Request) -> web.Response:
        hall, path = request.app[HALL], request.match_info
        game, room = hall.game(path["game"]), room_name(path["room"])
        viewer = hall.identity.identify(bearer(request)).player
        address = request.app[ADDRESSES].of(request)
        hall.admission.check_bans(viewer, address)
        if self._waiting.total() >= WAITING_MAX or self._waiting[address] >= WAITING_PER_ADDRESS_MAX:
            raise Refused("busy", "Many people are rewatching just now. Try again in a moment.")
        self._waiting[address] += 1
        try:
            async with self._turns:
                if request.transport is None:
                    raise Refused("busy", "The visitor has gone.")
                replay = await self._rewatcher.rewatch(game, room, path["kind"], int(path["number"]), viewer)
        except StorageError as error:
            log.error("%s/%s could not be read for a replay. %s", game.name, room, error)
            raise STORAGE_UNAVAILABLE from None
        except ReplayError as error:
            # The reason may quote a secret, so only the host gets it.
            log.error("%s/%s cannot be rewatched. %s", game.name, room, error)
            raise Refused("game_error", "The game has changed too much to show this replay.") from None
        finally:
            self._waiting -= Counter([address])
        return json_response(replay)


async def _page(request: web.Request) -> web.Response:
    path = request.match_info
    game = request.app[HALL].games.get(path["game"].lower())
    if game is None:
        return pages.no_such_game(request)
    data = {
        "name": game.name,
        "title": game.title,
        "room": path["room"].lower(),
        "kind": path["kind"],
        "number": int(path["number"]),
        "view": (await pages.game_files(game)).view,
    }
    return pages.render(request, "replay", f"{game.title} replay · Playhall", data)


def add_routes(app: web.Application) -> None:
    app[HISTORIES] = Histories(app[HALL].storage)
    app.router.add_get(f"/replay/{_PATH}", _page)
    app.router.add_get(f"/v1/replays/{_PATH}", _Replays(app[HISTORIES]).serve)
