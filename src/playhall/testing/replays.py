"""Replay files as regression tests."""

import os

from playhall.core.declare.context import Reader
from playhall.core.declare.game import Game
from playhall.replays.file import BadReplay, check_replay, read_replay


def assert_replays(game: Game, path: str | os.PathLike[str]) -> Reader:
    """Fail unless the game makes the recorded states of a file from `playhall export`. Returns the last."""
    __tracebackhide__ = True
    try:
        return Reader(check_replay(read_replay(path), game).state)
    except BadReplay as error:
        raise AssertionError(str(error)) from error.__cause__
