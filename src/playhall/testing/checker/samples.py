"""Holding a game's sampler against the views that it guesses from."""

from random import Random

from playhall.agents.opening import is_authors
from playhall.agents.sampling import sample_state
from playhall.core.declare.codec import to_json
from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.slices import RoomState
from playhall.core.replicate.views import Views, view_of
from playhall.core.run.entries import write_state
from playhall.core.run.machine import Machine
from playhall.testing.room import GameFault, difference


def verify_samples(machine: Machine, now: float, seed: int) -> None:
    """Raise `GameFault` unless each seated player would see in a sample just what they see in the room."""
    game, table = machine.game, machine.members
    sampler = game.rules.sampler
    if sampler is None or table.phase != "playing":
        return
    views = Views(game.rules, now)

    # A sampler is not asked for what Playhall hides, such as the profile that a derived slice may show.
    unasked = {
        name: machine.state[name]
        for name, piece in game.rules.slices.items()
        if piece.visibility != "common" and not is_authors(piece.kind)
    }

    def seen_in(state: RoomState, player: PlayerId) -> object:
        seen = view_of(game.rules, state, player)
        for name, piece in game.rules.derived.items():
            if piece.given != "view" and is_authors(piece.kind):  # The others follow from the rest.
                seen[name] = views.derived(state | unasked, name, player)
        if game.rules.moves is None or game.rules.moves.list_moves is None:
            seen["view.moves"] = list(map(repr, views.moves(state, player)))
        return to_json(seen)

    for player in table.seats:
        try:
            sample = sample_state(game, BotView(views.lazy(machine.state, player), player, Random(seed)))
            write_state(game, sample)
            guessed = seen_in(sample, player)
        except Exception as error:
            message = f"`{sampler.__name__}` failed for {player}: {type(error).__name__}: {error}"
            raise GameFault(message, "sample") from error
        if guessed != (real := seen_in(machine.state, player)):
            raise GameFault(
                f"`{sampler.__name__}` made a state in which {player} would see something else than they do, "
                f"at {difference(guessed, real)}.",
                "sample",
            )
