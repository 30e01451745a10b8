"""A game played at speed: a state and a clock, with no log, no viewers, and no agenda until it is needed."""

from collections.abc import Iterator
from math import inf
from random import Random
from typing import TypeAlias

from playhall.agents.opening import Table
from playhall.agents.repertoire import lists_moves, tried_moves
from playhall.core.declare.context import PlayerView, Reader
from playhall.core.declare.declarations import Command, PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState
from playhall.core.members.roster import Members
from playhall.core.replicate.views import Views
from playhall.core.run.trial import accepted_moves, state_after

Turn: TypeAlias = tuple[PlayerId, tuple[Command, ...]]  # Who moves, and their legal moves.
Position: TypeAlias = tuple[RoomState, float, PlayerId | None]  # The state, the time, and who moved last.

WAITS_IN_A_ROW_MAX = 1000


def after(seats: tuple[PlayerId, ...], last: PlayerId | None) -> tuple[PlayerId, ...]:
    """The order in which players are offered the move."""
    start = seats.index(last) + 1 if last in seats else 0
    return seats[start:] + seats[:start]


class Playout:
    """Moves and jobs take no time. When nobody has a move, the clock goes on to the next timer."""

    def __init__(self, game: Game, random: Random, run_jobs: bool = True) -> None:
        self.game = game
        self.random = random
        self.state: RoomState = {}
        self.now = 0.0
        self.last: PlayerId | None = None
        self._rules = game.rules
        self._run_jobs = run_jobs
        self._views = Views(game.rules)
        self._tried = None if lists_moves(game) else tried_moves(game)
        self._jobs = list(game.rules.jobs.values()) if run_jobs else []
        self._answered: dict[str, object] = {}  # Inputs that a job has had, and that are still there.
        self._deadlines = [timer.deadline for timer in game.rules.timers[1:]]  # Nobody is ever absent.

    @property
    def position(self) -> Position:
        return self.state, self.now, self.last

    def go_to(self, position: Position) -> None:
        self.state, self.now, self.last = position
        self._answered = {}

    @property
    def members(self) -> Members:
        members: Members = self.state["members"]
        return members

    def view(self, player: PlayerId) -> PlayerView:
        self._views.now = self.now
        return PlayerView(self._views.lazy(self.state, player), player)

    def moves(self, player: PlayerId) -> tuple[Command, ...]:
        """Of a seated player, during play."""
        if self._tried is None:
            return self._views.moves(self.state, player)
        return accepted_moves(self._rules, self.state, player, self.now, self._tried)

    def play(self, player: PlayerId, command: Command) -> None:
        """Raises what the handler does."""
        self.state = state_after(self._rules, self.state, player, command, self.now, self.random)
        self.last = player

    def turn(self) -> Turn | None:
        """The next player round the table who has a move. None if there will never be one."""
        for player in self._offers():
            if moves := self.moves(player):
                return player, moves
        return None

    def play_at_random(self, random: Random) -> bool:
        """Any legal move of that player. Candidates are tried only until one is accepted."""
        for player in self._offers():
            untried = list(self.moves(player) if self._tried is None else self._tried)
            while untried:
                index = int(random.random() * len(untried))
                try:
                    self.play(player, untried[index])
                except Exception as error:
                    # As in a list that is found by trying, a candidate that meets a fault is no move.
                    if self._tried is None and not isinstance(error, Refused):
                        raise
                    untried[index] = untried[-1]
                    untried.pop()
                else:
                    return True
        return False

    def _offers(self) -> Iterator[PlayerId]:
        for _ in range(WAITS_IN_A_ROW_MAX):
            members = self.state["members"]
            if members.phase != "playing":
                return
            if self._has_due_work() and self._wait(self.now):
                continue
            yield from after(members.seats, self.last)
            if not self._wait(inf):
                return

    def _has_due_work(self) -> bool:
        room = Reader(self.state)
        for job in self._jobs:
            wanted = job.wanted(room)
            if wanted is not None and wanted != self._answered.get(job.name):
                return True
        for deadline in self._deadlines:
            at = deadline(room)
            if at is not None and at <= self.now:
                return True
        return False

    def _wait(self, until: float) -> bool:
        """Run one job or timer. Only now does it take a whole machine."""
        table = Table(self.game, self.random, self._run_jobs)
        machine = table.machine
        machine.state, table.now = self.state, self.now
        machine.resume()
        wanted = {job.name: job.wanted(Reader(self.state)) for job in self._jobs}
        self._answered = {name: had for name, had in self._answered.items() if wanted[name] == had}
        for name in self._answered.keys() & machine.agenda.work.keys():
            machine.agenda.note_finished(name)
        for name in list(machine.agenda.work)[:1] if self._jobs else ():
            self._answered[name] = wanted[name]
        waited = table.wait(until)
        self.state, self.now = machine.state, table.now
        return waited
