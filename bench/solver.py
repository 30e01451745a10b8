"""Compares the robots solver with peers, in CPU time on one core and in peak memory. Needs Linux.

    python bench/solver.py PUZZLES --peer 'NAME=COMMAND' --peer ...

docs/maintainers/internals.md describes what a peer's command reads and writes.
Playhall's solver runs as such a peer too.
"""

import argparse
import os
import platform
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from playhall.games.robots import solver
from playhall.games.robots.solve.puzzles import BadPuzzle, Puzzle, read_puzzles

OURS = "Playhall"
SPEEDUP_MIN = 8
MEGABYTES_MAX = 128


@dataclass
class Score:
    seconds: dict[str, float] = field(default_factory=dict)
    megabytes: float = 0
    differing: list[str] = field(default_factory=list)


def serve() -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        goal, count, *rest = map(int, line.split())
        result = solver.solve(rest[count:], rest[:count], 0, goal, seconds=600)
        print(result.status if result.moves is None else len(result.moves), flush=True)


def question(puzzle: Puzzle) -> str:
    helpers = list(puzzle.robots)
    goal_robot = helpers.pop(puzzle.goal_robot)
    return " ".join(map(str, [puzzle.goal_square, len(puzzle.robots), goal_robot, *helpers, *puzzle.walls]))


def read_groups(path: Path, apart: str) -> dict[str, list[Puzzle]]:
    """Puzzles without a known length are left out, since a peer may never finish an unsolvable one.

    So are those with optional rules, which a peer is not told of.
    """
    groups: dict[str, list[Puzzle]] = {}
    with path.open("rb") as file:
        for puzzle in read_puzzles(file):
            if isinstance(puzzle, BadPuzzle):
                sys.exit(f"{path}, line {puzzle.line}: {puzzle.cause}")
            if puzzle.optimal is not None and puzzle.goal_robot is not None and not puzzle.must_turn:
                name = f"`{apart}`" if puzzle.id == apart else f"{len(puzzle.robots)} robots"
                groups.setdefault(name, []).append(puzzle)
    return dict(sorted(groups.items()))


def measure(name: str, command: list[str], groups: dict[str, list[Puzzle]]) -> Score:
    """One process answers every group. Its start is not timed."""
    score = Score()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        if peer.stdout.readline().strip() != "ready":
            sys.exit(f"{name} did not say 'ready'")
        process = psutil.Process(peer.pid)
        for group, puzzles in groups.items():
            before = sum(process.cpu_times()[:2])
            for puzzle in puzzles:
                print(question(puzzle), file=peer.stdin, flush=True)
                answer = peer.stdout.readline().strip()
                if answer == "unsupported":
                    break
                if not answer.isdigit():
                    sys.exit(f"{name} answered {answer!r} to the puzzle on line {puzzle.line}")
                if int(answer) != puzzle.optimal:
                    score.differing.append(str(puzzle.id or f"line {puzzle.line}"))
            else:
                # The kernel counts in hundredths of a second.
                score.seconds[group] = max(sum(process.cpu_times()[:2]) - before, 0.01)
                print(f"{name}, {group}: {score.seconds[group]:.2f} s", file=sys.stderr)
        score.megabytes = int(proc_field(f"{peer.pid}/status", "VmHWM").split()[0]) * 1024 / 1e6
    return score


def proc_field(file: str, name: str) -> str:
    found = re.search(rf"^{name}\s*:\s*(.+)", Path("/proc", file).read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def speedups(scores: dict[str, Score]) -> dict[str, float]:
    peers = [score.seconds for name, score in scores.items() if name != OURS]
    return {
        group: min(times) / ours
        for group, ours in scores[OURS].seconds.items()
        if (times := [seconds[group] for seconds in peers if group in seconds])
    }


def report(groups: dict[str, list[Puzzle]], scores: dict[str, Score]) -> None:
    def row(label: str, figures: dict[str, float], form: str, last: str) -> list[str]:
        return [label, *(form.format(figures[group]) if group in figures else "" for group in groups), last]

    rows = [
        ["Solver", *(f"{group} ({len(puzzles)})" for group, puzzles in groups.items()), "Peak MB"],
        ["---", *["---:"] * (len(groups) + 1)],
        *(row(name, score.seconds, "{:.2f} s", f"{score.megabytes:.0f}") for name, score in scores.items()),
    ]
    if ratios := speedups(scores):
        rows.append(row(f"{OURS} against the faster peer", ratios, "{:.1f}×", ""))
    for cells in rows:
        print("|", " | ".join(cells), "|")
    build = "compiled" if solver.COMPILED else "uncompiled"
    print(
        f"\nOne core of {proc_field('cpuinfo', 'model name')}, Python {platform.python_version()}, {build}."
    )
    for name, score in scores.items():
        if score.differing:
            print(f"{name} gives another length than the file for {', '.join(score.differing)}.")


def misses(scores: dict[str, Score]) -> list[str]:
    found = [
        f"{group}: less than {SPEEDUP_MIN} times faster"
        for group, ratio in speedups(scores).items()
        if ratio < SPEEDUP_MIN
    ]
    if scores[OURS].megabytes > MEGABYTES_MAX:
        found.append(f"more than {MEGABYTES_MAX} MB")
    if scores[OURS].differing:
        found.append("wrong lengths")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzles", type=Path, help="a puzzle file with `optimal` lengths")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--apart", default="hardest", metavar="ID", help="a puzzle with a column of its own")
    options = parser.parse_args()
    commands = {OURS: [sys.executable, __file__, "--serve"]}
    for peer in options.peer:
        name, _, command = peer.partition("=")
        if not command or name in commands:
            parser.error(f"--peer takes NAME=COMMAND with a name of its own, not {peer!r}")
        commands[name] = shlex.split(command)

    groups = read_groups(options.puzzles, options.apart)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # The peers inherit it.
    scores = {name: measure(name, command, groups) for name, command in commands.items()}
    report(groups, scores)
    if missed := misses(scores):
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        main()
