"""Finding legal moves with no help from the game, by trying each candidate on a copy of the state."""

from collections.abc import Iterable
from random import Random

from playhall.core.declare.declarations import Command, PlayerId
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import RoomState
from playhall.core.run.draft import Draft


class NotedChance(Random):
    """Notes that it was drawn from, which tells a step that always ends alike from one that does not."""

    used = True

    def random(self) -> float:
        self.used = True
        return Random.random(self)

    def getrandbits(self, k: int, /) -> int:
        self.used = True
        return Random.getrandbits(self, k)


_chance = NotedChance()


def state_after(
    rules: Rules, state: RoomState, player: PlayerId, command: Command, now: float, random: Random
) -> RoomState:
    """A seated player's move during play, with no entry, updates or agenda. Raises as its handler does."""
    after = state.copy()
    draft = Draft(after, now, random, player)
    draft.perform(rules, rules.commands[type(command).__name__].handle(draft.context, command), True, False)
    return after


def accepted_moves(
    rules: Rules, state: RoomState, player: PlayerId, now: float, among: Iterable[Command]
) -> tuple[Command, ...]:
    """For a seated player during play."""
    accepted = []
    for command in among:
        # The same draws for every trial, so that one state gives one list. Seeding costs more than a trial.
        if _chance.used:
            _chance.seed(0)
            _chance.used = False
        try:
            state_after(rules, state, player, command, now, _chance)
        except Exception:
            continue  # A fault refuses a command too, and is reported when someone sends it.
        accepted.append(command)
    return tuple(accepted)
