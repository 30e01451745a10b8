import json
from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._shared import GameArgument, fail, game_or_fail
from playhall.protocol.schema import game_schema
from playhall.protocol.typescript import typescript


def schema(
    game: GameArgument,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write the JSON Schema here.")] = None,
    types_file: Annotated[Path | None, typer.Option("--typescript", help="Write the types here.")] = None,
) -> None:
    """Write a game's JSON Schema and TypeScript types. With no file named, print the schema."""
    described = game_schema(game_or_fail(game))
    as_json = json.dumps(described, indent=2) + "\n"
    if json_file is None and types_file is None:
        print(as_json, end="")
    for path, text in ((json_file, as_json), (types_file, typescript(described))):
        if path is not None:
            try:
                path.write_text(text, encoding="utf-8")
            except OSError as error:
                fail(f"Cannot write {path}: {error.strerror}.")
            print(f"Wrote {path}")
