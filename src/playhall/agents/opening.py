"""Starting a game with no server and no people, and letting its timers and jobs run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, NoReturn

from playhall.core.declare.declarations import Command, PlayerId, Refused
from playhall.core.declare.derived import CANDIDATES_PER_COMMAND_MAX
from playhall.core.declare.finite import every_command
from playhall.core.declare.game import Game
from playhall.core.members.membership import Connect, CreateRoom, Profile, Start
from playhall.core.run.machine import Machine
from playhall.core.run.transition import Transition
from playhall.core.run.work import Answer
from playhall.offline.jobs import perform_now
from playhall.offline.outside import Outside

_STEPS_TO_START_MAX = 200


class Unplayable(ValueError):
    """Bots cannot play this game, or not in the way asked for. The message says why."""


class RulesFault(RuntimeError):
    """A fault in the game's code, which a server would log and survive."""


def is_authors(kind: type) -> bool:
    """Whether a slice or command is the game's own, unlike those of chat, polls and the engine."""
    return not kind.__module__.startswith("playhall.") or kind.__module__.startswith("playhall.games.")


def player_ids(count: int) -> tuple[PlayerId, ...]:
    return tuple(f"player_{number}" for number in range(count))


def require_seats(game: Game, players: int) -> None:
    fewest, most = game.seats
    if not fewest <= players <= most:
        seats = fewest if fewest == most else f"{fewest} to {most}"
        raise Unplayable(f"{game.title} seats {seats}, not {players}.")


def require_turns(game: Game) -> None:
    if game.rules.tick is not None:
        raise Unplayable(f"{game.title} runs on ticks. The arena, search and training need a game of turns.")


def _raise_fault(message: str, error: BaseException | None) -> NoReturn:
    raise RulesFault(message if error is None else f"{message}: {type(error).__name__}: {error}") from error


@cache
def _empty_room(game: Game) -> Machine:
    return Machine(game, Random(0), _raise_fault)


class Table:
    """A room that nobody watches, with its log. Raises `RulesFault` where a server would report one."""

    def __init__(self, game: Game, random: Random, run_jobs: bool = True) -> None:
        self.game = game
        self.machine = _empty_room(game).fork(random)
        self.now = 0.0
        self.log: list[bytes] = []
        self._run_jobs = run_jobs
        reads = game.result_rules.reads_today or game.result_rules.reads_records
        self._outside = Outside.if_wanted(game, _raise_fault) if reads and run_jobs else None

    def start(self, names: Sequence[str], settings: Mapping[str, Any]) -> None:
        """Seat a player for each name, and do what it takes to begin."""
        game, machine, players = self.game, self.machine, player_ids(len(names))
        require_turns(game)
        profiles = tuple(map(Profile, players, names))
        try:
            # With the seats reserved, a game that starts by itself has all its players when it does.
            for command in CreateRoom(dict(settings), reserved=profiles), *map(Connect, profiles):
                self._keep(machine.server_command(command, 0.0))
                self._tell_of_outside()
        except Refused as refusal:
            raise Unplayable(f"A room of {game.title} could not be set up. {refusal.message}") from None
        reason = ""
        for _ in range(_STEPS_TO_START_MAX):
            for player in players:
                if machine.members.phase != "waiting":
                    return
                try:
                    self.play(player, Start())
                except Refused as refusal:
                    reason = f" {refusal.message}"
            if machine.members.phase == "waiting" and not self.wait() and (choices := _preparations(game)):
                with suppress(Refused):
                    self.play(machine.random.choice(players), machine.random.choice(choices))
        raise Unplayable(f"{game.title} does not start with {len(players)} players.{reason}")

    def play(self, player: PlayerId, command: Command) -> None:
        """Raises `Refused`."""
        self._keep(self.machine.play(player, command, self.now))

    def send(self, player: PlayerId, answer: Answer) -> None:
        """A bot's command, as it was encoded. Raises `Refused`."""
        self._keep(self.machine.command(player, None, None, answer.command, answer.args, self.now))

    def wait(self, until: float = float("inf")) -> bool:
        """Run a job that is wanted, or else the next timer that is due by then. False if there is neither."""
        machine = self.machine
        if self._tell_of_outside():
            return True
        if self._run_jobs and machine.agenda.work:
            key, work = next(iter(machine.agenda.work.items()))
            try:
                answer = perform_now(self.game, work, 0)
            except Exception as error:
                _raise_fault(f"`{work.name}` failed", error)
            self._keep(machine.finish_work(key, work, answer, self.now))
            return True
        deadline = machine.agenda.deadline
        if deadline is None or deadline > until:
            return False
        self.now = max(self.now, deadline)
        self._keep(machine.fire_timer(self.now))
        return True

    def _tell_of_outside(self) -> bool:
        """The date is a fixed one, and nobody has played before."""
        length = len(self.log)
        for command in self._outside.answers(self.machine, self.now) if self._outside else ():
            self._keep(self.machine.server_command(command, self.now))
        return len(self.log) > length

    def _keep(self, transition: Transition | None) -> None:
        if transition is not None and transition.entry is not None:
            self.log.append(transition.entry)


@cache
def _preparations(game: Game) -> list[Command]:
    """What players may have to send to meet a start condition, such as their choice of a team."""
    kinds = (rule.kind for rule in game.rules.commands.values() if rule.anytime and is_authors(rule.kind))
    return [command for kind in kinds for command in every_command(kind, CANDIDATES_PER_COMMAND_MAX) or ()]
