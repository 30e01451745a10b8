"""One check of a game: many games played, and the faults among them."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from random import Random
from typing import Any

from playhall.core.game import Game
from playhall.core.members import Finished
from playhall.devtools.check.explore import Explorer, own_commands
from playhall.devtools.check.faults import problem_of, signature, verify_repeatable
from playhall.devtools.check.leaks import Comparison, Leak, values_in, varied_scripts
from playhall.devtools.check.report import Report
from playhall.devtools.check.run import Run, Stage
from playhall.protocol.schema import game_schema
from playhall.testing import Checks, GameFault
from playhall.testing.checks import Secret

GAMES = 2000
MOVES = 150
_GAMES_AFTER_A_PROBLEM = 50
_SAMPLE_GAMES_MAX, _SAMPLES_WANTED = 20, 12


def check(
    subject: Game | Checks,
    *,
    games: int = GAMES,
    seconds: float | None = None,
    seed: int = 0,
    moves: int = MOVES,
    progress: Callable[[Report], None] | None = None,
) -> Report:
    """Play games with the seeds from `seed` up, of at most `moves` moves each, for at most `seconds`."""
    started = time.monotonic()
    session = _Session(subject if isinstance(subject, Checks) else Checks(subject), moves)
    report = session.report
    while report.games < games and (seconds is None or report.seconds < seconds):
        session.play(seed + report.games)
        report.games += 1
        report.seconds = time.monotonic() - started
        if report.problems:
            games = min(games, report.problems[0].seed - seed + _GAMES_AFTER_A_PROBLEM)
        if progress is not None:
            progress(report)
    return report


class _Session:
    def __init__(self, checks: Checks, moves_max: int) -> None:
        game = checks.game
        self._checks, self._moves_max = checks, moves_max
        self._stage, self._schema = Stage(game), game_schema(game)
        self._known: set[Hashable] = set()
        own_slices = (piece for piece in game.rules.slices.values() if not _is_playhalls(piece.kind))
        hides = any(piece.visibility != "common" for piece in own_slices)
        self.report = Report(game.name, own_commands(game), dict.fromkeys(map(str, checks.secrets), 0), hides)
        # Chat and the like are the same in every game, so the game's own commands get most of the tries.
        self._commands = [
            name
            for name in self.report.commands
            for _ in range(1 if _is_playhalls(game.rules.commands[name].kind) else 6)
        ]
        self._samples = self._sample_secrets()

    def _explore(self, run: Run, seed: int) -> None:
        self._stage.answers.clear()
        Explorer(self._checks, self._schema, self._commands, run, seed).play(self._moves_max)

    def _sample_secrets(self) -> dict[Secret, list[dict[str, Any]]]:
        """Values that secrets really take, from fixed games, so that one seed is enough to repeat a leak."""
        found: dict[Secret, list[dict[str, Any]]] = {secret: [] for secret in self._checks.secrets}
        for number in range(_SAMPLE_GAMES_MAX):
            if all(len(values) >= _SAMPLES_WANTED for values in found.values()):
                break
            run = Run(self._stage, careful=False)
            with suppress(GameFault):
                self._explore(run, 10**9 + number)
            del run.moves[-1], run.outcomes[-1]  # It may have been cut short by a fault.
            for secret, values in found.items():
                values += values_in(secret, run)
        return found

    def play(self, seed: int) -> None:
        run = Run(self._stage, careful=True)
        try:
            self._explore(run, seed)
            run.room.verify_replay()
            if seed % 8 == 0:
                verify_repeatable(self._stage, run)
            self._look_for_leaks(run, seed)
        except GameFault as fault:
            self._note(fault, run, seed)
            del run.moves[-1], run.outcomes[-1]
        self._count(run)

    def _look_for_leaks(self, run: Run, seed: int) -> None:
        for secret, samples in self._samples.items():
            for script in varied_scripts(secret, run, samples, Random(seed)):
                if secret in self._known:
                    break
                comparison = Comparison(self._stage, script)
                try:
                    comparison.play()
                except Leak as leak:
                    verify_repeatable(self._stage, run)  # Or else any two games would differ.
                    self._note(leak, comparison.real, seed)
                self.report.secrets[str(secret)] += comparison.compared

    def _note(self, fault: GameFault, run: Run, seed: int) -> None:
        if signature(fault) not in self._known:
            self._known.add(signature(fault))
            self.report.problems.append(problem_of(self._stage, fault, run.moves, seed))

    def _count(self, run: Run) -> None:
        report = self.report
        report.moves += len(run.moves)
        report.finished += any(type(action) is Finished for each in run.outcomes for action in each.actions)
        for move, outcome in zip(run.moves, run.outcomes, strict=True):
            if move.kind == "send" and outcome.refusal:
                report.refusals[move.name][outcome.refusal.code] += 1
            elif move.kind == "send" and outcome.played:
                report.accepted[move.name] += 1
            elif outcome.answer:
                report.accepted[outcome.answer.command] += 1


def _is_playhalls(kind: type) -> bool:
    return kind.__module__.startswith(("playhall.core.", "playhall.social."))
