from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from playhall.cli._shared import GameArgument, game_or_fail, reporting_mistakes
from playhall.devtools.check import session
from playhall.devtools.check.finding import checks_for


def check(
    game: GameArgument,
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = session.GAMES,
    seconds: Annotated[float, typer.Option(min=1, help="Start no game after this long.")] = 60,
    seed: Annotated[int, typer.Option(min=0, help="The first game's seed.")] = 0,
    moves: Annotated[int, typer.Option(min=1, help="The most moves in one game.")] = session.MOVES,
) -> None:
    """Play thousands of seeded games, looking for exceptions, impure reducers and leaked secrets."""
    loaded = game_or_fail(game)
    with reporting_mistakes(f"The checks of {game} could not be imported."):
        checks = checks_for(loaded)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Playing {loaded.name}", total=1)
        report = session.check(
            checks,
            games=games,
            seconds=seconds,
            seed=seed,
            moves=moves,
            progress=lambda now: bar.update(task, completed=max(now.games / games, now.seconds / seconds)),
        )
    print(report)
    if report.problems:
        longer = f" --moves {moves}" * (moves != session.MOVES)
        print(
            f"See the first again: playhall check {game} --seed {report.problems[0].seed} --games 1{longer}"
        )
        raise typer.Exit(1)
