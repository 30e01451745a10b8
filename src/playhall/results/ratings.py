"""Ratings, by openskill's Plackett-Luce model, shown on a scale that starts at 1500."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import Struct

from playhall.core.declare.declarations import PlayerId
from playhall.core.results.result import Participant
from playhall.results.rows import key

FIRST_RATING = 1500
_FIRST_MU = 25.0
_POINTS_PER_MU = 40


class Skill(Struct, frozen=True):
    mu: float = _FIRST_MU
    sigma: float = _FIRST_MU / 3
    games: int = 0

    @property
    def rating(self) -> int:
        return round(FIRST_RATING + (self.mu - _FIRST_MU) * _POINTS_PER_MU)


def skill_key(player: PlayerId, game: str, queue: str) -> str:
    return key("player", player, "rating", game, queue)


@cache
def model() -> Any:
    from openskill.models import PlackettLuce  # It takes a tenth of a second, and few games need it.

    return PlackettLuce()


def rate(people: Mapping[PlayerId, Participant], skills: Mapping[PlayerId, Skill]) -> dict[PlayerId, Skill]:
    """Everyone's new skill; nobody's, unless they were on two or more sides."""
    by_side: dict[PlayerId | int, list[PlayerId]] = {}
    for player, each in people.items():
        by_side.setdefault(player if each.team is None else each.team, []).append(player)
    sides = list(by_side.values())
    if len(sides) < 2:
        return {}
    before = [[model().rating(skills[player].mu, skills[player].sigma) for player in side] for side in sides]
    after = model().rate(before, ranks=[float(people[side[0]].place) for side in sides])
    return {
        player: Skill(new.mu, new.sigma, skills[player].games + 1)
        for side, rated in zip(sides, after, strict=True)
        for player, new in zip(side, rated, strict=True)
    }
