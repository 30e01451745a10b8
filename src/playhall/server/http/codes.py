"""A party room's short code and QR code, and the way from a typed code to its room."""

import asyncio
import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playhall.core.declare.declarations import require
from playhall.hall.admission import LOOPBACK
from playhall.protocol.messages import room_name
from playhall.server.http.answers import json_response
from playhall.server.http.context import Context, address_of, hall_of
from playhall.server.http.qr import qr_picture
from playhall.server.http.visitors import visitor_of
from playhall.server.network import EVERY_INTERFACE, addresses_of
from playhall.storage.interface import RoomKey

_BASE = re.compile(
    r"https?://([\w.-]{1,253}|\[[0-9a-f:]{2,39}\])(:\d{1,5})?(/[\w.~%-]{1,64}){0,8}/", re.ASCII
)
_BASE_LENGTH_MAX = 200


async def _code_of_room(request: Request) -> Response:
    """`base` is the lobby's address as the page knows it, since a proxy may hide that from the server."""
    hall = hall_of(request)
    game = hall.game(request.path_params["game"])
    require(game.party, "not_a_party", "This game has no short codes.")
    key = RoomKey(game.name, room_name(request.path_params["room"]))
    base = request.query_params.get("base")
    require(
        base is None or _is_lobby_address(base),
        "bad_message",
        "`base` is the lobby's address, such as https://example.com/games/.",
    )
    hall.admission.check_bans((await visitor_of(request)).player, address_of(request))
    answer: dict[str, object] = {"code": (await hall.codes.of(key)).code}
    if base is not None:
        lobby = await _for_phones(request, base)
        qr = await asyncio.to_thread(qr_picture, f"{lobby or base}play/{key.game}/{key.name}")
        answer |= {"lobby": lobby, "qr": qr}
    return json_response(answer)


async def _room_of_code(request: Request) -> Response:
    hall = hall_of(request)
    key = await hall.codes.room_for(request.query_params.get("code", ""), address_of(request))
    return json_response({"game": key.game, "room": key.name})


def _is_lobby_address(base: str) -> bool:
    try:
        return bool(len(base) <= _BASE_LENGTH_MAX and _BASE.fullmatch(base) and urlsplit(base).hostname)
    except ValueError:  # What stands in brackets is no IPv6 address.
        return False


async def _for_phones(request: Request, base: str) -> str | None:
    """The laptop that runs the server is often the display too, and a phone cannot open its localhost."""
    parts = urlsplit(base.lower())
    if not _is_this_machine(parts.hostname or ""):
        return base
    host = hall_of(request).settings.host
    is_local = address_of(request) == LOOPBACK and request.headers.get("Host", "").lower() == parts.netloc
    found = await asyncio.to_thread(addresses_of, host) if is_local and host in EVERY_INTERFACE else []
    if not found:
        return None
    port = re.search(r"(:\d+)?$", parts.netloc)
    address = f"[{found[0]}]" if ":" in found[0] else found[0]
    return urlsplit(base)._replace(netloc=address + (port[0] if port else "")).geturl()


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def routes(context: Context) -> list[BaseRoute]:
    if not any(game.party for game in context.hall.games.values()):
        return []
    return [
        Route("/v1/rooms/{game}/{room}/code", _code_of_room, methods=["POST"]),
        Route("/v1/codes", _room_of_code),
    ]
