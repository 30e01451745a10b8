import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from math import isfinite
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column, Table

from playhall.agents.bots import BUILT_IN
from playhall.agents.opening import Unplayable
from playhall.agents.repertoire import untried_kinds
from playhall.arena.entrants import Budget, read_entrants
from playhall.arena.referee import Outcome
from playhall.arena.standings import Standings, interval
from playhall.arena.tournament import play_games
from playhall.cli._output import whole_file
from playhall.cli._progress import room_progress
from playhall.cli._settings import room_defaults
from playhall.cli._shared import GameArgument, cores, fail, game_or_fail
from playhall.core.declare.codec import encode
from playhall.core.declare.game import Game
from playhall.core.members.names import printable
from playhall.replays.file import write_replay
from playhall.settings import Settings

_SECONDS_MAX = 86_400
_SEED_MAX = 2**50  # It stays exact in JSON, and fits in a room's name.


def _seconds(value: float | None) -> float | None:
    if value is not None and not (isfinite(value) and 0 < value <= _SECONDS_MAX):
        raise typer.BadParameter(f"It must be above 0, and at most {_SECONDS_MAX}.")
    return value


def arena(
    game: GameArgument,
    bots: Annotated[
        list[str], typer.Argument(help="The game's own bots, random, search, or file.py:function.")
    ],
    games: Annotated[int, typer.Option(min=1, max=_SEED_MAX, help="How many games to play.")] = 100,
    think_seconds: Annotated[
        float, typer.Option(callback=_seconds, help="The time of search for a move.")
    ] = 0.2,
    playouts: Annotated[
        int | None,
        typer.Option(min=1, max=10**6, help="Trial games for a move of search, in place of a time."),
    ] = None,
    move_seconds: Annotated[
        float | None, typer.Option(callback=_seconds, help="A bot that takes longer loses the game.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=_SEED_MAX, help="The first game's seed.")] = 0,
    moves: Annotated[int, typer.Option(min=1, help="A game with more moves is a draw.")] = 2000,
    values: Annotated[list[str] | None, typer.Option("--set", help="A setting, such as size=9.")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Games at once; by default one per core.")
    ] = None,
    save: Annotated[Path | None, typer.Option(help="A folder for each game's replay.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace replays that are in that folder.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as one line of JSON.")] = False,
) -> None:
    """Play bots against each other, with no server. Seats rotate."""
    loaded = game_or_fail(game)
    settings, seeds = _settings(loaded, values or []), range(seed, seed + games)
    try:
        entrants = read_entrants(loaded, bots, Budget(think_seconds, playouts, move_seconds))
        if (untried := untried_kinds(loaded)) and any(each.kind in BUILT_IN for each in entrants):
            names = ", ".join(untried)
            print(f"playhall: Built-in bots never send {names}: too many values to try.", file=sys.stderr)
        if save is not None:
            save = _prepare_folder(save.expanduser(), loaded, seeds, force)
        standings = Standings(entrant.name for entrant in entrants)
        outcomes = play_games(loaded, entrants, seeds, settings, moves, workers or cores())
        with closing(outcomes), room_progress(f"Playing {loaded.name}", "games") as show:
            show(0, games)
            try:
                for outcome in outcomes:
                    if save is not None:
                        _save(save, loaded, outcome, force)
                    standings.add(outcome)
                    show(standings.games, games)
            except KeyboardInterrupt:
                pass  # The games so far are still worth showing.
    except Unplayable as error:
        fail(printable(str(error)))
    if not as_json:
        _print_table(standings)
    for note in _notes(standings):
        print(printable(note), file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print(encode({**standings.as_json(), "seed": seed}).decode())
    if standings.games < games or standings.faults:
        raise typer.Exit(130 if standings.games < games else 1)


def _settings(game: Game, values: list[str]) -> dict[str, Any]:
    prefix = f"{game.name}."
    given = Settings(set=[prefix + value.strip().removeprefix(prefix) for value in values])
    return room_defaults(given, [game]).get(game.name, {})


def _prepare_folder(folder: Path, game: Game, seeds: range, force: bool) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fail(f"Cannot make the folder {folder}: {error.strerror}.")
    for path in [] if force else folder.glob(f"{game.name}-*.jsonl"):
        number = path.stem.removeprefix(f"{game.name}-")
        if number.isdecimal() and int(number) in seeds:
            fail(f"{path} exists. Add --force to replace it.")
    return folder


def _save(folder: Path, game: Game, outcome: Outcome, force: bool) -> None:
    def warn(error: Exception) -> None:
        print(f"playhall: The replay of seed {outcome.seed}: {error}", file=sys.stderr)

    with whole_file(folder / f"{game.name}-{outcome.seed}.jsonl", force) as file:
        file.writelines(write_replay(game, f"arena-{outcome.seed}", outcome.log, warn))


def _print_table(standings: Standings) -> None:
    headings = "Games", "Wins", "Draws", "Losses", "Win rate", "95% interval"
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("Bot", overflow="fold"), *columns, box=None, pad_edge=False)
    rates = {name: wins / (standings.played[name] or 1) for name, wins in standings.wins.items()}
    for name in sorted(rates, key=rates.__getitem__, reverse=True):
        played, wins, draws = standings.played[name], standings.wins[name], standings.drawn[name]
        counts = (f"{count:,}" for count in (played, wins, draws, played - wins - draws))
        spread = "{:.0%} to {:.0%}".format(*interval(wins, played))
        table.add_row(printable(name), *counts, f"{rates[name]:.0%}", spread)
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else 1000  # A name stays whole in a file.
    console.print(table)


def _notes(standings: Standings) -> Iterator[str]:
    """One for each kind of trouble, with its first game."""
    forfeits = defaultdict(list)
    for seed, forfeit in sorted(standings.forfeits.items()):
        forfeits[forfeit.bot, forfeit.reason].append(seed)
    for (bot, reason), seeds in forfeits.items():
        yield f"{bot} {reason} and so lost {_games(seeds)}. {standings.forfeits[seeds[0]].message}"
    if seeds := sorted(standings.faults):
        yield f"A fault in the rules ended {_games(seeds)}. {standings.faults[seeds[0]]}"
    if seeds := sorted(set(standings.unfinished) - standings.faults.keys()):
        yield f"The draws include {_games(seeds)}, where nobody could move or --moves was reached."


def _games(seeds: list[int]) -> str:
    return (
        f"1 game (seed {seeds[0]})" if len(seeds) == 1 else f"{len(seeds):,} games (first: seed {seeds[0]})"
    )
