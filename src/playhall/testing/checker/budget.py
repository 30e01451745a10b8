"""How many games a check plays, for how long, and in which processes."""

import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from functools import cache

from playhall.core.declare.game import Game
from playhall.loading import load_game
from playhall.testing.checker.finding import checks_for
from playhall.testing.checker.report import Report
from playhall.testing.checker.session import Session, empty_report
from playhall.testing.checks import Checks
from playhall.testing.room import GameFault

GAMES = 2000
MOVES = 150
_GAMES_AFTER_A_PROBLEM = 50


def check(
    subject: Game | Checks,
    *,
    games: int = GAMES,
    seconds: float | None = None,
    seed: int = 0,
    moves: int = MOVES,
) -> Report:
    """Play games with the seeds from `seed` up, of at most `moves` moves each, for at most `seconds`."""
    checks = subject if isinstance(subject, Checks) else Checks(subject)
    return add_up(checks, play_here(checks, range(seed, seed + games), moves), seconds)


def assert_checks(subject: Game | Checks, *, games: int = 50, seed: int = 0, moves: int = MOVES) -> None:
    """Run a short `playhall check` in this process, and fail with what it finds."""
    __tracebackhide__ = True
    report = check(subject, games=games, seed=seed, moves=moves)
    if report.problems:
        raise GameFault(str(report), report.problems[0].kind)


def add_up(
    checks: Checks,
    played: Generator[Report, None, None],
    seconds: float | None,
    progress: Callable[[Report], None] = lambda report: None,
) -> Report:
    started, total, since_problem = time.monotonic(), empty_report(checks), 0
    with closing(played):
        for report in played:
            total.add(report)
            total.seconds = time.monotonic() - started
            progress(total)
            since_problem += bool(total.problems)
            if since_problem >= _GAMES_AFTER_A_PROBLEM or (seconds is not None and total.seconds >= seconds):
                break
            if any(problem.kind == "endless" for problem in report.problems):
                break  # Each further game would wait for it again.
    return total


def play_here(checks: Checks, seeds: range, moves: int) -> Generator[Report, None, None]:
    yield from map(Session(checks, moves).play, seeds)


def play_in_workers(source: str, seeds: range, moves: int, workers: int) -> Generator[Report, None, None]:
    """The same reports in the same order, for a game that `load_game` can find."""
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, spawn, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    waiting: deque[Future[Report]] = deque()
    try:
        for seed in seeds:
            waiting.append(pool.submit(_play, source, moves, seed))
            if len(waiting) > 8 * workers:
                yield waiting.popleft().result()
        for future in waiting:
            yield future.result()
    finally:
        # A worker may be in the middle of a game that nobody waits for.
        for child in multiprocessing.active_children():
            child.terminate()
        pool.shutdown(cancel_futures=True)


def _play(source: str, moves: int, seed: int) -> Report:
    return _session(source, moves).play(seed)


@cache
def _session(source: str, moves: int) -> Session:
    return Session(checks_for(load_game(source)), moves)
