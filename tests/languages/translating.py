"""An author's folder with the game Snap, and a translator's work on it."""

import shutil
from pathlib import Path

from playhall.languages.catalogues import forms_of, read_catalogue, write_catalogue
from tests.support.command import playhall


def extract(*arguments, status=0):
    done = playhall("extract", *arguments)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def copy_snap(folder):
    shutil.copy(Path(__file__).with_name("snap.py"), folder / "game.py")
    return folder


def translate(path, translations):
    catalogue = read_catalogue(path, path.stem.replace("_", "-"))
    messages = {forms_of(message.id)[0]: message for message in catalogue}
    for english, translation in translations.items():
        messages[english].string = translation
    write_catalogue(path, catalogue)
