"""Adding up the arena's games."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist
from typing import Any

from playhall.arena.referee import Forfeit, Outcome

_Z = NormalDist().inv_cdf(0.975)


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the share of wins, which holds for few games and for a clean sweep too."""
    if not games:
        return 0.0, 1.0
    middle = wins + _Z**2 / 2
    margin = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    return max(0.0, (middle - margin) / (games + _Z**2)), min(1.0, (middle + margin) / (games + _Z**2))


class Standings:
    def __init__(self, names: Iterable[str]) -> None:
        self.wins = dict.fromkeys(names, 0)
        self.played, self.drawn = self.wins.copy(), self.wins.copy()
        self.games = self.draws = 0
        self.unfinished: list[int] = []  # Their seeds. They are among the draws.
        self.forfeits: dict[int, Forfeit] = {}
        self.faults: dict[int, str] = {}

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        is_draw = not outcome.winners and outcome.forfeit is None
        self.draws += is_draw
        for name in set(outcome.players):
            self.played[name] += 1
            self.wins[name] += name in outcome.winners
            self.drawn[name] += is_draw
        if outcome.forfeit is not None:
            self.forfeits[outcome.seed] = outcome.forfeit
        if outcome.fault is not None:
            self.faults[outcome.seed] = outcome.fault
        if not outcome.finished:
            self.unfinished.append(outcome.seed)

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "played": self.played,
            "intervals": {
                name: [round(end, 4) for end in interval(wins, self.played[name])]
                for name, wins in self.wins.items()
            },
            "unfinished": sorted(self.unfinished),
            "forfeits": [{"seed": seed, **each._asdict()} for seed, each in sorted(self.forfeits.items())],
            "faults": [{"seed": seed, "message": each} for seed, each in sorted(self.faults.items())],
        }
