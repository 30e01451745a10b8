"""The HTML around every page, and the policy that says what it may load and who may frame it."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response

from playhall.core.declare.codec import to_json
from playhall.core.declare.phrases import Phrase, t
from playhall.server.http.context import context_of, hall_of
from playhall.server.http.languages import PageLanguage, page_language
from playhall.server.http.origin import own_origin
from playhall.settings import Settings

STATIC = Path(__file__).parents[2] / "static"
TAGLINE = "Play with friends or whoever is here. Nothing to install: a link is all it takes."
TRANSLATED_PAGES = ("shell", "replay", "record")  # The author's tools are in English.
PREVIEW_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")  # Chat apps do not draw SVG.

DOCUMENT = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<base href="{base}">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="theme-color" content="#fffcf5" media="(prefers-color-scheme: light)">
<meta name="theme-color" content="#2a2134" media="(prefers-color-scheme: dark)">
<title>{title}</title>
<meta name="description" content="{summary}">
<meta name="twitter:card" content="summary">
{preview}
<link rel="icon" href="{icon}">
<script type="importmap">{import_map}</script>
<script type="application/json" id="page">{data}</script>
<script type="application/json" id="site">{site}</script>
{files}
</head>
<body>
<div id="app"></div>
<noscript><p class="ph-notice">The games here need JavaScript. Turn it on, and reload.</p></noscript>
</body>
</html>
"""


def base(request: HTTPConnection) -> str:
    """The path under which browsers reach the application, with a final slash."""
    return (hall_of(request).settings.prefix or quote(request.scope.get("root_path", "").rstrip("/"))) + "/"


def manifest() -> Any:
    try:
        return json.loads((STATIC / "manifest.json").read_bytes())
    except FileNotFoundError:
        raise HTTPException(503, "The pages are not built. Run `npm run build`.") from None


def render(
    request: Request,
    page: str,
    title: str,
    data: object,
    *,
    summary: str = "",
    picture: str | None = None,
    status: int = 200,
    wasm: bool = False,
) -> Response:
    """The page built from web/PAGE/main.tsx. It finds `data` as JSON in the element with the id "page".

    A chat app shows its link with `title`, `summary` and `picture`. The tab's title adds the site's name.
    With `wasm`, the page may run WebAssembly, as MicroPython needs.
    """
    context, built = context_of(request), manifest()
    settings, branding = context.hall.settings, context.branding
    entries = [built["pages"][name] for name in (*context.extra_scripts, page)]
    styles = [*built["styles"], *(name for entry in entries for name in entry["styles"])]
    chunks = dict.fromkeys(name for entry in entries for name in entry["chunks"])
    game = request.path_params.get("game", "").lower()
    language = page_language(request, game) if page in TRANSLATED_PAGES else PageLanguage()
    site = {"name": settings.site_name, "tagline": settings.tagline, "logo": branding.logo}
    files = [
        *([f'<script defer src="{language.script}"></script>'] if language.script else []),
        *(f'<link rel="stylesheet" href="static/{name}">' for name in styles),
        *(f'<link rel="stylesheet" href="{address}">' for address in branding.styles),
        *(f'<link rel="modulepreload" href="static/{name}">' for name in chunks),
        *(f'<script type="module" src="static/{entry["script"]}"></script>' for entry in entries),
    ]
    import_map = _inert({"imports": {name: f"./static/{file}" for name, file in built["imports"].items()}})
    summary = summary or settings.tagline or TAGLINE
    preview = {"type": "website", "site_name": settings.site_name, "title": title, "description": summary}
    if (picture := picture or branding.logo) and picture.endswith(PREVIEW_SUFFIXES):
        preview["image"] = own_origin(request) + base(request) + picture
    whole_title = t(
        "{title}" if title == settings.site_name else "{title} · {site}",
        title=t(title),
        site=settings.site_name,
    )
    document = DOCUMENT.format(
        language=language.tag,
        base=escape(base(request)),
        title=escape(whole_title),
        summary=escape(summary),
        preview="\n".join(
            f'<meta property="og:{key}" content="{escape(text)}">' for key, text in preview.items()
        ),
        icon=branding.logo or f"static/{built['icon']}",
        import_map=import_map,
        data=_inert(data),
        site=_inert({**site, "languages": language.offered, "title": Phrase.of(whole_title)}),
        files="\n".join(files),
    )
    headers = {
        "Content-Security-Policy": _policy(settings, import_map, wasm),
        "Cache-Control": "no-cache",
        "Referrer-Policy": "no-referrer",  # A room's address is its invitation.
        "X-Content-Type-Options": "nosniff",
        "Vary": "Accept-Language, Cookie",
    }
    return HTMLResponse(document, status, headers)


def _inert(value: Any) -> str:
    """JSON that cannot end the script element that it is in."""
    return json.dumps(to_json(value), separators=(",", ":")).replace("<", "\\u003c")


def _policy(settings: Settings, import_map: str, wasm: bool) -> str:
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    hosts = ["'self'", *(settings.view_origin or ())]
    directives = {
        "default-src": hosts,
        "script-src": [*hosts, f"'sha256-{digest}'", *["'wasm-unsafe-eval'"] * (wasm or settings.wasm)],
        "img-src": [*hosts, "data:", "blob:"],
        "connect-src": [*hosts, "data:", "blob:"],  # A model's textures are fetched out of its own bytes.
        "object-src": ["'none'"],
        "base-uri": ["'self'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'self'", *(settings.frame_origin or ())],
    }
    if settings.wasm:  # Decoders and physics engines run theirs in a worker that they make from text.
        directives["worker-src"] = [*hosts, "blob:"]
    return "; ".join(f"{name} {' '.join(sources)}" for name, sources in directives.items())
