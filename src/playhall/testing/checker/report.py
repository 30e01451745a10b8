"""What a check found, and how it reads."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from playhall.core.run.work import Answer, Work
from playhall.testing.checker.script import Script

TITLES = {
    "exception": "A fault in the rules",
    "impure": "A reducer that is not pure",
    "replay": "A replay that differs",
    "client": "A client that is out of step",
    "leak": "A secret that leaks",
    "unrepeatable": "A handler that is not repeatable",
    "endless": "A move that does not end",
    "frozen": "A game that a restart freezes",
    "unordered": "Rules that depend on the order of a set",
    "listed": "A listed move that is refused",
    "unlisted": "An accepted move that is not listed",
    "sample": "A sample that does not agree with the view",
    "unyielded": "An action that is never yielded",
}
_RECORDINGS_MAX = 8


class Recording(NamedTuple):
    """A game that another process can play again, without its bots and jobs thinking again."""

    seed: int
    script: Script
    answers: dict[tuple[Work, int], Answer | None]


@dataclass(frozen=True)
class Problem:
    kind: str  # A key of TITLES.
    message: str
    seed: int | None  # None for what was found by reading.
    steps: tuple[str, ...]  # Lines of a test, shortened.
    traceback: str
    signature: str  # Equal for two showings of one mistake.

    def __str__(self) -> str:
        parts = [
            TITLES[self.kind] + ("" if self.seed is None else f" (seed {self.seed})"),
            textwrap.indent(f"{self.message}\n{self.traceback}".rstrip(), "  "),
            "",
            textwrap.indent("\n".join(self.steps), "    "),
        ]
        return "\n".join(parts).rstrip()


@dataclass(repr=False)
class Report:
    """The result of `check`. It prints as `playhall check` shows it."""

    game: str
    commands: list[str]
    secrets: dict[str, int]  # How often each was varied and compared.
    has_hidden_state: bool
    problems: list[Problem] = field(default_factory=list)
    games: int = 0
    finished: int = 0
    moves: int = 0
    seconds: float = 0.0
    accepted: Counter[str] = field(default_factory=Counter)
    refusals: Counter[tuple[str, str]] = field(default_factory=Counter)  # By command and code.
    recordings: list[Recording] = field(default_factory=list)  # Of the first sound games.
    advice: list[str] = field(default_factory=list)  # On what is allowed, and seldom meant.

    def add(self, other: "Report") -> None:
        known = {problem.signature for problem in self.problems}
        self.problems += [problem for problem in other.problems if problem.signature not in known]
        self.recordings = (self.recordings + other.recordings)[:_RECORDINGS_MAX]
        self.games += other.games
        self.finished += other.finished
        self.moves += other.moves
        self.accepted += other.accepted
        self.refusals += other.refusals
        for secret, count in other.secrets.items():
            self.secrets[secret] += count

    @property
    def never_accepted(self) -> list[str]:
        return [name for name in self.commands if not self.accepted[name]]

    def notes(self) -> list[str]:
        """Advice, and what the check could not look at."""
        notes = list(self.advice)
        for name in self.never_accepted:
            codes = ", ".join(code for (command, code), _ in self.refusals.most_common() if command == name)
            why = f"refused as {codes}" if codes else "never sent"
            notes.append(f"{name} was never accepted ({why}). Supply it with @checks.move.")
        notes += [
            f"{name} was never varied, so it is unchecked. It never occurred, had one value only, "
            "or was revealed in the move that brought it."
            for name, count in self.secrets.items()
            if not count
        ]
        if self.has_hidden_state and not self.secrets:
            notes.append("No leak was looked for. State what is hidden with checks.secret(...) in checks.py.")
        return notes

    def summary(self) -> str:
        compared = "".join(f"\n{name} was varied {n:,} times." for name, n in self.secrets.items() if n)
        count = len(self.problems)
        ended = f", and {f'{self.finished:,}' if self.finished else 'none'} finished"
        return (
            f"Played {self.games:,} game{'s' * (self.games != 1)} of {self.game} in {self.seconds:.1f} s: "
            f"{self.moves:,} moves{ended}.{compared}\n"
            f"{count or 'No'} problem{'s' * (count != 1)} found."
        )

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [*map(str, self.problems), "\n".join(self.notes()), self.summary()]))
