import asyncio
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._settings import with_settings
from playhall.cli._shared import DEV_DATA, GameArgument, fail, game_or_fail
from playhall.core.declare.declarations import Refused
from playhall.core.run.entries import ReplayError
from playhall.protocol.messages import room_name
from playhall.replays.file import write_replay
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, Storage, StorageError
from playhall.storage.sqlite.storage import SqliteStorage


@with_settings("data", "database")
def export(
    settings: Settings,
    game: GameArgument,
    room: Annotated[str, typer.Argument(help="The room's name.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
) -> None:
    """Write a room as a replay file, secrets included. The server may be running."""
    loaded = game_or_fail(game)
    elsewhere = settings.data != DEV_DATA and DEV_DATA.is_dir()
    hint = f" For a room of playhall dev, add --data {DEV_DATA}" * elsewhere
    try:
        key = RoomKey(loaded.name, room_name(room.strip()))
        log = asyncio.run(_read(settings, key))
        if not log:
            place = settings.data if settings.database is None else "that database"
            fail(f"There is no room named {key.name} of {key.game} in {place}.{hint}")
        lines = list(write_replay(loaded, key.name, log, _warn))
    except Refused as refusal:
        fail(refusal.message)
    except StorageError as error:
        fail(f"{error}{hint}")
    except ReplayError as error:
        fail(str(error))
    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(lines)
        return
    output = output.expanduser()
    if output.is_file() and not force:
        fail(f"{output} exists. Name another file, or add --force.")
    try:
        with open(output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:  # Secrets.
            file.writelines(lines)
    except OSError as error:
        fail(f"Cannot write {output}: {error.strerror}.")
    print(f"Wrote {len(log)} entries of {key.game}/{key.name} to {output}")


async def _read(settings: Settings, key: RoomKey) -> list[bytes]:
    storage: Storage
    if settings.database is None:
        storage = SqliteStorage(settings.data, read_only=True)
    else:
        from playhall.storage.postgres.storage import PostgresStorage

        storage = await PostgresStorage.connect(settings.database, read_only=True)
    try:
        record = await storage.find_room(key)
        return [] if record is None else await storage.read_log(record.id)
    finally:
        await storage.close()


def _warn(error: ReplayError) -> None:
    print(
        f"playhall: The rest is written without its changes, as it does not replay. {error}", file=sys.stderr
    )
