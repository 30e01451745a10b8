"""What the host's commands share: reaching the admin of a server, running or not, and printing tables."""

import asyncio
import contextlib
import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from playhall.calls import Call
from playhall.cli._settings import check_cluster_flags
from playhall.cli._shared import fail, print_anyhow
from playhall.core.declare.codec import to_json
from playhall.core.declare.declarations import Refused
from playhall.core.members.names import printable
from playhall.hall.admin import NEED_THE_GAME, Admin
from playhall.hall.hall import Hall
from playhall.server.http.admin import ask_live_server
from playhall.settings import Settings
from playhall.storage.interface import StorageError
from playhall.storage.sqlite.folder import DATABASE_NAME, FolderInUse
from playhall.storage.sqlite.storage import SqliteStorage

WHERE = ("data", "database", "bus")

R = TypeVar("R")


def stored_form(typed: str | None) -> str | None:
    return typed and typed.strip().lower()


GameName = Annotated[str, typer.Argument(callback=stored_form, help="The game's name.")]
RoomName = Annotated[str, typer.Argument(callback=stored_form, help="The room's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]


def ask_admin(settings: Settings, wish: Call[R]) -> R:
    check_cluster_flags(settings)
    try:
        if settings.database is not None:
            return asyncio.run(_operate_cluster(settings, wish))
        _check_folder(settings.data)
        return asyncio.run(_operate(settings, wish))
    except Refused as refusal:
        fail(printable(refusal.message))
    except StorageError as error:
        fail(str(error))


def _check_folder(folder: Path) -> None:
    """Opening storage would make a data folder of a mistyped path."""
    try:
        (folder / DATABASE_NAME).stat()
    except OSError as error:
        fail(f"Cannot read {DATABASE_NAME} in {folder}: {error.strerror}. Name the data folder with --data.")


async def _operate(settings: Settings, wish: Call[R]) -> R:
    try:
        storage = SqliteStorage(settings.data)
    except FolderInUse:
        return await ask_live_server(settings.data, wish)
    async with contextlib.AsyncExitStack() as opened:
        opened.push_async_callback(storage.close)
        if wish.method in NEED_THE_GAME:
            raise Refused("stopped", f"That needs a running server, and none is using {settings.data}.")
        hall = Hall([], storage, settings)
        opened.push_async_callback(hall.stop)
        result = await wish.on(Admin(hall))
        if wish.method is Admin.delete:
            await storage.sweep()  # No server is there to finish it.
        return result


async def _operate_cluster(settings: Settings, wish: Call[R]) -> R:
    from playhall.cluster.admin import operate
    from playhall.cluster.joining import joined
    from playhall.storage.postgres.storage import PostgresStorage

    assert settings.database is not None
    # Joining would make tables in a mistyped database, or upgrade one that earlier nodes still need.
    storage = await PostgresStorage.connect(settings.database, read_only=True)
    await storage.close()
    if storage.outdated:
        raise StorageError("No server of this version of Playhall has used this database.")
    async with joined([], settings, {}) as node:
        return await operate(node, wish)


def print_rows(found: Sequence[object], as_json: bool, when_empty: str) -> None:
    rows = to_json(found)
    if as_json:
        print(json.dumps(rows, indent=2))
    elif not rows:
        print(when_empty)
    else:
        table = [[name.removesuffix("_unix").upper() for name in rows[0]]]
        table += [[_cell(name, value) for name, value in row.items()] for row in rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        text = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in table)
        print_anyhow(text)


def _cell(name: str, value: Any) -> str:
    if name.endswith("_unix"):
        return "for good" if value is None else f"{datetime.fromtimestamp(value):%Y-%m-%d %H:%M}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return printable(" ".join(map(str, value)) if isinstance(value, list) else str(value))
