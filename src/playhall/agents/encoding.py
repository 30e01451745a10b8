"""A game as a learner meets it: views as arrays, and moves as numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playhall.agents.features import Layout, Places
from playhall.agents.opening import Table, Unplayable, is_authors, player_ids
from playhall.agents.playout import Playout
from playhall.agents.repertoire import TRIED_PER_COMMAND_MAX, lists_moves, playing_kinds, tried_moves
from playhall.core.declare.codec import encode
from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import Command, PlayerId
from playhall.core.declare.finite import every_command
from playhall.core.declare.game import Game

Observe: TypeAlias = Callable[[PlayerView], ArrayLike]

_EXAMPLES = 2000  # Positions.
_EXAMPLES_PER_GAME_MAX = 250
_WIDTH_MAX = 200_000


def examples(game: Game, players: int, settings: Mapping[str, Any]) -> Iterator[Playout]:
    """Positions of random games, the same ones every time."""

    def endless() -> Iterator[Playout]:
        random = Random(0)
        playout = Playout(game, random)
        while True:
            table = Table(game, random)
            table.start(player_ids(players), settings)
            playout.go_to((table.machine.state, table.now, None))
            for _ in range(_EXAMPLES_PER_GAME_MAX):
                yield playout
                if not playout.play_at_random(random):
                    break

    return islice(endless(), _EXAMPLES)


class Observer:
    """The viewer's seat, then the game's own slices and the scores as that player sees them."""

    def __init__(self, game: Game, players: int, settings: Mapping[str, Any]) -> None:
        self._players = players
        self._seatings: dict[tuple[tuple[PlayerId, ...], PlayerId], tuple[int, Places]] = {}
        layouts = {
            piece: Layout()
            for piece in (*game.rules.slices.values(), *game.rules.derived.values())
            if piece.visibility != "server"
            and piece not in game.settings_slices
            and (is_authors(piece.kind) or piece.kind.__module__ == "playhall.social.scores")
        }
        for playout in examples(game, players, settings):
            for player in (seats := playout.members.seats):
                view, places = playout.view(player), self._seating(seats, player)[1]
                for piece, layout in layouts.items():
                    layout.learn(view[piece], places)
        self._parts, self._width = [], players
        for piece, layout in layouts.items():
            self._parts.append((piece, layout, self._width))
            self._width += layout.settle()
        if self._width > _WIDTH_MAX:
            raise Unplayable(f"A view of {game.title} would take {self._width:,} numbers. Supply `observe`.")

    def _seating(self, seats: tuple[PlayerId, ...], viewer: PlayerId) -> tuple[int, Places]:
        if (seating := self._seatings.get((seats, viewer))) is None:
            if len(self._seatings) > 4 * self._players:
                self._seatings.clear()  # As a bot it meets ever new players.
            own = seats.index(viewer) if viewer in seats else 0
            places = {player: (seat - own) % len(seats) for seat, player in enumerate(seats)}
            seating = self._seatings[seats, viewer] = own % self._players, places
        return seating

    def __call__(self, view: PlayerView) -> NDArray[np.float32]:
        array = np.zeros(self._width, np.float32)
        out: Any = array.data  # Setting an item of a memoryview is several times quicker.
        seat, places = self._seating(view.seats, view.player)
        out[seat] = 1
        for piece, layout, at in self._parts:
            layout.write(view[piece], places, out, at)
        return array


class Numbering:
    """A number for each move.

    Where a type has too many values to number, those met in random games get one. Spare numbers follow,
    which stand for any other legal moves, in the order in which the game lists them.
    """

    def __init__(
        self, game: Game, players: int, settings: Mapping[str, Any], given: Sequence[Command] | None
    ) -> None:
        spare = 0
        if given is not None:
            moves = list(given)
        elif not lists_moves(game):
            moves = list(tried_moves(game))
        else:
            values = {kind: every_command(kind, TRIED_PER_COMMAND_MAX) for kind in playing_kinds(game)}
            moves = [move for each in values.values() for move in each or ()]
            if None in values.values():
                turns = [turn[1] for each in examples(game, players, settings) if (turn := each.turn())]
                met = {repr(move): move for turn in turns for move in turn if values[type(move)] is None}
                moves += [met[name] for name in sorted(met)]
                spare = max(map(len, turns), default=0)
        self.moves = tuple(moves)
        self.count = len(moves) + spare
        self._numbers = {(type(move), encode(move)): number for number, move in enumerate(moves)}
        self._hashed: dict[Command, int] = {}
        with suppress(TypeError):  # A command that holds a list has no hash.
            self._hashed = {move: number for number, move in enumerate(moves)}

    def number(self, legal: Sequence[Command]) -> dict[int, Command]:
        try:
            return {self._hashed[move]: move for move in legal}
        except (KeyError, TypeError):
            pass
        numbered, spare = {}, len(self.moves)
        for move in legal:
            number = self._numbers.get((type(move), encode(move)))
            if number is not None:
                numbered[number] = move
            elif spare < self.count:
                numbered[spare] = move
                spare += 1
        if legal and not numbered:
            raise Unplayable(f"None of the legal moves, such as {legal[0]!r}, is among `actions`.")
        return numbered
