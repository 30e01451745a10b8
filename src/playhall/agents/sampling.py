"""Making a whole state from one player's view, with the game's guess at what the view hides."""

from collections.abc import Mapping
from typing import Any

from playhall.agents.opening import Unplayable, is_authors
from playhall.core.declare.context import BotView
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.game import Game
from playhall.core.declare.slices import AnySlice, RoomState
from playhall.core.run.reduction import owner_for


def hidden_slices(game: Game) -> list[AnySlice[Any]]:
    """What chat and the like hide has no bearing on play. Someone who plays alone sees every private copy."""
    hiding = ("server",) if game.seats[1] == 1 else ("server", "private")
    pieces = game.rules.slices.values()
    return [piece for piece in pieces if piece.visibility in hiding and is_authors(piece.kind)]


def require_sampler(game: Game) -> None:
    if (hidden := hidden_slices(game)) and game.rules.sampler is None:
        names = ", ".join(f"`{piece.name}`" for piece in hidden)
        raise Unplayable(
            f"The search bot declines {game.title}: the game has hidden state ({names}), and a bot sees "
            "only its own seat's view. Give the game a @game.sampler that guesses the rest from a view."
        )


def sample_state(game: Game, view: BotView) -> RoomState:
    """A state that could lie behind the view."""
    rules = game.rules
    state = {
        name: view[piece] if piece.visibility == "common" else piece.initial()
        for name, piece in rules.slices.items()
    }
    if rules.sampler is not None:
        state |= _read_sample(game, rules.sampler(view))
    for name, piece in rules.slices.items():
        owner = owner_for(state, piece, view.player) if piece.visibility == "private" else None
        if owner is not None and owner not in state[name] and view[piece] != piece.kind():
            state[name] = state[name].set(owner, view[piece])
    return state


def _read_sample(game: Game, sample: object) -> RoomState:
    if not isinstance(sample, Mapping):
        raise TypeError(f"A sampler returns a dict from each hidden slice to its value, not {sample!r:.80}.")
    state = {}
    for piece, value in sample.items():
        if not (isinstance(piece, AnySlice) and piece.visibility in ("server", "private")):
            raise TypeError(f"The keys of a sample are server and private slices, unlike {piece!r:.80}.")
        kind = piece.kind
        if piece.visibility == "server":
            if type(value) is not kind:
                raise TypeError(f"The sample of `{piece.name}` must be a {kind.__name__}, not {value!r:.80}.")
            state[piece.name] = value
        elif isinstance(value, Mapping) and all(type(copy) is kind for copy in value.values()):
            blank = kind()  # A room keeps no blank copies.
            state[piece.name] = Map({owner: copy for owner, copy in value.items() if copy != blank})
        else:
            raise TypeError(f"The sample of `{piece.name}` must be a dict of {kind.__name__} by owner.")
    for piece in hidden_slices(game):
        if piece.name not in state:
            raise TypeError(f"The sample leaves out the hidden slice `{piece.name}`.")
    return state
