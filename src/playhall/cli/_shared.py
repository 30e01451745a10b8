"""What the subcommands have in common."""

import sys
import traceback
from typing import Annotated, NoReturn

import typer

from playhall.core.declarations import DeclarationError
from playhall.core.game import Game
from playhall.loading import GameNotFound, load_game

GameArgument = Annotated[str, typer.Argument(help="An installed game's name, or a file, folder or module.")]


def fail(message: str) -> NoReturn:
    """End with one line that names the cause."""
    print(f"playhall: {message}", file=sys.stderr)
    raise typer.Exit(1)


def game_or_fail(source: str) -> Game:
    try:
        return load_game(source)
    except GameNotFound as error:
        fail(str(error))
    except DeclarationError as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = next(frame for frame in reversed(frames) if frame.name == "<module>")
        fail(f"{place.filename}, line {place.lineno}: {error}")
    except Exception:
        traceback.print_exc()
        fail(f"The game {source} could not be imported.")
