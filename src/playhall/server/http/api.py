"""The JSON routes that the lobby uses."""

import asyncio
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from playhall.core.declare.codec import decoder
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom
from playhall.core.members.roster import Color
from playhall.protocol.messages import UNREADABLE, Token, WantedName
from playhall.protocol.nesting import check_nesting
from playhall.protocol.schema import game_schema
from playhall.server.http.answers import json_response
from playhall.server.http.context import Context, address_of, hall_of
from playhall.server.http.visitors import visitor_of

T = TypeVar("T")


class NewRoom(Struct, forbid_unknown_fields=True):
    token: Token | None = None
    name: WantedName | None = None
    color: Color | None = None
    listed: bool = False
    casual: bool = False
    display: bool = False  # The caller takes no seat, and the first to come owns the room.
    bot: str | None = None
    preset: str | None = None
    settings: dict[str, Any] = {}


async def healthz(request: Request) -> Response:
    hall_of(request).check_ready()
    return PlainTextResponse("ok\n")


async def list_games(request: Request) -> Response:
    hall = hall_of(request)
    rooms = await hall.listed_rooms()
    games = [
        {
            **{name: getattr(game, name) for name in ("name", "title", "summary", "seats", "queue", "table")},
            "party": game.party,
            "bots": list(game.rules.bots),
            "presets": list(game.presets),
            "queues": list(game.queues),
            "leaderboards": list(game.result_rules.boards),
            "rooms": rooms[game.name],
        }
        for game in hall.games.values()
    ]
    return json_response(
        {"games": games, "guests": hall.settings.guests, "sign_in": hall.settings.sign_in_url}
    )


async def create_room(request: Request) -> Response:
    hall = hall_of(request)
    game = hall.game(request.path_params["game"])
    wish = await read_body(request, NewRoom)
    if wish.preset is not None and wish.preset not in game.presets:
        raise Refused(
            "bad_settings", f"The presets of {game.title} are: {', '.join(game.presets) or 'none'}."
        )
    if reserved := game.host_settings & wish.settings.keys():
        raise Refused("bad_settings", f"Only the server's host can set {min(reserved)}.")
    visitor = await visitor_of(request, wish.token, wish.name, wish.color)
    address = address_of(request)
    hall.admission.check_bans(visitor.player, address)
    plan = CreateRoom(
        settings={**game.presets.get(wish.preset or "", {}), **wish.settings},
        listed=wish.listed,
        reserved=() if wish.display else (visitor.profile,),
        creator=None if wish.display else visitor.player,
        casual=wish.casual,
        bots=() if wish.bot is None else (wish.bot,) * max(1, game.seats[0] - 1),
    )
    return json_response({"room": await hall.create_room(game, plan, address), "token": visitor.token}, 201)


async def read_body(request: Request, kind: type[T]) -> T:
    """Raises `Refused`."""
    settings, body = hall_of(request).settings, b""
    try:
        async with asyncio.timeout(settings.hello_seconds):
            async for piece in request.stream():
                body += piece
                if len(body) > settings.message_bytes_max:
                    raise Refused("too_large", f"A request has at most {settings.message_bytes_max} bytes.")
        check_nesting(body, settings.message_depth_max)
        wish: T = decoder(kind)(body or b"{}")
    except TimeoutError:
        raise Refused("no_hello", "The request did not arrive in time.") from None
    except (*UNREADABLE, ClientDisconnect) as error:
        raise Refused("bad_message", f"That request could not be read: {str(error)[:200]}") from None
    return wish


async def schema(request: Request) -> Response:
    return json_response(_cached_schema(hall_of(request).game(request.path_params["game"])))


@lru_cache(maxsize=64)
def _cached_schema(game: Game) -> dict[str, Any]:
    return game_schema(game)


def routes(context: Context) -> list[BaseRoute]:
    compressed = [Middleware(GZipMiddleware, minimum_size=0, compresslevel=6)]
    return [
        Route("/healthz", healthz),
        Route("/v1/games", list_games),
        Route("/v1/games/{game}/schema", schema, middleware=compressed),
        Route("/v1/rooms/{game}", create_room, methods=["POST"]),
    ]
