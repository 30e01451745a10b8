"""The JSON routes that the lobby uses."""

import asyncio
from functools import lru_cache
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom
from playhall.core.members.roster import Color
from playhall.protocol.messages import UNREADABLE, Token, WantedName
from playhall.protocol.nesting import check_nesting
from playhall.protocol.schema import game_schema
from playhall.server.http.keys import ADDRESSES, HALL

_STATUS = {
    **dict.fromkeys(("unknown_game", "unknown_room", "unknown_replay"), 404),
    **dict.fromkeys(("bad_token", "expired_token", "guests_off"), 401),
    **dict.fromkeys(("storage_unavailable", "restarting", "server_full", "busy"), 503),
    "banned": 403,
    "no_hello": 408,
    "still_playing": 409,
    "too_large": 413,
    "too_many_rooms": 429,
    "game_error": 500,
}


class NewRoom(Struct, forbid_unknown_fields=True):
    token: Token | None = None
    name: WantedName | None = None
    color: Color | None = None
    listed: bool = False
    bot: str | None = None
    preset: str | None = None
    settings: dict[str, Any] = {}


def json_response(value: object, status: int = 200) -> web.Response:
    headers = {"Cache-Control": "no-store"}
    return web.Response(body=encode(value), status=status, content_type="application/json", headers=headers)


@web.middleware
async def refusals_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refused as refusal:
        return json_response(
            {"code": refusal.code, "message": refusal.message}, _STATUS.get(refusal.code, 400)
        )
    except web.HTTPClientError as error:
        if not request.path.startswith("/v1/"):
            raise
        code = error.reason.lower().replace(" ", "_")
        response = json_response({"code": code, "message": (error.text or "").strip()}, error.status)
        if "Allow" in error.headers:
            response.headers["Allow"] = error.headers["Allow"]
        return response


async def healthz(request: web.Request) -> web.Response:
    request.app[HALL].check_ready()
    return web.Response(text="ok\n")


async def list_games(request: web.Request) -> web.Response:
    hall = request.app[HALL]
    rooms = await hall.listed_rooms()
    games = [
        {
            **{name: getattr(game, name) for name in ("name", "title", "summary", "seats", "queue", "table")},
            "bots": list(game.rules.bots),
            "presets": list(game.presets),
            "rooms": rooms[game.name],
        }
        for game in hall.games.values()
    ]
    return json_response(
        {"games": games, "guests": hall.settings.guests, "sign_in": hall.settings.sign_in_url}
    )


async def create_room(request: web.Request) -> web.Response:
    hall = request.app[HALL]
    game = hall.game(request.match_info["game"])
    wish = await _read_wish(request)
    if wish.preset is not None and wish.preset not in game.presets:
        raise Refused(
            "bad_settings", f"The presets of {game.title} are: {', '.join(game.presets) or 'none'}."
        )
    if reserved := game.host_settings & wish.settings.keys():
        raise Refused("bad_settings", f"Only the server's host can set {min(reserved)}.")
    visitor = hall.identity.identify(wish.token, wish.name, wish.color)
    address = request.app[ADDRESSES].of(request)
    hall.admission.check_bans(visitor.player, address)
    plan = CreateRoom(
        settings={**game.presets.get(wish.preset or "", {}), **wish.settings},
        listed=wish.listed,
        reserved=(visitor.profile,),
        bots=() if wish.bot is None else (wish.bot,) * max(1, game.seats[0] - 1),
    )
    return json_response({"room": await hall.create_room(game, plan, address), "token": visitor.token}, 201)


async def _read_wish(request: web.Request) -> NewRoom:
    settings = request.app[HALL].settings
    try:
        async with asyncio.timeout(settings.hello_seconds):
            body = await request.read() or b"{}"
        check_nesting(body, settings.message_depth_max)
        wish: NewRoom = decoder(NewRoom)(body)
    except TimeoutError:
        raise Refused("no_hello", "The request did not arrive in time.") from None
    except web.HTTPRequestEntityTooLarge:
        raise Refused("too_large", f"A request has at most {settings.message_bytes_max} bytes.") from None
    except (*UNREADABLE, web.RequestPayloadError, ConnectionError) as error:
        raise Refused("bad_message", f"That request could not be read: {str(error)[:200]}") from None
    return wish


async def schema(request: web.Request) -> web.Response:
    response = json_response(_cached_schema(request.app[HALL].game(request.match_info["game"])))
    response.enable_compression()
    return response


@lru_cache(maxsize=64)
def _cached_schema(game: Game) -> dict[str, Any]:
    return game_schema(game)


def add_routes(app: web.Application) -> None:
    app.router.add_get("/healthz", healthz)
    app.router.add_get("/v1/games", list_games)
    app.router.add_get("/v1/games/{game}/schema", schema)
    app.router.add_post("/v1/rooms/{game}", create_room)
