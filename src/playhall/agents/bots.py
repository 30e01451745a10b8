"""The built-in bots, and offering them in a game's lobby."""

from collections.abc import Callable
from functools import partial
from math import isfinite

from playhall.agents.opening import Unplayable, is_authors
from playhall.agents.repertoire import choices, lists_moves
from playhall.agents.sampling import require_sampler
from playhall.agents.search import Search
from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import Command, DeclarationError
from playhall.core.declare.derived import candidates
from playhall.core.declare.game import Game

BUILT_IN = ("random", "search")
PAUSE_SECONDS = 0.6
_SPARE_SECONDS = 10.0


def add_bots(game: Game, *levels: str, think_seconds: float = 1.0) -> None:
    """Offer the `random` and `search` bots, or those named. Any other name is a search bot of that name.

    Call it below the game's commands and its sampler.
    """
    if not (isfinite(think_seconds) and think_seconds > 0):
        raise DeclarationError(f"`think_seconds` is a number above 0, not {think_seconds!r}.")
    if not (lists_moves(game) or any(map(is_authors, candidates(game.rules)))):
        raise DeclarationError(
            f"Bots pick among legal moves, and those of {game.title} are not known. Call add_bots below "
            "the commands, and bound their fields or list the moves with @game.moves."
        )
    has_moves = partial(choices, game)
    for level in levels or BUILT_IN:
        if level.lower() == "random":
            game.bot(level, when=has_moves, pause_seconds=PAUSE_SECONDS)(random_bot(game))
            continue
        try:
            require_sampler(game)
        except Unplayable as error:
            raise DeclarationError(f'{error} Put it above this line, or offer only "random".') from None
        pause, limit = max(0.0, PAUSE_SECONDS - think_seconds), 2 * think_seconds + _SPARE_SECONDS
        game.bot(level, when=has_moves, pause_seconds=pause, seconds=limit)(
            Search(game, think_seconds).choose
        )


def random_bot(game: Game) -> Callable[[BotView], Command | None]:
    def choose(view: BotView) -> Command | None:
        moves = choices(game, view)
        return view.random.choice(moves) if moves else None

    return choose
