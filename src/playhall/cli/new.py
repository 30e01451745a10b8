import re
import shlex
import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._shared import fail

_CHECKS = {"test_game.py": "tests, for pytest", "checks.py": "secrets and moves, for playhall check"}
_IN_PYTHON = {"game.py": "the rules, and what players see", "test_view.py": "a test of that view", **_CHECKS}
_WITH_JAVASCRIPT = {
    "game.py": "the rules",
    "view.js": "what players see",
    "view.css": "its styles",
    **_CHECKS,
}


def new(
    name: Annotated[str, typer.Argument(help="The folder to make. The game is named after it.")],
    javascript: Annotated[
        bool,
        typer.Option("--javascript", help="Write the view in JavaScript, with React, instead of Python."),
    ] = False,
) -> None:
    """Write a small playable game to start from."""
    folder = Path(name.strip()).expanduser()
    plain = unicodedata.normalize("NFKD", folder.resolve().name).encode("ascii", "ignore").decode()
    game_name = re.sub(r"[^a-z0-9_]+", "-", plain.lower().replace("'", "")).strip("-_")[:64]
    if not (name.strip() and game_name):
        fail(
            f"The name {name!r} needs a letter from a to z or a digit, since it goes into the game's address."
        )
    template = files("playhall.devtools") / "template"
    written = _WITH_JAVASCRIPT if javascript else _IN_PYTHON
    try:
        if taken := [file for file in written if (folder / file).exists()]:
            fail(f"{folder} already has {', '.join(taken)}. Nothing was written; choose another name.")
        folder.mkdir(parents=True, exist_ok=True)
        for file in written:
            text = (template / file).read_text(encoding="utf-8")
            if javascript and file == "game.py":
                text = _with_view_in_javascript(text)
            (folder / file).write_text(text.replace("new-game", game_name), encoding="utf-8")
    except OSError as error:
        fail(f"Cannot write to {folder}: {error.strerror}.")
    print(f"Made the game {game_name} in {folder}:")
    for file, purpose in written.items():
        print(f"  {file:14}{purpose}")
    print(f"\nPlay it, and edit it as you play:\n  playhall dev {shlex.quote(str(folder))}")


def _with_view_in_javascript(source: str) -> str:
    rules, _ = source.split("\n\n# The view")
    return rules.replace(", ui\n", "\n").replace("rematch=True)", 'rematch=True, view="view.js")')
