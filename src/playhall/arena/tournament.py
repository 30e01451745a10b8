"""Many games at once: who meets whom in which seats, and whose answer has come."""

import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice
from math import comb
from multiprocessing.connection import wait
from typing import Any

from playhall.arena.entrants import Entrant
from playhall.arena.referee import Outcome, Referee
from playhall.arena.thinker import Question, Reply, Thinker
from playhall.core.declare.game import Game

_Game = Generator[Question, Reply, Outcome]


def lineup(game: Game, entrants: Sequence[Entrant], seed: int) -> list[Entrant]:
    """It follows from the seed alone. Each group plays once in each rotation, and then the next does."""
    fewest, most = game.seats
    size = min(len(entrants), most)
    seats = max(size, fewest)
    number, shift = divmod(seed, seats)
    group = next(islice(combinations(entrants, size), number % comb(len(entrants), size), None))
    # With too few bots for the seats, they take turns at having more than the others.
    seated = list(islice(cycle(group), number % size, number % size + seats)) if size < seats else list(group)
    return seated[shift:] + seated[:shift]


class _Lane:
    """Plays one game after another. Only one of its bots thinks at a time, so it needs one core."""

    def __init__(self, game: Game, entrants: Sequence[Entrant], games: Iterator[_Game]) -> None:
        assert game.source is not None
        self.thinkers = {entrant.name: Thinker(game.source, entrant) for entrant in entrants}
        self.asked: Thinker | None = None
        self._games = games
        self._game: _Game | None = None

    def advance(self) -> Iterator[Outcome]:
        """Go on until a bot is thinking, or no game is left."""
        reply = None
        if self.asked is not None and (reply := self.asked.poll()) is None:
            return
        self.asked = None
        while game := self._game or next(self._games, None):
            try:
                question = next(game) if reply is None else game.send(reply)
            except StopIteration as end:
                self._game = reply = None
                yield end.value
            else:
                self._game, self.asked = game, self.thinkers[question.entrant.name]
                self.asked.ask(question)
                return


def play_games(
    game: Game,
    entrants: Sequence[Entrant],
    seeds: range,
    settings: Mapping[str, Any],
    moves_max: int,
    workers: int,
) -> Generator[Outcome, None, None]:
    """The outcomes as they come, for a game that `load_game` found. Close it to stop the bots' processes."""
    games = (Referee(game, lineup(game, entrants, seed), seed).play(settings, moves_max) for seed in seeds)
    lanes = [_Lane(game, entrants, games) for _ in range(min(workers, len(seeds)))]
    try:
        while True:
            for lane in lanes:
                yield from lane.advance()
            if not (busy := [lane.asked for lane in lanes if lane.asked is not None]):
                return
            wait(
                [each.pipe for each in busy], max(0.0, min(each.deadline for each in busy) - time.monotonic())
            )
    finally:
        for lane in lanes:
            for thinker in lane.thinkers.values():
                thinker.stop()
