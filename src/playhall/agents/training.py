"""The way into the environment, whose libraries only those who train need."""

from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from playhall.agents.opening import Unplayable, require_seats
from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import Command, Refused
from playhall.core.declare.game import Game

if TYPE_CHECKING:
    from playhall.agents.environment import Environment


def pettingzoo_env(
    game: Game,
    *,
    players: int | None = None,
    settings: Mapping[str, Any] | None = None,
    observe: Callable[[PlayerView], Any] | None = None,
    reward: Callable[[PlayerView, PlayerView], float] | None = None,
    actions: Sequence[Command] | None = None,
    moves_max: int = 1000,
) -> "Environment":
    """The game as a PettingZoo AEC environment.

    `observe` makes an array from a player's view. `reward` is given a player's view before and after each
    move. `actions` are the moves in the order of their numbers. A game is truncated after `moves_max` moves.
    """
    if not isinstance(game, Game):
        raise TypeError(f"pettingzoo_env takes a Game, not {game!r:.80}. Import it from the game's module.")
    if find_spec("pettingzoo") is None:
        raise ModuleNotFoundError("Training needs an extra. In the clone: pip install '.[agents]'")
    from playhall.agents.environment import Environment

    fewest, most = game.seats
    players = min(max(fewest, 2), most) if players is None else players
    require_seats(game, players)
    try:
        game.complete_settings(settings or {})
    except Refused as refusal:
        raise Unplayable(refusal.message) from None
    return Environment(game, players, settings or {}, observe, reward, actions, moves_max)
