"""The page and the route through which players rewatch a game or round."""

import asyncio
import logging
import re
from collections import Counter

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playhall.core.declare.declarations import Refused
from playhall.core.declare.phrases import t
from playhall.core.run.entries import ReplayError
from playhall.hall.containment.meter import in_steps
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.protocol.messages import room_name
from playhall.replays.history import Histories
from playhall.replays.links import PREFIX
from playhall.replays.rewatch import Rewatcher
from playhall.server.http import pages
from playhall.server.http.answers import json_response
from playhall.server.http.context import Context, address_of, hall_of
from playhall.server.http.document import render
from playhall.server.http.visitors import visitor_of
from playhall.storage.interface import RoomKey, StorageError

log = logging.getLogger("playhall")

AT_ONCE_MAX = 2
WAITING_MAX = 1024
WAITING_PER_ADDRESS_MAX = 32
_PATH = "{game}/{room}/{kind}/{number}"


def _path(request: Request) -> dict[str, str]:
    path = request.path_params
    if path["kind"] not in ("game", "round") or not re.fullmatch("[0-9]{1,9}", path["number"]):
        raise pages.NothingHere
    return path


class _Replays:
    def __init__(self, histories: Histories) -> None:
        self._rewatcher = Rewatcher(histories)
        self._turns = asyncio.Semaphore(AT_ONCE_MAX)
        self._waiting: Counter[str] = Counter()

    async def serve(self, request: Request) -> Response:
        hall, path = hall_of(request), _path(request)
        game, room = hall.game(path["game"]), path["room"].lower()
        if not room.startswith(PREFIX):
            room = room_name(room)
        viewer = (await visitor_of(request)).player
        address = address_of(request)
        hall.admission.check_bans(viewer, address)
        if self._waiting.total() >= WAITING_MAX or self._waiting[address] >= WAITING_PER_ADDRESS_MAX:
            raise Refused("busy", "Many people are rewatching just now. Try again in a moment.")
        self._waiting[address] += 1
        try:
            async with self._turns:
                if await request.is_disconnected():
                    raise Refused("busy", "The visitor has gone.")
                making = self._rewatcher.rewatch(game, room, path["kind"], int(path["number"]), viewer)
                replay = await in_steps(
                    making, hall.meters.outside(RoomKey(game.name, room), game.version, "A replay")
                )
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


async def _page(request: Request) -> Response:
    path = _path(request)
    game = pages.game_of(request)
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
    return render(request, "replay", t("{game} replay", game=t(game.title)), data)


def routes(context: Context) -> list[BaseRoute]:
    return [
        Route(f"/replay/{_PATH}", _page),
        Route(f"/v1/replays/{_PATH}", _Replays(context.histories).serve),
    ]
