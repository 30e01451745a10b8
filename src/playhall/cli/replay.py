import secrets
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._settings import with_settings
from playhall.cli._shared import fail, game_or_fail
from playhall.core.declare.game import Game
from playhall.loading import installed_games
from playhall.replays.file import BadReplay, Replay, check_replay, read_replay
from playhall.settings import Settings


@with_settings("host", "port", port=0)
def replay(
    settings: Settings,
    file: Annotated[Path, typer.Argument(help="A file that `playhall export` wrote.")],
    game: Annotated[
        str | None, typer.Option(help="The game's file or folder, unless it is installed.")
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Step through it in the inspector.")] = False,
) -> None:
    """Check that a replay file is whole and that the game still plays it the same way, or open it."""
    try:
        recording = read_replay(file)
    except BadReplay as error:
        fail(str(error))
    name = recording.header.game
    # A file names its game, but may not choose which code is imported.
    if game is None and name not in installed_games():
        fail(f"{file} is a replay of {name}, which is not installed. Say where it is with --game.")
    loaded = game_or_fail(game or installed_games()[name])
    try:
        check_replay(recording, loaded)
    except BadReplay as error:
        if not show or loaded.name != name:
            fail(str(error))
        print(f"playhall: {error}", file=sys.stderr)
    else:
        actions = sum(len(line.entry.actions) for line in recording.lines)
        print(f"{name}/{recording.header.room} replays: {len(recording.lines)} entries, {actions} actions.")
    if show:
        _open(recording, loaded, settings)


def _open(recording: Replay, game: Game, settings: Settings) -> None:
    # A check alone should not wait for the server's imports.
    from playhall.devtools.viewing import show_replay
    from playhall.server.process.listening import CannotListen
    from playhall.server.process.running import run_loop

    try:
        run_loop(show_replay(recording, game, replace(settings, inspector_token=secrets.token_hex(16))))
    except CannotListen as error:
        fail(str(error))
