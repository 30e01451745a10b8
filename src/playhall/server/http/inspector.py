"""The inspector's page and routes, which exist only when the host has set a token."""

import hashlib
import hmac
import math
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from playhall.core.declare.declarations import Refused
from playhall.core.run.entries import ReplayError
from playhall.hall.hall import ROOM_NAME_LENGTH
from playhall.hall.identity import random_id
from playhall.hall.rooms.tenancy import NO_SUCH_ROOM
from playhall.inspector.fork import store_copy
from playhall.inspector.notes import Refusals, Tabs, answer_inspectors, ask_host
from playhall.inspector.timeline import ROWS_MAX, Timeline
from playhall.protocol.messages import room_name
from playhall.server.http import pages
from playhall.server.http.api import json_response
from playhall.server.http.keys import HALL
from playhall.server.http.replays import HISTORIES, bearer
from playhall.storage.interface import RoomKey, StorageError

REFUSALS = web.AppKey("refusals", Refusals)
TABS = web.AppKey[Tabs]("tabs")  # Only in development.
ROOMS_MAX = 100
_END = 2**53


def _guarded(answer: Callable[[web.Request], Awaitable[object]]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        # Digests have one length, so the comparison's time says nothing of the token's either.
        given, wanted = (
            hashlib.sha256(token.encode()).digest()
            for token in (bearer(request) or "", request.app[HALL].settings.inspector_token)
        )
        if not hmac.compare_digest(given, wanted):
            raise Refused("bad_token", "That is not this server's inspector token.")
        try:
            return json_response(await answer(request))
        except StorageError as error:
            raise Refused("storage_unavailable", str(error)) from None
        except ReplayError as error:
            raise Refused("game_error", str(error)) from None

    return handle


async def _rooms(request: web.Request) -> object:
    hall, text = request.app[HALL], request.query.get("q", "").strip().lower()
    records = await hall.storage.latest_rooms(text, ROOMS_MAX) if text.isprintable() else []
    records.sort(key=lambda record: not record.hosted)
    rooms = [
        {"game": each.game, "name": each.name, "open": each.hosted, "updated": each.updated_unix}
        for each in records
        if each.game in hall.games
    ]
    titles = {name: game.title for name, game in hall.games.items()}
    return {"rooms": rooms, "more": len(records) == ROOMS_MAX, "titles": titles}


def _key(request: web.Request) -> RoomKey:
    path = request.match_info
    return RoomKey(request.app[HALL].game(path["game"]).name, room_name(path["room"]))


async def _open(request: web.Request, live: bool = False) -> Timeline:
    app, key = request.app, _key(request)
    record = await app[HALL].storage.find_room(key)
    if record is None:
        raise NO_SUCH_ROOM
    history = await app[HISTORIES].open(app[HALL].games[key.game], record.id)
    if not history.entries:
        raise ReplayError(str(history.failure or "The log is empty."))
    local = app[TABS].local_actions(key) if TABS in app else []
    unlogged = await ask_host(app[HALL], key, record.id, live)
    return Timeline(history, [*unlogged.refusals, *local], unlogged.transient)


def _number(request: web.Request, name: str) -> float | None:
    if name not in request.query:
        return None
    try:
        number = float(request.query[name])
    except ValueError:
        number = math.nan
    if not 0 <= number <= _END:
        raise Refused("bad_message", f"`{name}` must be a number from 0 up.")
    return number


def _place(request: web.Request, timeline: Timeline) -> tuple[int, int]:
    """The place that `seq` and `index` name; without them, the newest."""
    seq, last = _number(request, "seq"), timeline.history.last_seq
    if seq is None or seq > last:
        return last, _END
    return max(int(seq), 1), int(_number(request, "index") or 0)


async def _timeline(request: web.Request) -> object:
    timeline = await _open(request)
    history = timeline.history
    rows = await timeline.rows(request.query.get("q", ""), _place(request, timeline))
    return {
        "rows": rows,
        "earlier": len(rows) == ROWS_MAX and (rows[0]["seq"], rows[0]["index"]) != (1, 0),
        "last": history.last_seq,
        "notes": {seq: len(notes) for seq, notes in timeline.notes.items()},
        "failure": history.failure and str(history.failure),
    }


async def _step(request: web.Request) -> object:
    key, live = _key(request), "seq" not in request.query
    timeline = await _open(request, live)
    slices = timeline.history.game.rules.slices
    step = timeline.step(*_place(request, timeline), request.query.get("as") or None)
    tabs = (
        await request.app[TABS].stores(key, None if live else step["row"]["at"])
        if TABS in request.app
        else []
    )
    kinds = {name: piece.visibility + ", transient" * piece.transient for name, piece in slices.items()}
    return step | {"tabs": tabs, "kinds": kinds}


async def _fork(request: web.Request) -> object:
    hall, timeline = request.app[HALL], await _open(request)
    key = _key(request)._replace(name=random_id(hall.random, ROOM_NAME_LENGTH))
    await store_copy(hall, key, timeline.history.entries[: _place(request, timeline)[0]])
    return {"room": key.name}


async def _page(request: web.Request) -> web.Response:
    data = {"kind": "inspector", "dev": TABS in request.app, **request.match_info}
    return pages.render(request, "inspector", "Inspector · Playhall", data)


async def _stage(request: web.Request) -> web.Response:
    """An empty frame for a game's view. The inspector posts it the state to draw."""
    game = request.app[HALL].game(request.match_info["game"])
    data = {"kind": "stage", "name": game.name, "view": (await pages.game_files(game)).view}
    return pages.render(request, "inspector", game.title, data)


def add_routes(app: web.Application) -> None:
    hall = app[HALL]
    if not hall.settings.inspector_token:
        return
    app[REFUSALS] = answer_inspectors(hall)
    for path in ("/inspect", "/inspect/", "/inspect/{game}/{room}"):
        app.router.add_get(path, _page)
    app.router.add_get("/inspect-stage/{game}", _stage)
    app.router.add_get("/v1/inspect", _guarded(_rooms))
    app.router.add_get("/v1/inspect/{game}/{room}/timeline", _guarded(_timeline))
    app.router.add_get("/v1/inspect/{game}/{room}/step", _guarded(_step))
    app.router.add_post("/v1/inspect/{game}/{room}/fork", _guarded(_fork))
