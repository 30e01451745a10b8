"""One game in the arena: whom to ask for a move, and what becomes of the answer."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Any, NamedTuple

from playhall.agents.opening import RulesFault, Table, is_authors, player_ids
from playhall.agents.playout import Playout, after
from playhall.agents.repertoire import knows_moves
from playhall.arena.entrants import Entrant
from playhall.arena.thinker import Question, Reply, describe
from playhall.core.declare.context import MOVES, BotView
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import Leave
from playhall.core.replicate.views import LazyView
from playhall.core.run.work import Answer, bots_input


class Forfeit(NamedTuple):
    bot: str
    reason: str  # raised, stalled or cheated
    message: str


@dataclass
class Outcome:
    seed: int
    players: tuple[str, ...]  # The entrants' names, by seat.
    log: list[bytes]
    winners: tuple[str, ...] = ()
    finished: bool = False
    forfeit: Forfeit | None = None
    fault: str | None = None  # In the game's own rules.


class _Forfeited(Exception):
    def __init__(self, player: PlayerId, reason: str, message: str) -> None:
        self.player, self.reason, self.message = player, reason, message


class Referee:
    """The room's clock counts each bot's pause and not its thinking, so a slow machine changes no game."""

    def __init__(self, game: Game, lineup: Sequence[Entrant], seed: int) -> None:
        self._game, self._seed = game, seed
        self._seats = dict(zip(player_ids(len(lineup)), lineup, strict=True))
        self._table = Table(game, Random(seed))
        self._lister = Playout(game, self._table.machine.random)
        self._bots_chance = Random(f"bots {seed}")
        self._last: PlayerId | None = None
        self._due: dict[PlayerId, float] = {}  # When the pause ends, for each who has something to do.
        self._passed: dict[PlayerId, bytes] = {}  # The view on which one of the game's bots did nothing.

    def play(self, settings: Mapping[str, Any], moves_max: int) -> Generator[Question, Reply, Outcome]:
        table, seats = self._table, self._seats
        outcome = Outcome(self._seed, tuple(entrant.name for entrant in seats.values()), table.log)
        winners: Sequence[PlayerId] = ()
        try:
            table.start([name.rpartition(":")[2] for name in outcome.players], settings)
            for _ in range(moves_max):
                if table.machine.members.phase != "playing" or not (yield from self._step()):
                    break
            outcome.finished = table.machine.members.phase == "finished"
            winners = table.machine.members.winners if outcome.finished else ()
        except _Forfeited as forfeit:
            outcome.finished = True
            outcome.forfeit = Forfeit(seats[forfeit.player].name, forfeit.reason, forfeit.message)
            winners = [player for player in seats if seats[player] is not seats[forfeit.player]]
            with suppress(Refused, RulesFault):
                table.play(forfeit.player, Leave())  # So that its replay shows an end.
        except RulesFault as fault:
            outcome.fault = str(fault)
        outcome.winners = tuple(dict.fromkeys(seats[player].name for player in winners if player in seats))
        return outcome

    def _step(self) -> Generator[Question, Reply, bool]:
        """A move, a job or a timer. False if nothing more can happen."""
        table = self._table
        if table.wait(table.now):
            return True
        views = {
            player: self._view_if_asked(player) for player in after(table.machine.members.seats, self._last)
        }
        self._due = {
            player: self._due.get(player, table.now + self._seats[player].pause_seconds)
            for player, view in views.items()
            if view is not None
        }
        if table.wait(min(self._due.values(), default=inf)):
            return True
        if not self._due:
            for player in self._passed:
                raise _Forfeited(player, "stalled", "It returned None, and nothing else could happen.")
            return False
        player = self._last = min(self._due, key=self._due.__getitem__)
        table.now = max(table.now, self._due.pop(player))
        entrant, view = self._seats[player], views[player]
        assert view is not None
        reply = yield Question(entrant, player, view, self._bots_chance.getrandbits(64))
        if reply.fault is not None:
            raise _Forfeited(player, reply.fault, reply.message)
        if reply.answer is not None:
            self._apply(player, reply.answer)
        elif entrant.kind == "own" or not knows_moves(self._game):
            self._passed[player] = view
        else:
            raise _Forfeited(player, "stalled", "It returned None, and not one of view.moves.")
        return True

    def _view_if_asked(self, player: PlayerId) -> bytes | None:
        machine, entrant, rules = self._table.machine, self._seats[player], self._game.rules
        machine.views.now = self._table.now
        seen = machine.views.lazy(machine.state, player)
        if entrant.kind == "own" or not knows_moves(self._game):
            asked = self._is_due(player, seen)
        else:
            self._lister.go_to((machine.state, self._table.now, None))
            try:
                asked = bool(seen.setdefault(MOVES, self._lister.moves(player)))
            except Exception as error:
                raise RulesFault(f"The legal moves could not be listed: {describe(error)}") from error
        view = bots_input(rules, seen) if asked else None
        machine.views.report_faults(machine.report)
        if view is not None and self._passed.get(player) == view:
            return None
        self._passed.pop(player, None)
        return view

    def _is_due(self, player: PlayerId, seen: LazyView) -> bool:
        """Where the moves are not known, a function in a file is asked when the game's first bot would be."""
        bots = self._game.rules.bots
        rule = bots.get(self._seats[player].source) or next(iter(bots.values()))
        try:
            return bool(rule.when(BotView(seen, player, self._bots_chance)))
        except Exception as error:
            raise _Forfeited(player, "raised", describe(error)) from None

    def _apply(self, player: PlayerId, answer: Answer) -> None:
        rule = self._game.rules.commands.get(answer.command)
        shown = f"{answer.command} with {answer.args[:100].decode(errors='replace')}"
        # The first seat owns the room, and could otherwise kick its rival or change the settings.
        if rule is None or not (is_authors(rule.kind) or self._seats[player].kind == "own"):
            raise _Forfeited(player, "cheated", f"It sent {shown}, which is no move of this game.")
        try:
            self._table.send(player, answer)
        except Refused as refusal:
            raise _Forfeited(player, "cheated", f"It sent {shown}, which was refused as {refusal}") from None
