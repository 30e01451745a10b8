"""The routes for a player's games and record, and for leaderboards."""

import logging
import re
from collections.abc import Awaitable, Callable

from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.hall.identity import is_account
from playhall.hall.results.service import GAMES_PER_PAGE, YourGames
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.protocol.messages import room_name
from playhall.results.boards import ENTRIES_PER_PAGE
from playhall.server.http.answers import json_response
from playhall.server.http.context import Context, address_of, hall_of
from playhall.server.http.document import base
from playhall.server.http.visitors import SIGNED_IN, bearer, site_token, visitor_of
from playhall.storage.interface import RoomKey, StorageError

log = logging.getLogger("playhall")

LIMIT_MAX = 100


async def _caller(request: Request) -> PlayerId | None:
    """None for someone who has not said who they are."""
    if bearer(request) in (None, "", SIGNED_IN) and not await site_token(request):
        return None
    player = (await visitor_of(request)).player
    hall_of(request).admission.check_bans(player, address_of(request))
    return player


async def known_caller(request: Request) -> PlayerId:
    if (player := await _caller(request)) is None:
        raise Refused("bad_token", "Say who you are, with the header `Authorization: Bearer TOKEN`.")
    return player


def _limit(request: Request, default: int) -> int:
    given = request.query_params.get("limit", str(default))
    if not re.fullmatch("[0-9]{1,3}", given) or not 1 <= int(given) <= LIMIT_MAX:
        raise Refused("bad_request", f"`limit` is a whole number from 1 to {LIMIT_MAX}.")
    return int(given)


async def your_games(request: Request) -> object:
    player, cursor = await known_caller(request), request.query_params.get("cursor")
    games = await hall_of(request).results.games_of(player, cursor, _limit(request, GAMES_PER_PAGE))
    return asdict(_with_whole_links(request, games)) | {"account": is_account(player)}


async def your_results_in_room(request: Request) -> object:
    hall, path = hall_of(request), request.path_params
    room, count = (
        RoomKey(hall.game(path["game"]).name, room_name(path["room"])),
        _limit(request, GAMES_PER_PAGE),
    )
    games = await hall.results.games_in(room, await known_caller(request), count)
    return {"finished": _with_whole_links(request, games).finished}


def _with_whole_links(request: Request, games: YourGames) -> YourGames:
    for each in games.finished:
        each.replay = each.replay and base(request) + each.replay.removeprefix("/")
    return games


async def your_record(request: Request) -> object:
    hall = hall_of(request)
    game = hall.game(request.path_params["game"])
    return await hall.results.record(game, await known_caller(request))


async def erase_your_record(request: Request) -> object:
    return {"erased": await hall_of(request).results.erase(await known_caller(request))}


async def leaderboards(request: Request) -> object:
    boards = hall_of(request).game(request.path_params["game"]).result_rules.boards.values()
    shown = ("name", "title", "by", "period", "lowest_first")
    return {"leaderboards": [{name: getattr(rule, name) for name in shown} for rule in boards]}


async def leaderboard(request: Request) -> object:
    hall, query = hall_of(request), request.query_params
    return await hall.results.leaderboard(
        hall.game(request.path_params["game"]),
        request.path_params["name"],
        day=query.get("day"),
        queue=query.get("queue", ""),
        you=await _caller(request),
        cursor=query.get("cursor"),
        count=_limit(request, ENTRIES_PER_PAGE),
        counts=query.get("counts", "0").lower() not in ("0", "false"),
    )


def json_route(path: str, answer: Callable[[Request], Awaitable[object]], method: str = "GET") -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return json_response(await answer(request))
        except StorageError as error:
            log.error("Results could not be read or changed. %s", error)
            raise STORAGE_UNAVAILABLE from None

    return Route(path, endpoint, methods=[method])


def routes(context: Context) -> list[BaseRoute]:
    return [
        json_route("/v1/me/rooms", your_games),
        json_route("/v1/me/results/{game}/{room}", your_results_in_room),
        json_route("/v1/me/record/{game}", your_record),
        json_route("/v1/me/record", erase_your_record, "DELETE"),
        json_route("/v1/games/{game}/leaderboards", leaderboards),
        json_route("/v1/games/{game}/leaderboards/{name}", leaderboard),
    ]
