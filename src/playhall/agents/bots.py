"""The built-in bots, and offering them in a game's lobby."""

from collections.abc import Callable
from functools import partial
from math import isfinite

from playhall.agents.opening import Unplayable
from playhall.agents.repertoire import choices, playing_kinds
from playhall.agents.sampling import require_sampler
from playhall.agents.search import Search
from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import Command, DeclarationError
from playhall.core.declare.derived import candidates
from playhall.core.declare.game import Game
from playhall.core.declare.rules import BotRule

BUILT_IN = ("random", "search")
PAUSE_SECONDS = 0.6
_SPARE_SECONDS = 10.0


def add_bots(game: Game, *levels: str, think_seconds: float = 1.0) -> None:
    """Offer the `random` and `search` bots, or those named. Any other name is a search bot of that name.

    Call it below the game's commands and its sampler.
    """
    if not (isfinite(think_seconds) and think_seconds > 0):
        raise DeclarationError(f"`think_seconds` is a number above 0, not {think_seconds!r}.")
    if game.rules.moves is None:
        if not (kinds := playing_kinds(game)):
            raise DeclarationError("Bots pick among legal moves. Call add_bots below the game's commands.")
        if large := [kind.__name__ for kind in kinds if kind not in candidates(game.rules)]:
            raise DeclarationError(
                f"Bots pick among legal moves, and {large[0]} has too many values to try. Bound its fields, "
                "or say above this line which moves there are, with game.moves."
            )
    has_moves = partial(choices, game)
    for level in levels or BUILT_IN:
        if level.lower() == "random":
            game.bot(level, when=has_moves, pause_seconds=PAUSE_SECONDS)(random_bot(game))
            continue
        if game.rules.tick is not None:
            raise DeclarationError('The search bot cannot look ahead through ticks. Offer only "random".')
        try:
            require_sampler(game)
        except Unplayable as error:
            raise DeclarationError(f'{error} Put it above this line, or offer only "random".') from None
        pause, limit = max(0.0, PAUSE_SECONDS - think_seconds), 2 * think_seconds + _SPARE_SECONDS
        game.bot(level, when=has_moves, pause_seconds=pause, seconds=limit)(
            Search(game, think_seconds).choose
        )


def is_built_in(bot: BotRule) -> bool:
    return isinstance(bot.when, partial) and bot.when.func is choices


def random_bot(game: Game) -> Callable[[BotView], Command | None]:
    def choose(view: BotView) -> Command | None:
        moves = choices(game, view)
        return view.random.choice(moves) if moves else None

    return choose
