"""The inspector's page and routes, which exist only when the host has set a token."""

import hashlib
import hmac
import math
from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playhall.core.declare.declarations import Refused
from playhall.core.run.entries import ReplayError
from playhall.hall.hall import ROOM_NAME_LENGTH
from playhall.hall.identity import random_id
from playhall.hall.rooms.hosted import NO_SUCH_ROOM
from playhall.hall.rooms.journal import FORK_PREFIX
from playhall.inspector.fork import store_copy
from playhall.inspector.notes import answer_inspectors, ask_holder
from playhall.inspector.timeline import ROWS_MAX, Timeline
from playhall.protocol.messages import room_name
from playhall.server.http import pages
from playhall.server.http.answers import json_response
from playhall.server.http.context import Context, context_of, hall_of
from playhall.server.http.document import render
from playhall.server.http.visitors import bearer
from playhall.storage.interface import RoomKey, StorageError

ROOMS_MAX = 100
_END = 2**53


def _guarded(answer: Callable[[Request], Awaitable[object]]) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        # Digests have one length, so the comparison's time says nothing of the token's either.
        given, wanted = (
            hashlib.sha256(token.encode()).digest()
            for token in (bearer(request) or "", hall_of(request).settings.inspector_token)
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


async def _rooms(request: Request) -> object:
    hall, text = hall_of(request), request.query_params.get("q", "").strip().lower()
    records = await hall.storage.latest_rooms(text, ROOMS_MAX) if text.isprintable() else []
    records.sort(key=lambda record: not record.hosted)
    rooms = [
        {"game": each.game, "name": each.name, "open": each.hosted, "updated": each.updated_unix}
        for each in records
        if each.game in hall.games
    ]
    titles = {name: game.title for name, game in hall.games.items()}
    return {"rooms": rooms, "more": len(records) == ROOMS_MAX, "titles": titles}


def _key(request: Request) -> RoomKey:
    path = request.path_params
    return RoomKey(hall_of(request).game(path["game"]).name, room_name(path["room"]))


async def _open(request: Request, live: bool = False) -> Timeline:
    context, key = context_of(request), _key(request)
    record = await context.hall.storage.find_room(key)
    if record is None:
        raise NO_SUCH_ROOM
    history = await context.histories.open(context.hall.games[key.game], record.id)
    if not history.entries:
        raise ReplayError(str(history.failure or "The log is empty."))
    local = context.tabs.local_actions(key) if context.tabs else []
    unlogged = await ask_holder(context.hall, key, record.id, live)
    return Timeline(history, [*unlogged.refusals, *local], unlogged.transient)


def _number(request: Request, name: str) -> float | None:
    if name not in request.query_params:
        return None
    try:
        number = float(request.query_params[name])
    except ValueError:
        number = math.nan
    if not 0 <= number <= _END:
        raise Refused("bad_message", f"`{name}` must be a number from 0 up.")
    return number


def _place(request: Request, timeline: Timeline) -> tuple[int, int]:
    """The place that `seq` and `index` name; without them, the newest."""
    seq, last = _number(request, "seq"), timeline.history.last_seq
    if seq is None or seq > last:
        return last, _END
    return max(int(seq), 1), int(_number(request, "index") or 0)


async def _timeline(request: Request) -> object:
    timeline = await _open(request)
    history = timeline.history
    rows = await timeline.rows(request.query_params.get("q", ""), _place(request, timeline))
    return {
        "rows": rows,
        "earlier": len(rows) == ROWS_MAX and (rows[0]["seq"], rows[0]["index"]) != (1, 0),
        "last": history.last_seq,
        "notes": {seq: len(notes) for seq, notes in timeline.notes.items()},
        "failure": history.failure and str(history.failure),
    }


async def _step(request: Request) -> object:
    key, live = _key(request), "seq" not in request.query_params
    timeline = await _open(request, live)
    rules = timeline.history.game.rules
    slices = rules.slices | rules.derived
    step = timeline.step(*_place(request, timeline), request.query_params.get("as") or None)
    open_tabs = context_of(request).tabs
    tabs = await open_tabs.stores(key, None if live else step["row"]["at"]) if open_tabs else []
    kinds = {name: piece.visibility + ", transient" * piece.transient for name, piece in slices.items()}
    return step | {"tabs": tabs, "kinds": kinds}


async def _fork(request: Request) -> object:
    hall, timeline = hall_of(request), await _open(request)
    key = _key(request)._replace(name=FORK_PREFIX + random_id(hall.random, ROOM_NAME_LENGTH))
    seq = _place(request, timeline)[0]
    members = timeline.history.machine_at(seq).members
    await store_copy(hall, key, timeline.history.entries[:seq])
    seats = [
        {
            "player": player,
            "name": members.people[player].name,
            "token": hall.identity.seat_token(player, key),
        }
        for player in members.seats
        if not members.people[player].bot
    ]
    return {"room": key.name, "seats": seats}


async def _page(request: Request) -> Response:
    data = {"kind": "inspector", "dev": context_of(request).tabs is not None, **request.path_params}
    return render(request, "inspector", "Inspector", data)


async def _stage(request: Request) -> Response:
    """An empty frame for a game's view. The inspector posts it the state to draw."""
    game = hall_of(request).game(request.path_params["game"])
    data = {"kind": "stage", "name": game.name, "view": (await pages.game_files(game)).view}
    return render(request, "inspector", game.title, data)


def routes(context: Context) -> list[BaseRoute]:
    if not context.hall.settings.inspector_token:
        return []
    context.refusals = answer_inspectors(context.hall)
    return [
        Route("/inspect", _page),
        Route("/inspect/{game}/{room}", _page),
        Route("/inspect-stage/{game}", _stage),
        Route("/v1/inspect", _guarded(_rooms)),
        Route("/v1/inspect/{game}/{room}/timeline", _guarded(_timeline)),
        Route("/v1/inspect/{game}/{room}/step", _guarded(_step)),
        Route("/v1/inspect/{game}/{room}/fork", _guarded(_fork), methods=["POST"]),
    ]
