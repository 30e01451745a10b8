import shlex
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from playhall.cli._shared import GameArgument, cores, game_or_fail, reporting_mistakes
from playhall.testing.checker import budget
from playhall.testing.checker.finding import checks_for
from playhall.testing.checker.hash_order import order_problems
from playhall.testing.checker.report import Report

_WORKERS_USUAL_MAX = 8
_GAMES_PER_WORKER_MIN = 50


def check(
    game: GameArgument,
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = budget.GAMES,
    seconds: Annotated[float, typer.Option(min=1, help="Start no game after this long.")] = 60,
    seed: Annotated[int, typer.Option(min=0, help="The first game's seed.")] = 0,
    moves: Annotated[int, typer.Option(min=1, help="The most moves in one game.")] = budget.MOVES,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes; by default one per core.")] = None,
) -> None:
    """Play thousands of seeded games, looking for exceptions, impure reducers and leaked secrets."""
    loaded = game_or_fail(game)
    with reporting_mistakes(f"The checks of {game} could not be imported."):
        checks = checks_for(loaded)
    seeds = range(seed, seed + games)
    workers = workers or min(cores(), _WORKERS_USUAL_MAX, games // _GAMES_PER_WORKER_MIN)
    if workers > 1:
        played = budget.play_in_workers(game, seeds, moves, workers)
    else:
        played = budget.play_here(checks, seeds, moves)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Playing {loaded.name}", total=1)

        def show(report: Report) -> None:
            bar.update(task, completed=max(report.games / games, report.seconds / seconds))

        report = budget.add_up(checks, played, seconds, show)
        if not report.problems:  # Or else the processes could differ for another reason.
            report.problems += order_problems(loaded, report.recordings)
    print(report)
    if first := next((problem for problem in report.problems if problem.seed is not None), None):
        longer = f" --moves {moves}" * (moves != budget.MOVES)
        print(
            f"See the first again: playhall check {shlex.quote(game)} --seed {first.seed} --games 1{longer}"
        )
    if report.problems:
        raise typer.Exit(1)
