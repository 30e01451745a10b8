"""The pages: lobby, queue and room, and the addresses of the files that they load."""

import asyncio
import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.declare.phrases import Phrase, t
from playhall.core.declare.render import VIEW_SLICE
from playhall.hall.matching.queue import queue_named
from playhall.protocol.messages import room_name
from playhall.server.http import assets
from playhall.server.http.answers import answer_http_error, json_response
from playhall.server.http.context import Context, context_of, hall_of
from playhall.server.http.document import PREVIEW_SUFFIXES, STATIC, base, manifest, render
from playhall.server.http.files import file_headers, file_response
from playhall.server.http.paths import link_parameters
from playhall.server.http.visitors import site_token

log = logging.getLogger("playhall")

RELEASE_KEPT_SECONDS = 1.0


@dataclass(frozen=True)
class GameFiles:
    """Addresses relative to the pages' base. `view` is what the browser's `loadView` takes."""

    view: dict[str, str | None] | None = None
    icon: str | None = None
    preview: str | None = None  # The picture that a chat app shows with a link.


class NothingHere(Exception):
    """No route has this address."""


def routes(context: Context) -> list[BaseRoute]:
    for game in context.hall.games.values():
        if game.view is not None and not Path(game.view).is_file():
            log.warning("The view of %s is missing: there is no file %s", game.name, game.view)
        elif game.assets is not None and not Path(game.assets).is_dir():
            log.warning("The assets of %s are missing: there is no folder %s", game.name, game.assets)
    return [
        Route("/", _lobby),
        Route("/play/{game}", _queue),
        Route("/play/{game}/{room}", _room),
        Route("/new/{game}", _new_room),
        Route("/v1/games/{game}/release", _Releases().serve),
        Route("/client.js", _client),
        Route("/site/{version}/{name}", _site_file),
        Route("/static/{name}", _static_file),
        Route("/views/{game}/{version}/{name:path}", _view_file),
    ]


def redirect(request: Request, path: str) -> Response:
    """To another of our pages, with the same query."""
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(base(request) + path + (f"?{query}" if query else ""), 302)


async def game_files(game: Game) -> GameFiles:
    """Where a game's view and icon are now. Any change in the view's folder moves them."""
    if game.assets is None:
        return GameFiles(_renderer()) if VIEW_SLICE in game.rules.derived else GameFiles()
    files, version = await asyncio.to_thread(_scan, Path(game.assets))

    def address(name: str) -> str:
        return f"views/{game.name}/{version}/{quote(name)}"

    if game.view is None:
        view = _renderer(f"?assets={address('')}")
    else:
        styles = game.view.with_suffix(".css").name
        view = {"script": address(game.view.name), "styles": address(styles) if styles in files else None}
    return GameFiles(
        view=view,
        icon=address("icon.svg") if "icon.svg" in files else None,
        preview=next(
            (address(name) for name in (f"preview{end}" for end in PREVIEW_SUFFIXES) if name in files), None
        ),
    )


def _renderer(query: str = "") -> dict[str, str | None]:
    """The view of every game that has `@game.render`."""
    built = manifest()["pages"]["render"]
    return {"script": f"static/{built['script']}{query}", "styles": f"static/{built['styles'][0]}"}


async def _lobby(request: Request) -> Response:
    hall = hall_of(request)
    files = {name: await game_files(game) for name, game in hall.games.items()}
    data: dict[str, object] = {"kind": "lobby", "icons": {name: each.icon for name, each in files.items()}}
    if context_of(request).find_account is not None:
        token = await site_token(request)
        data["account"] = token and hall.identity.identify(token).profile.name
    if len(hall.games) == 1:
        (game,) = hall.games.values()
        data["game"] = _shown_of(game, files[game.name])["game"]
        page = render(
            request, "shell", game.title, data, summary=game.summary, picture=files[game.name].preview
        )
    else:
        page = render(request, "shell", hall.settings.site_name, data)
    if "account" in data:
        page.headers["Cache-Control"] = "private, no-cache"
    return page


async def _queue(request: Request) -> Response:
    game = game_of(request)
    if game is None:
        return no_such_game(request)
    if not game.queue:
        return redirect(request, f"play/{game.name}/public" if game.table else "")
    given = link_parameters(request.scope["query_string"].decode("latin-1"))
    try:
        preset = queue_named(game, given.get("preset", ""))
    except Refused as refusal:
        return _missing(request, t("There is no such queue"), t(refusal.marked))
    return await _game_page(request, game, kind="queue", preset=preset)


async def _room(request: Request) -> Response:
    game = game_of(request)
    if game is None:
        return no_such_game(request)
    try:
        room = room_name(request.path_params["room"])
    except Refused as refusal:
        return _missing(
            request, t("There is no such room"), t("{reason} Check the link.", reason=t(refusal.marked))
        )
    return await _game_page(request, game, kind="room", room=room)


