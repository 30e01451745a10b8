"""Finding a game's `Checks`, in the `checks.py` beside it."""

import importlib
import runpy
import sys
from pathlib import Path

from playhall.core.declare.declarations import DeclarationError
from playhall.core.declare.game import Game
from playhall.testing.checks import Checks


def checks_for(game: Game) -> Checks:
    """Those of a game from `load_game`, or empty ones where there is no such file."""
    assert game.source is not None
    place = Path(game.source)
    if not place.is_absolute():
        place = Path(importlib.import_module(game.source).__file__ or ".")
    file = (place if place.is_dir() else place.parent) / "checks.py"
    if not file.is_file():
        return Checks(game)
    folder = [str(file.parent)]
    packages = (
        name
        for name, module in list(sys.modules.items())
        if getattr(module, "__dict__", {}).get("__path__") == folder
    )
    package = next(packages, None)
    names = vars(importlib.import_module(f"{package}.checks")) if package else runpy.run_path(str(file))
    found = [value for value in names.values() if isinstance(value, Checks) and value.game is game]
    if len(found) != 1:
        raise DeclarationError(f"{file} must import the game {game.name} and make one Checks(game) for it.")
    return found[0]
