"""The pages of leaderboards and of a player's record, and carrying on from another device."""

import time

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.declare.phrases import t
from playhall.core.members.roster import Color
from playhall.protocol.messages import WantedName
from playhall.results import devices
from playhall.server.http.api import read_body
from playhall.server.http.context import Context, hall_of
from playhall.server.http.document import base, render
from playhall.server.http.origin import own_origin
from playhall.server.http.pages import game_of, no_such_game
from playhall.server.http.qr import qr_picture
from playhall.server.http.results import json_route, known_caller
from playhall.server.http.visitors import visitor_of


class NewDevice(Struct, forbid_unknown_fields=True):
    name: WantedName | None = None
    color: Color | None = None


class DeviceCode(Struct, forbid_unknown_fields=True):
    code: str


def _shown_of(game: Game) -> dict[str, object]:
    shown = ("name", "title", "by", "period", "columns", "preset")
    boards = [{name: getattr(rule, name) for name in shown} for rule in game.result_rules.boards.values()]
    return {"name": game.name, "title": game.title, "boards": boards, "queues": list(game.queues)}


async def _leaderboard_page(request: Request) -> Response:
    game = game_of(request)
    if game is None:
        return no_such_game(request)
    data = {"kind": "leaderboard", "shown": _shown_of(game)}
    return render(request, "record", t("{game} leaderboard", game=t(game.title)), data, summary=game.summary)


async def _record_page(request: Request) -> Response:
    games = [_shown_of(game) for game in hall_of(request).games.values()]
    return render(request, "record", t("Your record"), {"kind": "record", "games": games})


async def _carry_on_page(request: Request) -> Response:
    return render(request, "record", t("Carry on here"), {"kind": "carry-on"})


async def _make_link(request: Request) -> object:
    await known_caller(request)
    wish = await read_body(request, NewDevice)
    guest = (await visitor_of(request, None, wish.name, wish.color)).profile
    if guest.account:
        raise Refused("has_account", "You have an account, so sign in on the other device.")
    code = await devices.make_code(hall_of(request).storage.results, guest, time.time())
    # In the fragment, which reaches no access log and no chat app's preview.
    link = f"{own_origin(request)}{base(request)}carry-on#code={code}"
    return {"code": code, "link": link, "qr": qr_picture(link), "seconds": devices.CODE_SECONDS}


async def _use_link(request: Request) -> object:
    hall, given = hall_of(request), await read_body(request, DeviceCode)
    guest = await devices.use_code(hall.storage.results, given.code, time.time())
    return {"token": hall.identity.guest_token(guest), "name": guest.name, "color": guest.color}


def routes(context: Context) -> list[BaseRoute]:
    return [
        Route("/leaderboard/{game}", _leaderboard_page),
        Route("/me", _record_page),
        Route("/carry-on", _carry_on_page),
        json_route("/v1/me/devices", _make_link, "POST"),
        json_route("/v1/carry-on", _use_link, "POST"),
    ]
