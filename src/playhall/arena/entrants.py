"""Who plays in the arena: the game's own bots, the built-in ones, and functions in files."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from playhall.agents.bots import BUILT_IN, PAUSE_SECONDS, is_built_in, random_bot
from playhall.agents.opening import Unplayable
from playhall.agents.repertoire import knows_moves, require_moves
from playhall.agents.sampling import require_sampler
from playhall.agents.search import Search, search_in
from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import Command
from playhall.core.declare.game import Game
from playhall.loading import import_path

_MOVE_SECONDS_MIN = 2.0
_THINKING_SLACK = 5  # Times the time to think, before a bot has stalled.
_SEARCH_SPARE_SECONDS = 30.0  # It keeps to its budget, so only rules that never end should stop it.


@dataclass(frozen=True)
class Budget:
    think_seconds: float
    playouts: int | None = None
    move_seconds: float | None = None


@dataclass(frozen=True)
class Entrant:
    name: str  # In the table, where no two are alike.
    kind: Literal["own", "random", "search", "file"]
    source: str  # A level of the game's, or file.py:function.
    move_seconds: float
    pause_seconds: float = PAUSE_SECONDS
    think_seconds: float = 0.0
    playouts: int | None = None

    def load(self, game: Game) -> Callable[[BotView], Command | None]:
        """This imports a file's code, so call it only in the bot's own process."""
        if self.kind == "own":
            return game.rules.bots[self.source].choose
        if self.kind == "random":
            return random_bot(game)
        if self.kind == "search":
            return Search(game, self.think_seconds, self.playouts).choose
        file, _, name = self.source.rpartition(":")
        module = import_path(Path(file).expanduser().resolve())
        if not callable(getattr(module, name, None)):
            raise Unplayable(f"{file} has no function named {name!r}.")
        choose: Callable[[BotView], Command | None] = getattr(module, name)
        return choose


def read_entrants(game: Game, names: Sequence[str], budget: Budget) -> list[Entrant]:
    entrants, counts = [], Counter[str]()
    for name in names:
        entrant = _entrant(game, name.strip(), budget)
        counts[entrant.name] += 1
        if counts[entrant.name] > 1:
            entrant = replace(entrant, name=f"{entrant.name}#{counts[entrant.name]}")
        entrants.append(replace(entrant, move_seconds=budget.move_seconds or entrant.move_seconds))
    return entrants


def _entrant(game: Game, name: str, budget: Budget) -> Entrant:
    levels = list(dict.fromkeys((*game.rules.bots, *BUILT_IN)))
    level = name if name in levels else next((each for each in levels if each.lower() == name.lower()), None)
    if level is None:
        return _from_file(game, name, budget, levels)
    rule = game.rules.bots.get(level)
    if rule is not None and not is_built_in(rule):
        return Entrant(level, "own", level, rule.seconds, rule.pause_seconds)
    require_moves(game)
    if level.lower() == "random":
        return Entrant(level, "random", level, _SEARCH_SPARE_SECONDS)
    require_sampler(game)
    declared = search_in(rule.choose) if rule is not None and level != "search" else None
    seconds = budget.think_seconds if declared is None else declared.seconds
    playouts = budget.playouts if declared is None else None
    limit = _THINKING_SLACK * seconds + _SEARCH_SPARE_SECONDS + (playouts or 0)
    return Entrant(level, "search", level, limit, think_seconds=seconds, playouts=playouts)


def _from_file(game: Game, name: str, budget: Budget, levels: list[str]) -> Entrant:
    file, _, function = name.rpartition(":")
    if not (file.endswith(".py") and function.isidentifier()):
        raise Unplayable(f"There is no bot named {name!r}. Use {', '.join(levels)} or file.py:function.")
    if not Path(file).expanduser().is_file():
        raise Unplayable(f"There is no file {file}.")
    if not (knows_moves(game) or game.rules.bots):
        require_moves(game)
    return Entrant(name, "file", name, max(_MOVE_SECONDS_MIN, _THINKING_SLACK * budget.think_seconds))
