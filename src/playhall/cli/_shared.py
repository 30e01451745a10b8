"""What the subcommands have in common."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from playhall.core.declare.declarations import DeclarationError
from playhall.core.declare.game import Game
from playhall.loading import GameNotFound, load_game

DEV_DATA = Path(".playhall")
GameArgument = Annotated[str, typer.Argument(help="An installed game's name, or a file, folder or module.")]
Sources = Annotated[
    list[str] | None,
    typer.Argument(
        envvar="PLAYHALL_GAMES", help="Names, files, folders or modules. Default: all installed games."
    ),
]


def fail(message: str) -> NoReturn:
    """End with one line that names the cause."""
    print(f"playhall: {message}", file=sys.stderr)
    raise typer.Exit(1)


def print_anyhow(text: str) -> None:
    """What the terminal's encoding lacks, such as the letters of a player's name, is escaped."""
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def game_or_fail(source: str) -> Game:
    with reporting_mistakes(f"The game {source} could not be imported."):
        return load_game(source)


@contextmanager
def reporting_mistakes(summary: str) -> Iterator[None]:
    """End with the place and the cause, if an author's code fails while it is imported."""
    try:
        yield
    except GameNotFound as error:
        fail(str(error))
    except DeclarationError as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{frame.filename}, line {frame.lineno}: " for frame in frames if frame.name == "<module>"]
        fail(f"{''.join(places[-1:])}{error}")
    except Exception:
        traceback.print_exc()
        fail(summary)
