"""A test game as a new module each time, so that a test may declare more on it."""

import runpy
from pathlib import Path
from types import SimpleNamespace

HERE = Path(__file__).parent


def fresh(name):
    return SimpleNamespace(**runpy.run_path(str(HERE / f"{name}.py")))