async def _new_room(request: Request) -> Response:
    """The page makes the room, so a chat app that previews the link makes none."""
    game = game_of(request)
    if game is None:
        return no_such_game(request)
    given = link_parameters(request.scope["query_string"].decode("latin-1"))
    # Every other parameter is the page's own, or one that another site adds to the links that it carries.
    settings = {name: given[name] for name in game.complete_settings({}) if name in given}
    return await _game_page(request, game, kind="new", settings=settings)


async def _game_page(request: Request, game: Game, **data: object) -> Response:
    files = await game_files(game)
    shown = _shown_of(game, files)
    developing = context_of(request).tabs is not None  # There, a view is swapped without a reload.
    page = {**data, **shown, "release": None if developing else _release(shown)}
    wasm = data["kind"] == "room" and _may_predict(game, developing)
    return render(request, "shell", game.title, page, summary=game.summary, picture=files.preview, wasm=wasm)


def _may_predict(game: Game, developing: bool) -> bool:
    """Whether its page runs a step in MicroPython, or might after the next hot reload."""
    predicted = game.rules.inputs and game.rules.inputs.predicted
    return bool(predicted and predicted.source) or (developing and game.rules.tick is not None)


def _shown_of(game: Game, files: GameFiles) -> dict[str, Any]:
    shown = ("name", "title", "summary", "seats", "start", "late_join", "rematch", "queue", "party")
    card = {name: getattr(game, name) for name in shown} | {"bots": list(game.rules.bots), "icon": files.icon}
    card["rated"] = any(rule.by == "rating" for rule in game.result_rules.boards.values())
    return {"game": card, "view": files.view}


def _release(shown: dict[str, Any]) -> str:
    """Changes with anything that a room's page is made of, and is the same on nodes with the same files."""
    return hashlib.sha256(json.dumps([shown, manifest()], sort_keys=True).encode()).hexdigest()[:16]


class _Releases:
    """After a restart every open tab asks at once, so an answer is shared for a moment."""

    def __init__(self) -> None:
        self._recent: dict[str, tuple[float, asyncio.Task[str]]] = {}

    async def serve(self, request: Request) -> Response:
        hall = hall_of(request)
        game = hall.game(request.path_params["game"])
        if game.name not in self._recent or self._recent[game.name][0] < hall.now():
            self._recent[game.name] = hall.now() + RELEASE_KEPT_SECONDS, asyncio.create_task(self._find(game))
        release = await asyncio.shield(self._recent[game.name][1])
        return json_response({"release": release, "cluster": hall.settings.database is not None})

    async def _find(self, game: Game) -> str:
        return _release(_shown_of(game, await game_files(game)))


async def _client(request: Request) -> Response:
    """A lasting address for the browser client, whose own changes with its content."""
    address = f"{base(request)}static/{manifest()['imports']['playhall/client']}"
    return RedirectResponse(address, 302, {"Cache-Control": "no-cache"})


async def _site_file(request: Request) -> Response:
    found = context_of(request).branding.files.get(request.path_params["name"])
    if found is None:
        raise HTTPException(404)
    headers = file_headers(
        request.path_params["name"], immutable=request.path_params["version"] == found.version
    )
    return Response(found.content, headers=headers)


async def _static_file(request: Request) -> Response:
    name = request.path_params["name"]
    path = (await asyncio.to_thread(assets.web_files, STATIC)).get(name)
    if path is None:
        raise HTTPException(404)
    return await asyncio.to_thread(file_response, path, request.headers, immutable=name != assets.LICENCES)


async def _view_file(request: Request) -> Response:
    game = game_of(request)
    if game is None or game.assets is None:
        raise HTTPException(404)
    files, version = await asyncio.to_thread(_scan, Path(game.assets))
    path = files.get(request.path_params["name"])
    if path is None:
        raise HTTPException(404)
    # A page from before an update still gets its pictures and sounds, but must not keep them.
    current = request.path_params["version"] == version
    return await asyncio.to_thread(file_response, path, request.headers, immutable=current)


async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
    raise NothingHere


async def answer_nothing_here(request: HTTPConnection, error: NothingHere) -> Response:
    if isinstance(request, Request) and "text/html" in request.headers.get("Accept", ""):
        return _missing(request, t("There is nothing here"), t("The link may be cut short, or mistyped."))
    return await answer_http_error(request, HTTPException(404))


def _scan(folder: Path) -> tuple[dict[str, Path], str]:
    files = assets.web_files(folder)
    return files, assets.version(files)


def game_of(request: Request) -> Game | None:
    return hall_of(request).games.get(request.path_params["game"].lower())


def no_such_game(request: Request) -> Response:
    return _missing(
        request, t("There is no such game"), t("This server does not have it, or the link is mistyped.")
    )


def _missing(request: Request, title: str, text: str) -> Response:
    data = {"kind": "missing", "title": title, "text": text, "phrase": Phrase.of(text)}
    return render(request, "shell", t("Not found"), data, status=404)
