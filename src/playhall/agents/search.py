"""Monte Carlo tree search from one seat's view.

One tree serves all samples of the hidden state and all draws, so a move is judged by the visits on which
it was legal (information set search). Where nothing is hidden or drawn, a node keeps its position.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from math import log, sqrt
from random import Random

from playhall.agents.playout import Playout, Position, Turn
from playhall.agents.repertoire import choices
from playhall.agents.sampling import hidden_slices, require_sampler, sample_state
from playhall.core.declare.codec import encode
from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import Command, PlayerId
from playhall.core.declare.game import Game
from playhall.core.run.trial import NotedChance

PLAYOUT_MOVES_MAX = 400  # A game that goes on for longer counts as a draw.
_EXPLORATION = 0.8
_BUSY_MACHINE_FACTOR = 2.0

_Edge = tuple[PlayerId, type, bytes]  # Encoded, since a command that holds a list has no hash.


class _Node:
    __slots__ = ("children", "known", "offers", "player", "score", "visits")

    def __init__(self, player: PlayerId) -> None:
        self.player = player  # Who made the move that leads here.
        self.score = 0.0
        self.visits = 0
        self.offers = 1
        self.children: dict[_Edge, _Node] = {}
        self.known: tuple[Position, Turn | None] | None = None


@dataclass(frozen=True)
class Search:
    """Thinks for `seconds` of processor time; or, given `playouts`, for that many, which is repeatable."""

    game: Game
    seconds: float
    playouts: int | None = None

    def choose(self, view: BotView) -> Command | None:
        require_sampler(self.game)
        moves = choices(self.game, view)
        if len(moves) < 2:
            return moves[0] if moves else None
        tree = _Tree(self.game, view, moves, self._stopwatch())
        count = 0
        while count != self.playouts and tree.has_time():
            tree.grow()
            count += 1
        return tree.best_move()

    def _stopwatch(self) -> Callable[[], bool]:
        if self.playouts is not None:
            return lambda: True
        soonest, spent = time.monotonic() + self.seconds, time.thread_time() + self.seconds
        latest = time.monotonic() + self.seconds * _BUSY_MACHINE_FACTOR

        def has_time() -> bool:
            now = time.monotonic()
            return now < soonest or (now < latest and time.thread_time() < spent)

        return has_time


def search_in(choose: Callable[[BotView], Command | None]) -> Search | None:
    """The search behind a bot's function, if it is the built-in one."""
    owner = getattr(choose, "__self__", None)
    return owner if isinstance(owner, Search) else None


class _Tree:
    def __init__(
        self, game: Game, view: BotView, moves: tuple[Command, ...], has_time: Callable[[], bool]
    ) -> None:
        self._game, self._view, self._moves = game, view, moves
        self.has_time = has_time
        self._random: Random = view.random
        self._chance = NotedChance(view.random.getrandbits(64))
        self._playout = Playout(game, self._chance, run_jobs=False)
        self._root = _Node(view.player)
        self._state = None if hidden_slices(game) else sample_state(game, view)

    def grow(self) -> None:
        playout, path = self._playout, list[_Node]()
        playout.go_to((self._state or sample_state(self._game, self._view), 0.0, None))
        try:
            self._descend(path)
            for _ in range(PLAYOUT_MOVES_MAX):
                if not (self.has_time() and playout.play_at_random(self._random)):
                    break
        except Exception:
            pass  # A room would refuse that move and go on. `playhall check` reports such faults.
        members = playout.members
        winners = members.winners if members.phase == "finished" else ()
        for node in path:
            node.visits += 1
            node.score += (node.player in winners) if winners else 0.5

    def _descend(self, path: list[_Node]) -> None:
        """Follow the tree to a move that it does not have yet, and play that."""
        playout, node = self._playout, self._root
        turn: Turn | None = self._view.player, self._moves
        self._chance.used = self._state is None
        while turn is not None:
            node, move = self._select(node, turn)
            path.append(node)
            if node.known is not None:
                position, turn = node.known
                playout.go_to(position)
                continue
            playout.play(turn[0], move)
            if not node.visits:
                return
            turn = playout.turn()
            if not self._chance.used:
                node.known = playout.position, turn

    def _select(self, node: _Node, turn: Turn) -> tuple[_Node, Command]:
        player, moves = turn
        untried, best, best_value = [], None, -1.0
        for move in moves:
            child = node.children.get(_edge(player, move))
            if child is None:
                untried.append(move)
                continue
            child.offers += 1
            value = child.score / child.visits + _EXPLORATION * sqrt(log(child.offers) / child.visits)
            if value > best_value:
                best, best_value = (child, move), value
        if untried or best is None:
            move = self._random.choice(untried)
            best = node.children.setdefault(_edge(player, move), _Node(player)), move
        return best

    def best_move(self) -> Command:
        def merit(move: Command) -> tuple[float, float]:
            child = self._root.children.get(_edge(self._view.player, move))
            return (0, 0) if child is None else (child.visits, child.score)

        return max(self._random.sample(self._moves, len(self._moves)), key=merit)


def _edge(player: PlayerId, move: Command) -> _Edge:
    return player, type(move), encode(move)
