"""JSON answers, and the status and body of each refusal."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import Refused
from playhall.protocol.messages import phrase_of
from playhall.server.http.paths import route_path

_STATUS = {
    **dict.fromkeys(("unknown_game", "unknown_room", "unknown_replay", "unknown_leaderboard"), 404),
    **dict.fromkeys(("bad_token", "expired_token", "guests_off"), 401),
    **dict.fromkeys(("storage_unavailable", "restarting", "server_full", "busy"), 503),
    "banned": 403,
    "no_hello": 408,
    "still_playing": 409,
    "too_large": 413,
    "too_many_rooms": 429,
    "too_many_guesses": 429,
    "unknown_code": 404,
    "game_error": 500,
}


def json_response(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(
        encode(value), status, {"Cache-Control": "no-store", **(headers or {})}, "application/json"
    )


async def answer_refusal(request: HTTPConnection, refusal: Refused) -> Response:
    body: dict[str, object] = {"code": refusal.code, "message": refusal.message}
    if phrase := phrase_of(refusal):
        body["phrase"] = phrase
    return json_response(body, _STATUS.get(refusal.code, 400))


async def answer_http_error(request: HTTPConnection, error: HTTPException) -> Response:
    status, headers = HTTPStatus(error.status_code), dict(error.headers or {})
    text = f"{status.value}: {status.phrase}" if error.detail == status.phrase else error.detail
    if "Allow" in headers:
        headers["Allow"] = ",".join(sorted(headers["Allow"].split(", ")))
    if status < 500 and route_path(request.scope).startswith("/v1/"):
        return json_response({"code": status.name.lower(), "message": text}, status, headers)
    return PlainTextResponse(text, status, headers)


ERROR_HANDLERS: dict[Any, Any] = {Refused: answer_refusal, HTTPException: answer_http_error}
