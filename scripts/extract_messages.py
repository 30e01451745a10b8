"""Brings the catalogues of Playhall and of the bundled games up to date with their marked text."""

from pathlib import Path

from playhall.cli.extract import extract as extract_games
from playhall.languages import extraction
from playhall.languages.folders import OURS

ROOT = Path(__file__).parents[1]
GAMES = ["robots", "scavenger", "tictactoe"]
LANGUAGES = ["de", "es"]
# What players read. The rest speaks to authors and hosts, in English.
FOLDERS = [
    *(f"src/playhall/{name}" for name in ("core", "hall", "protocol", "replays", "server", "social", "ui")),
    *(f"web/{name}" for name in ("client", "react", "render", "replay", "shell", "social", "ui")),
]
FOR_HOSTS = ("admin.py", "inspector.py")


def our_template():
    files = (path for folder in FOLDERS for path in extraction.source_files(ROOT / folder))
    return extraction.extract((path for path in files if path.name not in FOR_HOSTS), ROOT)[0]


if __name__ == "__main__":
    extraction.update_folder(OURS, our_template(), "Playhall", LANGUAGES)
    extract_games(GAMES, LANGUAGES)
