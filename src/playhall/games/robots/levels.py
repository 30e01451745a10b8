"""Practice follows the player: a perfect solution makes the next puzzle harder, and giving up easier."""

from playhall import Actions, Reader
from playhall.games.robots.dealer import LEVEL_MAX
from playhall.games.robots.state import (
    LevelChanged,
    Standing,
    current,
    deck,
    notebooks,
    review,
    settings,
    skill,
)


def follow_player(room: Reader, solved: Standing | None) -> Actions:
    """Call it before the round ends, with None for giving up."""
    last, length, level = room[review].last, len(room[deck].optimal), room[skill].level
    # A second try says little, since the answer has been shown.
    if not room[settings].follows_player or (last and last.puzzle == room[current].puzzle):
        return
    if solved is None:
        wanted = max(1, level - 1)
    elif solved.moves == length and not room[notebooks, solved.player].hint_robots:
        # The level whose shortest puzzles are one move longer than this one.
        wanted = min(max(level + 1, length), LEVEL_MAX)
    else:
        return
    if wanted != level:
        yield LevelChanged(wanted)
