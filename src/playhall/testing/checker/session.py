"""Checking one game after another: each seed gives a report of its own."""

from random import Random
from typing import Any

from playhall.core.members.roster import Finished
from playhall.protocol.schema import game_schema
from playhall.testing.checker.advice import advice_on
from playhall.testing.checker.explore import Explorer, own_commands
from playhall.testing.checker.faults import problem_of, signature, verify_repeatable
from playhall.testing.checker.leaks import Comparison, Leak, values_in, variations
from playhall.testing.checker.report import Recording, Report
from playhall.testing.checker.run import Run, Stage
from playhall.testing.checker.script import Script
from playhall.testing.checker.unyielded import unyielded_actions
from playhall.testing.checks import Checks, Secret, is_playhalls
from playhall.testing.room import GameFault

_SAMPLE_GAMES_MAX, _SAMPLES_WANTED = 20, 12
_SAMPLES_WANTED_WITH_HINT = 40  # Only those that give the same hint are of use.


def empty_report(checks: Checks) -> Report:
    game = checks.game
    own_slices = (piece for piece in game.rules.slices.values() if not is_playhalls(piece.kind))
    hides = any(piece.visibility != "common" for piece in own_slices)
    secrets = dict.fromkeys(map(str, checks.secrets), 0)
    advice = [each.text for each in advice_on(game)]
    return Report(game.name, own_commands(game), secrets, hides, unyielded_actions(game), advice=advice)


class Session:
    def __init__(self, checks: Checks, moves_max: int) -> None:
        game = checks.game
        self._checks, self._moves_max = checks, moves_max
        self._stage, self._schema = Stage(game), game_schema(game)
        self._known: set[str] = set()
        # Chat and the like are the same in every game, so the game's own commands get most of the tries.
        self._commands = [
            name
            for name in own_commands(game)
            for _ in range(1 if is_playhalls(game.rules.commands[name].kind) else 6)
        ]
        self._samples = self._sample_secrets()

    def _explore(self, run: Run, seed: int) -> None:
        self._stage.answers.clear()
        Explorer(self._checks, self._schema, self._commands, run, seed).play(self._moves_max)

    def _sample_secrets(self) -> dict[Secret, list[dict[str, Any]]]:
        """Values that secrets really take, from fixed games, so that one seed is enough to repeat a leak."""
        found: dict[Secret, list[dict[str, Any]]] = {secret: [] for secret in self._checks.secrets}
        for number in range(_SAMPLE_GAMES_MAX):
            if all(
                len(values) >= (_SAMPLES_WANTED_WITH_HINT if secret.hint else _SAMPLES_WANTED)
                for secret, values in found.items()
            ):
                break
            run = Run(self._stage, check_purity=False)
            try:
                self._explore(run, 10**9 + number)
            except GameFault as fault:
                if fault.kind == "endless":
                    break
            for secret, values in found.items():
                values += values_in(secret, run)
        return found

    def play(self, seed: int) -> Report:
        report = Report(self._checks.game.name, [], {}, False, games=1)
        run = Run(self._stage, check_purity=True, forkable=bool(self._samples))
        try:
            self._explore(run, seed)
            run.room.verify_replay()
            if seed % 8 == 0:
                verify_repeatable(self._stage, run)
            self._look_for_leaks(run, seed, report)
            report.recordings.append(Recording(seed, run.moves, self._stage.answers.copy()))
        except GameFault as fault:
            self._note(fault, run.moves, seed, report)
        _count(run, report)
        return report

    def _look_for_leaks(self, run: Run, seed: int, report: Report) -> None:
        for secret, samples in self._samples.items():
            compared = 0
            for index, variation in variations(secret, run, samples, Random(seed)):
                comparison = Comparison(run, index, variation)
                try:
                    comparison.play()
                except Leak as leak:
                    verify_repeatable(self._stage, run)  # Or else any two games would differ.
                    script = run.moves[: comparison.index + 1]
                    script[index] = script[index]._replace(variation=variation)
                    self._note(leak, script, seed, report)
                    compared += 1
                    break
                compared += comparison.compared
            report.secrets[str(secret)] = report.secrets.get(str(secret), 0) + compared

    def _note(self, fault: GameFault, script: Script, seed: int, report: Report) -> None:
        if signature(fault) not in self._known:
            self._known.add(signature(fault))
            report.problems.append(problem_of(self._stage, fault, script, seed))


def _count(run: Run, report: Report) -> None:
    report.moves = len(run.moves)
    report.finished = any(type(action) is Finished for each in run.outcomes for action in each.actions)
    for move, outcome in zip(run.moves, run.outcomes, strict=True):
        if outcome.refusal:
            report.refusals[move.name, outcome.refusal.code] += 1
        elif outcome.answer:
            report.accepted[outcome.answer.command] += 1
        elif move.kind == "send" and outcome.played:
            report.accepted[move.name] += 1
