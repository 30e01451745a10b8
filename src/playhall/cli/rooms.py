"""`playhall rooms`: the host's commands. They go through the server if one is running."""

import asyncio
import contextlib
import json
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from playhall.calls import Call, call
from playhall.cli._settings import check_cluster_flags, with_settings
from playhall.cli._shared import fail
from playhall.cli._verify import verify
from playhall.core.declare.codec import to_json
from playhall.core.declare.declarations import Refused
from playhall.core.members.names import printable
from playhall.hall.admin import NEED_THE_GAME, Admin
from playhall.hall.hall import Hall
from playhall.server.http.addresses import UNKNOWN, group
from playhall.server.http.admin import ask_live_server
from playhall.settings import Settings
from playhall.storage.interface import StorageError
from playhall.storage.sqlite.folder import DATABASE_NAME, FolderInUse
from playhall.storage.sqlite.storage import SqliteStorage

_WHERE = ("data", "database", "bus")

R = TypeVar("R")


def _stored_form(typed: str | None) -> str | None:
    return typed and typed.strip().lower()


GameName = Annotated[str, typer.Argument(callback=_stored_form, help="The game's name.")]
RoomName = Annotated[str, typer.Argument(callback=_stored_form, help="The room's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]

rooms = typer.Typer(no_args_is_help=True, help="List, verify and delete rooms; kick and ban players.")


rooms.command()(verify)


@rooms.command("list")
@with_settings(*_WHERE)
def list_rooms(
    settings: Settings,
    game: Annotated[str | None, typer.Argument(callback=_stored_form, help="Only this game's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the rooms: the busiest first, then the latest."""
    _print(
        _ask(settings, call(Admin.rooms, game)),
        as_json,
        f"No rooms of a game named {game!r}." if game else "No rooms.",
    )


@rooms.command()
@with_settings(*_WHERE)
def show(settings: Settings, game: GameName, room: RoomName, as_json: AsJson = False) -> None:
    """List a room's members, with their ids and addresses."""
    _print(_ask(settings, call(Admin.members, game, room)), as_json, "Nobody is in it.")


@rooms.command()
@with_settings(*_WHERE)
def delete(settings: Settings, game: GameName, room: RoomName) -> None:
    """Delete a room and its log for good, and turn out whoever is in it."""
    _ask(settings, call(Admin.delete, game, room))
    print(f"Deleted {game}/{room}")


@rooms.command()
@with_settings(*_WHERE)
def kick(
    settings: Settings,
    game: GameName,
    room: RoomName,
    player: Annotated[str, typer.Argument(help="An id or a name.")],
    minutes: Annotated[int, typer.Option(min=0, max=10**7, help="How long they must stay out.")] = 10,
) -> None:
    """Remove a player from one room."""
    kicked = _ask(settings, call(Admin.kick, game, room, player.strip(), minutes * 60))
    print(f"Kicked {kicked} from {game}/{room}")


@rooms.command()
@with_settings(*_WHERE)
def ban(
    settings: Settings,
    who: Annotated[str, typer.Argument(help="A player's id or name, or an IP address.")],
    days: Annotated[float | None, typer.Option(max=36_500, help="How long. Default: for good.")] = None,
    address: Annotated[bool, typer.Option("--address", help="Ban the player's addresses too.")] = False,
) -> None:
    """Bar a player or an address from the whole server."""
    if days is not None and not days > 0:
        fail("--days takes a number above 0.")
    if (network := group(who.strip())) != UNKNOWN:
        banned = _ask(settings, call(Admin.ban_address, network, days))
    else:
        banned = _ask(settings, call(Admin.ban_player, who.strip(), days, address))
    print(f"Banned {' and '.join(banned)}")


@rooms.command()
@with_settings(*_WHERE)
def unban(settings: Settings, who: Annotated[str, typer.Argument(help="An id or an IP address.")]) -> None:
    """Lift a ban."""
    network = group(who.strip())
    subject = who.strip().lower() if network == UNKNOWN else network
    _ask(settings, call(Admin.unban, subject))
    print(f"Lifted the ban on {subject}")


@rooms.command()
@with_settings(*_WHERE)
def bans(settings: Settings, as_json: AsJson = False) -> None:
    """List the bans in force."""
    _print(_ask(settings, call(Admin.bans)), as_json, "No bans.")


def _ask(settings: Settings, wish: Call[R]) -> R:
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
        return await wish.on(Admin(hall))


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


def _print(found: Sequence[object], as_json: bool, when_empty: str) -> None:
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
        print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def _cell(name: str, value: Any) -> str:
    if name.endswith("_unix"):
        return "for good" if value is None else f"{datetime.fromtimestamp(value):%Y-%m-%d %H:%M}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return printable(" ".join(value) if isinstance(value, list) else str(value))
