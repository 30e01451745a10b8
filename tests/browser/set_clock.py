"""Rickety Robots on a server whose wall clock is ahead by the seconds in a file."""

import os
import time
from pathlib import Path

from playhall.games.robots import game as game

_real_time = time.time
_ahead = Path(os.environ["CLOCK_AHEAD_FILE"])
time.time = lambda: _real_time() + float(_ahead.read_text())
