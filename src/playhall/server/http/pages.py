"""The pages: lobby, queue and room, and the addresses of the files that they load."""

import asyncio
import base64
import hashlib
import json
import logging
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.protocol.messages import room_name
from playhall.server.http import assets
from playhall.server.http.answers import answer_http_error, json_response
from playhall.server.http.context import Context, context_of, hall_of
from playhall.server.http.files import file_response
from playhall.server.http.paths import link_parameters

log = logging.getLogger("playhall")

STATIC = Path(__file__).parents[2] / "static"
RELEASE_KEPT_SECONDS = 1.0
SUMMARY = "Play with friends or whoever is here. Nothing to install: a link is all it takes."

DOCUMENT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<base href="{base}">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="theme-color" content="#fffcf5" media="(prefers-color-scheme: light)">
<meta name="theme-color" content="#2a2134" media="(prefers-color-scheme: dark)">
<title>{title}</title>
<meta name="description" content="{summary}">
<meta property="og:title" content="{title}">
<meta property="og:description" content="{summary}">
<link rel="icon" href="static/{icon}">
<script type="importmap">{import_map}</script>
<script type="application/json" id="page">{data}</script>
{files}
</head>
<body>
<div id="app"></div>
<noscript><p class="ph-notice">Playhall's games need JavaScript. Turn it on, and reload.</p></noscript>
</body>
</html>
"""


@dataclass(frozen=True)
class GameFiles:
    """Addresses relative to the pages' base. `view` is what the browser's `loadView` takes."""

    view: dict[str, str | None] | None = None
    icon: str | None = None


class NothingHere(Exception):
    """No route has this address."""


def routes(context: Context) -> list[BaseRoute]:
    for game in context.hall.games.values():
        if game.view is not None and not Path(game.view).is_file():
            log.warning("The view of %s is missing: there is no file %s", game.name, game.view)
    return [
        Route("/", _lobby),
        Route("/play/{game}", _queue),
        Route("/play/{game}/{room}", _room),
        Route("/new/{game}", _new_room),
        Route("/v1/games/{game}/release", _Releases().serve),
        Route("/static/{name}", _static_file),
        Route("/views/{game}/{version}/{name:path}", _view_file),
    ]


def base(request: HTTPConnection) -> str:
    """The path under which browsers reach the application, with a final slash."""
    return (hall_of(request).settings.prefix or quote(request.scope.get("root_path", "").rstrip("/"))) + "/"


def redirect(request: Request, path: str) -> Response:
    """To another of our pages, with the same query."""
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(base(request) + path + (f"?{query}" if query else ""), 302)


def render(
    request: Request, page: str, title: str, data: object, *, summary: str = SUMMARY, status: int = 200
) -> Response:
    """The page built from web/PAGE/main.tsx. It finds `data` as JSON in the element with the id "page"."""
    manifest = _manifest()
    entries = [manifest["pages"][name] for name in (page, *context_of(request).extra_scripts)]
    styles = [*manifest["styles"], *(name for entry in entries for name in entry["styles"])]
    chunks = dict.fromkeys(name for entry in entries for name in entry["chunks"])
    files = [
        *(f'<link rel="stylesheet" href="static/{name}">' for name in styles),
        *(f'<link rel="modulepreload" href="static/{name}">' for name in chunks),
        *(f'<script type="module" src="static/{entry["script"]}"></script>' for entry in entries),
    ]
    import_map = _inert({"imports": {name: f"./static/{file}" for name, file in manifest["imports"].items()}})
    document = DOCUMENT.format(
        base=escape(base(request)),
        title=escape(title),
        summary=escape(summary),
        icon=manifest["icon"],
        import_map=import_map,
        data=_inert(data),
        files="\n".join(files),
    )
    headers = {
        "Content-Security-Policy": _policy(import_map),
        "Cache-Control": "no-cache",
        "Referrer-Policy": "no-referrer",  # A room's address is its invitation.
        "X-Content-Type-Options": "nosniff",
    }
    return HTMLResponse(document, status, headers)


async def game_files(game: Game) -> GameFiles:
    """Where a game's view and icon are now. Any change in the view's folder moves them."""
    if game.view is None:
        return GameFiles()
    files, version = await asyncio.to_thread(_scan, Path(game.view).parent)

    def address(name: str) -> str:
        return f"views/{game.name}/{version}/{quote(name)}"

    styles = game.view.with_suffix(".css").name
    return GameFiles(
        view={"script": address(game.view.name), "styles": address(styles) if styles in files else None},
        icon=address("icon.svg") if "icon.svg" in files else None,
    )


async def _lobby(request: Request) -> Response:
    icons = {name: (await game_files(game)).icon for name, game in hall_of(request).games.items()}
    return render(request, "shell", "Playhall", {"kind": "lobby", "icons": icons})


async def _queue(request: Request) -> Response:
    game = _game(request)
    if game is None:
        return no_such_game(request)
    if not game.queue:
        return redirect(request, f"play/{game.name}/public" if game.table else "")
    return await _game_page(request, game, kind="queue")


async def _room(request: Request) -> Response:
    game = _game(request)
    if game is None:
        return no_such_game(request)
    try:
        room = room_name(request.path_params["room"])
    except Refused as refusal:
        return _missing(request, "There is no such room", f"{refusal.message} Check the link.")
    return await _game_page(request, game, kind="room", room=room)


async def _new_room(request: Request) -> Response:
    """The page makes the room, so a chat app that previews the link makes none."""
    game = _game(request)
    if game is None:
        return no_such_game(request)
    given = link_parameters(request.scope["query_string"].decode("latin-1"))
    # Every other parameter is the page's own, or one that another site adds to the links that it carries.
    settings = {name: given[name] for name in game.complete_settings({}) if name in given}
    return await _game_page(request, game, kind="new", settings=settings)


async def _game_page(request: Request, game: Game, **data: object) -> Response:
    shown = await _shown_of(game)
    developing = context_of(request).tabs is not None  # There, a view is swapped without a reload.
    page = {**data, **shown, "release": None if developing else _release(shown)}
    return render(request, "shell", f"{game.title} · Playhall", page, summary=game.summary or SUMMARY)


async def _shown_of(game: Game) -> dict[str, Any]:
    files = await game_files(game)
    shown = ("name", "title", "summary", "seats", "start", "late_join", "rematch", "queue")
    card = {name: getattr(game, name) for name in shown} | {"bots": list(game.rules.bots), "icon": files.icon}
    return {"game": card, "view": files.view}


def _release(shown: dict[str, Any]) -> str:
    """Changes with anything that a room's page is made of, and is the same on nodes with the same files."""
    return hashlib.sha256(json.dumps([shown, _manifest()], sort_keys=True).encode()).hexdigest()[:16]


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
        return _release(await _shown_of(game))


