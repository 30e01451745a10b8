import sys
from pathlib import Path
from typing import Annotated

import typer

from playhall.cli._shared import fail, game_or_fail
from playhall.core.declare.game import Game
from playhall.devtools.dev.sources import folder_of
from playhall.languages import catalogues, extraction
from playhall.languages.folders import OURS, PSEUDO, TEMPLATE, language_tag


def extract(
    games: Annotated[
        list[str] | None, typer.Argument(help="An installed game's name, or a file, folder or module.")
    ] = None,
    language: Annotated[
        list[str] | None, typer.Option(help="Start a catalogue for this language, such as es or pt-BR.")
    ] = None,
    site: Annotated[
        Path | None,
        typer.Option(help="Write a host's catalogues here, with Playhall's own text and that of the games."),
    ] = None,
    tagline: Annotated[
        str,
        typer.Option(
            envvar="PLAYHALL_TAGLINE", help="With --site, the site's tagline, to be translated too."
        ),
    ] = "",
) -> None:
    """Collect a game's marked text, and bring its catalogues of translations up to date."""
    tags = [_tag(typed) for typed in language or ()]
    loaded = [game_or_fail(source) for source in games or ()]
    try:
        if site is not None:
            folders = [OURS, *(Path(game.locales) for game in loaded if game.locales)]
            template = extraction.merged_templates(folder / TEMPLATE for folder in folders)
            if tagline.strip():
                template.add(" ".join(tagline.split()))
            _report(extraction.update_folder(site, template, "this site", tags), site)
        elif not loaded:
            fail("Name a game, or give --site and a folder for a host's own translations.")
        else:
            for source, game in zip(games or (), loaded, strict=True):
                _extract_game(source, game, tags)
    except catalogues.BadCatalogue as error:
        fail(str(error))
    except OSError as error:
        fail(f"Cannot write {error.filename}: {error.strerror}.")


def _tag(typed: str) -> str:
    tag = language_tag(typed)
    if tag is None or tag == PSEUDO:
        fail(f"--language takes a tag such as es or pt-BR, not {typed!r}.")
    return tag


def _extract_game(source: str, game: Game, tags: list[str]) -> None:
    if game.locales is None:
        fail(f'{game.title} has no folder for translations. Write Game(..., locales="locales").')
    folder = Path(game.locales)
    sources = folder_of(source) or folder.parent
    template, warnings = extraction.extract(extraction.source_files(sources), sources)
    extraction.add_declared(template, game, extraction.merged_templates([OURS / TEMPLATE]))
    for warning in warnings:
        print(warning, file=sys.stderr)
    _report(extraction.update_folder(folder, template, game.title, tags), folder)


def _report(paths: list[Path], folder: Path) -> None:
    print(f"Wrote {folder / TEMPLATE}")
    for path in paths:
        tag = language_tag(path.stem) or ""
        catalogue = catalogues.read_catalogue(path, tag)
        usable, mistakes = catalogues.translations(path, tag)
        print(f"Wrote {path}: {len(usable)} of {len(catalogue)} translated")
        for mistake in mistakes:
            print(mistake, file=sys.stderr)
