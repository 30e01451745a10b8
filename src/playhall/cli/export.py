import asyncio
import sys
from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._output import Force, Output, file_or_stdout
from playhall.cli._reading import reading_storage
from playhall.cli._settings import with_settings
from playhall.cli._shared import DEV_DATA, GameArgument, fail, game_or_fail
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.run.entries import ReplayError
from playhall.protocol.messages import room_name
from playhall.replays.file import ReplayWriter
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, StorageError


@with_settings("data", "database")
def export(
    settings: Settings,
    game: GameArgument,
    room: Annotated[str, typer.Argument(help="The room's name.")],
    output: Output = None,
    force: Force = False,
) -> None:
    """Write a room as a replay file, secrets included. The server may be running."""
    loaded = game_or_fail(game)
    elsewhere = settings.data != DEV_DATA and DEV_DATA.is_dir()
    hint = f" For a room of playhall dev, add --data {DEV_DATA}" * elsewhere
    try:
        key = RoomKey(loaded.name, room_name(room.strip()))
        entries = asyncio.run(_export(settings, loaded, key, output, force))
    except Refused as refusal:
        fail(refusal.message)
    except StorageError as error:
        fail(f"{error}{hint}")
    except ReplayError as error:
        fail(str(error))
    if not entries:
        place = settings.data if settings.database is None else "that database"
        fail(f"There is no room named {key.name} of {key.game} in {place}.{hint}")
    if output is not None:
        print(f"Wrote {entries} entries of {key.game}/{key.name} to {output}")


async def _export(settings: Settings, game: Game, key: RoomKey, output: Path | None, force: bool) -> int:
    async with reading_storage(settings) as storage:
        record = await storage.find_room(key)
        if record is None or not (length := await storage.log_length(record.id)):
            return 0
        writer, written = ReplayWriter(game, _warn), 0
        with file_or_stdout(output, force) as file:
            file.write(writer.header(key.name, length))
            async for entry in storage.stream_log(record.id):
                file.write(writer.entry(entry))
                if (written := written + 1) == length:  # A live room's log goes on.
                    return length
            raise StorageError(f"Only {written} of the room's {length} entries could be read.")


def _warn(error: ReplayError) -> None:
    print(
        f"playhall: The rest is written without its changes, as it does not replay. {error}", file=sys.stderr
    )
