"""`playhall rooms verify`: which stored rooms the installed code could not load."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, NamedTuple

import typer

from playhall.cli._progress import room_progress
from playhall.cli._reading import reading_storage
from playhall.cli._settings import with_settings
from playhall.cli._shared import Sources, fail, game_or_fail, print_anyhow
from playhall.core.declare.game import Game
from playhall.core.members.names import printable
from playhall.core.run.entries import ReplayError
from playhall.hall.rooms.journal import is_archive
from playhall.hall.rooms.opening import rebuild
from playhall.loading import installed_games
from playhall.replays.changes import replaying_machine
from playhall.results.players import unreadable_profiles
from playhall.settings import Settings
from playhall.storage.interface import DatabaseDamaged, RoomKey, Storage, StorageError


class Failure(NamedTuple):
    game: str
    room: str
    reason: str
    closed: bool  # An earlier log of a room that has rolled over, which only replays read.


class Report(NamedTuple):
    checked: int
    failures: list[Failure]
    unchecked: Counter[str]  # Rooms by game, of games whose code was not given.
    unreadable_profiles: dict[str, tuple[int, str]]  # By game: how many, and the first one's reason.


@with_settings("data", "database", "bus")
def verify(
    settings: Settings,
    games: Sources = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of lines.")] = False,
) -> None:
    """Tell which rooms and profiles this code could not load. It changes nothing; a server may run."""
    loaded = {game.name: game for game in map(game_or_fail, games or installed_games().values())}
    try:
        with room_progress("Loading rooms") as progress:
            report = asyncio.run(_verify(settings, loaded, progress))
    except StorageError as error:
        fail(str(error))
    broken = sum(not failure.closed for failure in report.failures)
    if as_json:
        print(
            json.dumps(
                report._asdict() | {"failures": [each._asdict() for each in report.failures]}, indent=2
            )
        )
    else:
        text = "\n".join(map(printable, _lines(report, broken, named=bool(games))))
        print_anyhow(text)
    if broken or report.unreadable_profiles or (report.unchecked and not games):
        raise typer.Exit(1)


async def _verify(
    settings: Settings, games: Mapping[str, Game], progress: Callable[[int, int], None]
) -> Report:
    async with reading_storage(settings) as storage:
        records = await storage.list_rooms()
        wanted, failures = [record for record in records if record.game in games], []
        for done, record in enumerate(wanted, 1):
            key = RoomKey(record.game, record.name)
            if reason := await _fault(storage, games[key.game], key):
                failures.append(Failure(*key, reason, is_archive(record)))
            progress(done, len(wanted))
        profiles = await unreadable_profiles(storage.results, games)
    unchecked = Counter(each.game for each in records if each.game not in games)
    return Report(len(wanted), failures, unchecked, profiles)


async def _fault(storage: Storage, game: Game, key: RoomKey) -> str | None:
    try:
        if stored := await storage.open_room(key):
            await rebuild(storage, stored, partial(replaying_machine, game))
    except (ReplayError, StorageError) as error:
        if await storage.find_room(key) is None:  # A live server has just deleted it.
            return None
        if not isinstance(error, ReplayError | DatabaseDamaged):
            raise
        return str(error)
    return None


def _lines(report: Report, broken: int, named: bool) -> list[str]:
    lines = [
        f"{game}/{room}{' (a closed log, which only replays need)' * closed}: {reason}"
        for game, room, reason, closed in report.failures
    ]
    why = "was not named" if named else "is not installed. Name its file or folder"
    lines += [
        f"Not checked: {_rooms(count)} of {game}, which {why}." for game, count in report.unchecked.items()
    ]
    verdict = f"{broken:,} cannot be loaded" if broken else "all load"
    lines.append(f"Checked {_rooms(report.checked)}: {verdict}." if report.checked else "Checked no rooms.")
    return lines + [
        f"{game}: {count:,} of the players' profiles cannot be read. {reason}"
        for game, (count, reason) in report.unreadable_profiles.items()
    ]


def _rooms(count: int) -> str:
    return f"{count:,} {'room' if count == 1 else 'rooms'}"
