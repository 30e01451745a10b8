"""Bring the catalogues of Playhall and the bundled games up to date, and list what is left to translate."""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog

from playhall import Game
from playhall.languages import catalogues, extraction
from playhall.languages.folders import OURS
from playhall.loading import load_game
from playhall.social import Chat, Polls, Scores

ROOT = Path(__file__).parents[1]
GAMES = ("robots", "scavenger", "tictactoe")
LANGUAGES = ("de", "es")
# What players read. The rest speaks to authors and hosts, in English.
PYTHON_FOLDERS = ("core", "hall", "protocol", "replays", "results", "server", "social")
NOT_FOR_PLAYERS = ("admin.py", "inspector.py", "dev", "inspector", "players")


def templates() -> Iterator[tuple[str, Path, Catalog]]:
    folders = [ROOT / "web", *(ROOT / "src/playhall" / name for name in PYTHON_FOLDERS)]
    files = (path for folder in folders for path in extraction.source_files(folder))
    shown = (path for path in files if not set(path.relative_to(ROOT).parts) & set(NOT_FOR_PLAYERS))
    ours, _ = extraction.extract(shown, ROOT)
    social = Game("social", seats=1, title="Playhall")
    Polls(Chat(social), Scores(social))
    extraction.add_declared(ours, social, Catalog())
    ours.delete(social.title)
    yield "Playhall", OURS, ours
    for game in map(load_game, GAMES):
        folder = Path(game.locales or "")
        template, _ = extraction.extract(extraction.source_files(folder.parent), folder.parent)
        extraction.add_declared(template, game, ours)
        yield game.title, folder, template


def untranslated(path: Path) -> list[str]:
    catalogue = catalogues.read_catalogue(path, path.stem)
    missing = [message for message in catalogue if message.id and not catalogues.is_translated(message)]
    places = [f"{path.relative_to(ROOT)}:{message.lineno}: {message.id}" for message in missing]
    return [*places, *catalogues.mistakes(path, catalogue)]


if __name__ == "__main__":
    left = []
    for project, folder, template in templates():
        for path in extraction.update_folder(folder, template, project, LANGUAGES, keep_obsolete=False):
            left += untranslated(path)
    sys.exit("\n".join(["Left to translate:", *left]) if left else 0)
