from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._shared import fail, game_or_fail
from playhall.loading import installed_games
from playhall.replays.file import BadReplay, check_replay, read_replay


def replay(
    file: Annotated[Path, typer.Argument(help="A file that `playhall export` wrote.")],
    game: Annotated[
        str | None, typer.Option(help="The game's file or folder, unless it is installed.")
    ] = None,
) -> None:
    """Check that a replay file is whole and that the game still plays it the same way."""
    try:
        recording = read_replay(file)
        name = recording.header.game
        # A file names its game, but may not choose which code is imported.
        if game is None and name not in installed_games():
            fail(f"{file} is a replay of {name}, which is not installed. Say where it is with --game.")
        loaded = game_or_fail(game or installed_games()[name])
        machine = check_replay(recording, loaded)
    except BadReplay as error:
        fail(str(error))
    actions = sum(len(line.entry.actions) for line in recording.lines)
    print(f"{name}/{recording.header.room} replays: {machine.seq} entries, {actions} actions.")
