"""`playhall results`: the host's commands for what outlives rooms. None needs the game's code."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer

from playhall.calls import call
from playhall.cli._admin import WHERE, AsJson, GameName, ask_admin, print_rows, stored_form
from playhall.cli._output import Force, Output, file_or_stdout
from playhall.cli._reading import reading_storage
from playhall.cli._settings import with_settings
from playhall.cli._shared import fail
from playhall.core.declare.declarations import Refused
from playhall.core.members.names import printable
from playhall.core.results.result import Result
from playhall.core.results.today import day_of
from playhall.hall.admin import Admin
from playhall.results.boards import find_board, read_page
from playhall.results.hooks import waiting_deliveries
from playhall.results.spreadsheet import csv_pieces
from playhall.settings import Settings
from playhall.storage.interface import StorageError
from playhall.storage.results import ResultStore

T = TypeVar("T")

BoardName = Annotated[str, typer.Argument(callback=stored_form, help="The leaderboard's name.")]
Player = Annotated[str, typer.Argument(callback=stored_form, help="An id, as `board` and `export` show it.")]
Day = Annotated[str | None, typer.Option(help="For a daily or weekly board, a UTC date. Default: today.")]
Queue = Annotated[str, typer.Option(help="For ratings, a queue's preset. Default: the default queue.")]

results = typer.Typer(no_args_is_help=True, help="Export results; tend leaderboards, records and hooks.")


@results.command()
@with_settings("data", "database")
def export(
    settings: Settings,
    game: Annotated[str | None, typer.Argument(callback=stored_form, help="Only this game's.")] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Write every result as CSV, with a line for each player. The server may be running."""

    async def write(store: ResultStore) -> None:
        with file_or_stdout(output, force) as file:
            async for piece in csv_pieces(store, game):
                file.write(piece)

    _read(settings, write)


@results.command()
@with_settings("data", "database")
def board(
    settings: Settings,
    game: GameName,
    name: BoardName,
    day: Day = None,
    queue: Queue = "",
    top: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many entries to show.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Show the top of a leaderboard, with the players' ids."""

    async def entries(store: ResultStore) -> list[object]:
        found = await find_board(store, game, name, queue, day or day_of(time.time()))
        return [
            {"rank": each.rank, "player": player, "name": each.name, "value": each.value, "games": each.games}
            for player, each in (await read_page(store, found, None, None, top)).entries.items()
        ]

    print_rows(_read(settings, entries), as_json, "Nobody is ranked there.")


@results.command()
@with_settings(*WHERE)
def strike(
    settings: Settings, game: GameName, name: BoardName, player: Player, day: Day = None, queue: Queue = ""
) -> None:
    """Take a player's entry off a leaderboard. Their next result makes a new one."""
    ask_admin(settings, call(Admin.strike_entry, game, name, queue, day or day_of(time.time()), player))
    print(f"Struck {player} from {game}/{name}")


@results.command()
@with_settings(*WHERE)
def erase(settings: Settings, player: Player) -> None:
    """Erase a player's history, profiles, ratings and entries, in every game, for good."""
    ask_admin(settings, call(Admin.erase_record, player))
    print(f"Erased the record of {player}")


@results.command()
@with_settings("data", "database")
def hooks(settings: Settings, as_json: AsJson = False) -> None:
    """List the results and turns that a hook has yet to take."""

    async def waiting(store: ResultStore) -> list[object]:
        return [
            {
                "id": each.event.id,
                "event": "result" if isinstance(each.event, Result) else "your turn",
                "game": each.event.game,
                "room": each.event.room,
                "since_unix": each.event.at_unix,
                "attempts": each.attempts,
                "error": each.error or "",
            }
            async for _, each in waiting_deliveries(store)
        ]

    print_rows(_read(settings, waiting), as_json, "Nothing is waiting for a hook.")


def _read(settings: Settings, read: Callable[[ResultStore], Awaitable[T]]) -> T:
    async def run() -> T:
        async with reading_storage(settings) as storage:
            return await read(storage.results)

    try:
        return asyncio.run(run())
    except Refused as refusal:
        fail(printable(refusal.message))
    except StorageError as error:
        fail(str(error))