async def _static_file(request: Request) -> Response:
    name = request.path_params["name"]
    path = (await asyncio.to_thread(assets.web_files, STATIC)).get(name)
    if path is None:
        raise HTTPException(404)
    return await asyncio.to_thread(file_response, path, request.headers, immutable=name != assets.LICENCES)


async def _view_file(request: Request) -> Response:
    game = _game(request)
    if game is None or game.view is None:
        raise HTTPException(404)
    files, version = await asyncio.to_thread(_scan, Path(game.view).parent)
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
        return _missing(request, "There is nothing here", "The link may be cut short, or mistyped.")
    return await answer_http_error(request, HTTPException(404))


def _manifest() -> Any:
    try:
        return json.loads((STATIC / "manifest.json").read_bytes())
    except FileNotFoundError:
        raise HTTPException(503, "The pages are not built. Run `npm run build`.") from None


def _scan(folder: Path) -> tuple[dict[str, Path], str]:
    files = assets.web_files(folder)
    return files, assets.version(files)


def _game(request: Request) -> Game | None:
    return hall_of(request).games.get(request.path_params["game"].lower())


def no_such_game(request: Request) -> Response:
    return _missing(
        request, "There is no such game", "This server does not have it, or the link is mistyped."
    )


def _missing(request: Request, title: str, text: str) -> Response:
    data = {"kind": "missing", "title": title, "text": text}
    return render(request, "shell", "Not found · Playhall", data, status=404)


def _inert(value: Any) -> str:
    """JSON that cannot end the script element that it is in."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _policy(import_map: str) -> str:
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    return (
        f"default-src 'self'; script-src 'self' 'sha256-{digest}'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
    )
