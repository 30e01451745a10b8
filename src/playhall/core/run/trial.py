"""Finding legal moves with no help from the game, by trying each candidate on a copy of the state."""

from random import Random

from playhall.core.declare.declarations import Command, PlayerId
from playhall.core.declare.derived import candidates
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import RoomState
from playhall.core.run.draft import Draft


class _FixedChance(Random):
    """The same draws for every trial, so that one state gives one list. Seeding costs more than a trial."""

    used = True

    def random(self) -> float:
        self.used = True
        return Random.random(self)

    def getrandbits(self, k: int, /) -> int:
        self.used = True
        return Random.getrandbits(self, k)


_chance = _FixedChance()


def accepted_moves(rules: Rules, state: RoomState, player: PlayerId, now: float) -> tuple[Command, ...]:
    """For a seated player during play."""
    accepted = []
    for kind, commands in candidates(rules).items():
        handle = rules.commands[kind.__name__].handle
        for command in commands:
            if _chance.used:
                _chance.seed(0)
                _chance.used = False
            draft = Draft(state.copy(), now, _chance, player)
            try:
                draft.perform(rules, handle(draft.context, command), True, False)
            except Exception:
                continue  # A fault refuses a command too, and is reported when someone sends it.
            accepted.append(command)
    return tuple(accepted)
