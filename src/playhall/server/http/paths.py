"""The path by which a request is routed, and the one under which its pages lie."""

import re
from urllib.parse import parse_qsl, unquote

from starlette.types import ASGIApp, Receive, Scope, Send

_EXACT = (
    "/v1/",
    "/ws/",
    "/static/",
    "/views/",
    "/site/",
)  # Programs ask for these; people follow links to the rest.
_ESCAPED_SLASH = re.compile("%(?=2f)", re.IGNORECASE)
_PUNCTUATION = "/.,;:!?)]}>*\"' \u00a0\u200b…。"


def route_path(scope: Scope) -> str:
    """The path below where the application is mounted."""
    path: str = scope["path"]
    root = scope.get("root_path", "")
    return path[len(root) :] if f"{path}/".startswith(f"{root}/") else path


def tidy_link(path: str) -> str:
    """Without what a sentence or another app has added: punctuation, slashes, or a parameter with no `?`."""
    return re.sub("//+", "/", path.partition("&")[0].rstrip(_PUNCTUATION)) or "/"


def link_parameters(query: str) -> dict[str, str]:
    """As its writer meant them, before a sentence ended the link or another app put its own behind it."""
    query = re.sub(r"&amp;|/?\?(?=[\w-]+=)", "&", query)
    return dict(parse_qsl(query.rstrip("/.,;:!?)"), keep_blank_values=True))


class TidyPaths:
    """Middleware that brings a path to the form that routes know."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "path" in scope:
            raw = (scope.get("raw_path") or b"").decode("latin-1")
            if _ESCAPED_SLASH.search(raw):  # It is part of a name, which its route then refuses.
                scope = {**scope, "path": unquote(_ESCAPED_SLASH.sub("%25", raw))}
            path = route_path(scope)
            if not path.startswith(_EXACT) and (tidy := tidy_link(path)) != path:
                scope = {**scope, "path": scope.get("root_path", "") + tidy}
        await self._app(scope, receive, send)
