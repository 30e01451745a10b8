"""Which language a visitor reads, and the script that brings its catalogues to their page."""

import asyncio
import gzip
import json
import logging
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playhall.hall.hall import Hall
from playhall.languages.folders import ENGLISH, OURS, PSEUDO, broader_tags, catalogues_in, language_tag
from playhall.server.http import assets
from playhall.server.http.context import Context, hall_of
from playhall.server.http.files import file_headers

log = logging.getLogger("playhall")

COOKIE = "playhall_language"
_WISHES_MAX = 20
_WISH = re.compile(r"([\w-]+)\s*(?:;\s*q\s*=\s*([01](?:\.\d{0,3})?))?")


class PageLanguage(NamedTuple):
    tag: str = ENGLISH
    offered: tuple[str, ...] = ()
    script: str | None = None  # Relative to the page's base. There is none if nothing is translated.


def routes(context: Context) -> list[BaseRoute]:
    return [Route("/languages/{version}/{tag}.js", _serve)]


def page_language(request: Request, game: str | None) -> PageLanguage:
    """The address decides, then the switch's cookie, then the browser's own list."""
    hall = hall_of(request)
    offered = _offered(hall)
    wishes = [request.query_params.get("lang", ""), request.cookies.get(COOKIE, "")]
    wishes += _accepted(request.headers.get("Accept-Language", ""))
    tag = next(filter(None, (_nearest(wish, offered) for wish in wishes)), offered[0])
    files = _files(hall, tag, game)
    query = f"?game={game}" if game in hall.games else ""
    return PageLanguage(tag, offered, f"languages/{_version(files)}/{tag}.js{query}" if files else None)


def _offered(hall: Hall) -> tuple[str, ...]:
    """The first is for those who read none of them."""
    if hall.settings.language:
        return tuple(hall.settings.language)
    found = {tag for folder in _folders(hall, None) for tag in catalogues_in(folder)}
    return (ENGLISH, *sorted(found - {ENGLISH, PSEUDO}))


def _accepted(header: str) -> list[str]:
    wishes = (_WISH.fullmatch(part.strip()) for part in header.split(",", _WISHES_MAX)[:_WISHES_MAX])
    weighed = [(wish[1], float(wish[2] or 1)) for wish in wishes if wish]
    return [tag for tag, weight in sorted(weighed, key=lambda wish: -wish[1]) if weight > 0]


def _nearest(wish: str, offered: tuple[str, ...]) -> str | None:
    """For es-MX that is es. For pt, pt-BR will do."""
    tag = language_tag(wish)
    if tag is None or tag == PSEUDO:
        return tag
    broader = broader_tags(tag)
    related = [other for other in offered if broader_tags(other)[-1] == broader[-1]]
    return next((near for near in (*broader, *related) if near in offered), None)


def _folders(hall: Hall, game: str | None) -> list[Path]:
    """Each overrides those before it. A page about no one game has the text of all, for their titles."""
    games = {name: Path(each.locales) for name, each in hall.games.items() if each.locales}
    if game in hall.games:
        folders = [OURS, *([games[game]] if game in games else [])]
    else:
        folders = [*games.values(), OURS]
    return [*folders, hall.settings.locales] if hall.settings.locales else folders


def _files(hall: Hall, tag: str, game: str | None) -> tuple[tuple[str, Path], ...]:
    tags = broader_tags(tag)[::-1]
    folders = map(catalogues_in, _folders(hall, game))
    return tuple((each, found[each]) for found in folders for each in tags if each in found)


def _version(files: tuple[tuple[str, Path], ...]) -> str:
    return assets.version({str(index): path for index, (_, path) in enumerate(files)})


async def _serve(request: Request) -> Response:
    hall, tag = hall_of(request), request.path_params["tag"]
    if tag not in (*_offered(hall), PSEUDO):
        raise HTTPException(404)
    files = _files(hall, tag, request.query_params.get("game"))
    version = _version(files)
    script, packed = await asyncio.to_thread(_script, tag, files, version)
    headers = file_headers(f"{tag}.js", immutable=request.path_params["version"] == version)
    if "gzip" in request.headers.get("Accept-Encoding", "").lower():
        return Response(packed, headers={**headers, "Content-Encoding": "gzip"})
    return Response(script, headers=headers)


@lru_cache(maxsize=64)
def _script(tag: str, files: tuple[tuple[str, Path], ...], version: str) -> tuple[bytes, bytes]:
    from playhall.languages import catalogues  # Babel is loaded for the first visitor who needs it.

    entries: dict[str, catalogues.Translation] = {}
    for file_tag, path in files:
        try:
            found, mistakes = catalogues.translations(path, file_tag)
        except catalogues.BadCatalogue as error:
            found, mistakes = {}, [str(error)]
        entries |= found
        for mistake in mistakes:
            log.warning("Left untranslated: %s", mistake)
    data = json.dumps(
        {"tag": tag, "entries": list(entries.items())}, ensure_ascii=False, separators=(",", ":")
    )
    script = f"globalThis.playhallLanguage={data};".encode()
    return script, gzip.compress(script)
