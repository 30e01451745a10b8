"""The way by which `playhall rooms` reaches a live server's admin.

It is a listener of its own on loopback, so no proxy in front of the public port can lead to it. A file
in the data folder gives its port and a secret, both new at each start.
"""

import asyncio
import contextlib
import hmac
import http.client
import json
import logging
import os
import secrets
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TypeVar

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from playhall.calls import Call, Dispatcher
from playhall.core.declare.declarations import Refused
from playhall.hall.admin import Admin
from playhall.server.http.answers import ERROR_HANDLERS
from playhall.server.process.listening import listening
from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

ADMIN_FILE = "admin.json"
_HOST = "127.0.0.1"
_ANSWER_SECONDS = 60

R = TypeVar("R")


@contextlib.asynccontextmanager
async def serving_admin(admin: Admin, folder: Path) -> AsyncIterator[None]:
    secret, dispatcher = secrets.token_urlsafe(32), Dispatcher(admin)

    async def operate(request: Request) -> Response:
        presented = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(presented, f"Bearer {secret}".encode()):
            raise Refused("bad_token", f"That is not the secret in this server's {ADMIN_FILE}.")
        try:
            answer = await dispatcher.answer(request.path_params["name"], await request.body())
        except StorageError as error:
            raise Refused("storage_unavailable", str(error)) from None
        return Response(answer, media_type="application/json")

    app = Starlette(routes=[Route("/{name}", operate, methods=["POST"])], exception_handlers=ERROR_HANDLERS)
    path = folder / ADMIN_FILE
    async with listening(app, _HOST, 0) as port:
        try:
            path.unlink(missing_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                json.dump({"port": port, "secret": secret}, file)
        except OSError as error:
            # A full disk must not keep the server from starting, since it recovers by itself.
            log.error("Cannot write %s: %s. `playhall rooms` needs a restart.", path, error.strerror)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                path.unlink()


async def ask_live_server(folder: Path, wish: Call[R]) -> R:
    """Run a call to `Admin` in the server that uses the folder. Raises `Refused`."""
    try:
        status, answer = await asyncio.to_thread(_post, folder, wish.name, wish.encoded_arguments())
        if status == 200:
            return wish.read_result(answer)
        refusal = json.loads(answer)
        raise Refused(refusal["code"], refusal["message"])
    except (OSError, ValueError, LookupError, TypeError, http.client.HTTPException) as error:
        raise Refused("unreachable", f"The server that uses {folder} did not answer: {error}") from None


def _post(folder: Path, path: str, body: bytes) -> tuple[int, bytes]:
    admin = json.loads((folder / ADMIN_FILE).read_bytes())
    with contextlib.closing(http.client.HTTPConnection(_HOST, admin["port"], _ANSWER_SECONDS)) as connection:
        connection.request("POST", f"/{path}", body, {"Authorization": f"Bearer {admin['secret']}"})
        response = connection.getresponse()
        return response.status, response.read()
