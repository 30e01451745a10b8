"""Solves each puzzle of a file. Answers go to standard output; progress and complaints to standard error."""

import json
import time
from typing import Annotated

import typer
from rich.columns import Columns
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

from .. import solver
from .drawing import draw_board, draw_moves
from .puzzles import BadPuzzle, Puzzle, read_puzzles

UNCOMPILED = "The solver is uncompiled, and far slower for it. Reinstall Playhall with a C compiler at hand."


def _above_zero(value: float) -> float:
    if not value > 0:
        raise typer.BadParameter("must be above zero")
    return value


def solve(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(metavar="FILE", help="Puzzles as JSON Lines, or - for standard input."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON per puzzle.")] = False,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", callback=_above_zero, help="Time allowed for each puzzle.")
    ] = 60,
    memory: Annotated[
        float, typer.Option(metavar="MB", callback=_above_zero, help="Memory allowed for the search.")
    ] = solver.MEGABYTES,
) -> None:
    """Find the shortest solution of each Rickety Robots puzzle in a file."""
    output, errors = Console(), Console(stderr=True, soft_wrap=True)
    if not solver.COMPILED:
        errors.print(Text(UNCOMPILED, "yellow"))
    any_read = any_bad = False
    for puzzle in read_puzzles(file):
        any_read = True
        if isinstance(puzzle, BadPuzzle):
            any_bad = True
            errors.print(Text(f"line {puzzle.line}: {_printable(puzzle.cause)}", "red"))
            continue
        started = time.monotonic()
        result = _solve_with_progress(puzzle, budget, memory, errors)
        if as_json:
            print(_as_json(puzzle, result), flush=True)
        else:
            _draw(output, puzzle, result, time.monotonic() - started)
    if not any_read:
        errors.print("The file has no puzzles.")
    if any_bad:
        raise typer.Exit(1)


def _solve_with_progress(puzzle: Puzzle, seconds: float, megabytes: float, errors: Console) -> solver.Result:
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    name = _name(puzzle)
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_interactive) as progress:
        task = progress.add_task(name)
        return solver.solve(
            puzzle.walls,
            puzzle.robots,
            puzzle.goal_robot,
            puzzle.goal_square,
            seconds=seconds,
            megabytes=megabytes,
            progress=lambda moves: progress.update(task, description=f"{name}: trying {_moves(moves)}"),
        )


def _as_json(puzzle: Puzzle, result: solver.Result) -> str:
    moves = None
    if result.moves is not None:
        moves = [{"color": puzzle.colors[robot], "direction": direction} for robot, direction in result.moves]
    return json.dumps({"id": puzzle.id, "moves": moves, "status": result.status}, separators=(",", ":"))


def _draw(output: Console, puzzle: Puzzle, result: solver.Result, seconds: float) -> None:
    moves = result.moves or ()
    verdict = {
        "solved": f"solved in {_moves(len(moves))}",
        "unsolvable": "unsolvable",
        "out_of_budget": "out of budget; try a higher --budget or --memory",
    }[result.status]
    found = len(moves) if result.status == "solved" else None
    if puzzle.optimal not in (None, found) and result.status != "out_of_budget":
        verdict += f", though the file says {puzzle.optimal}"
    x, y = puzzle.goal_square % solver.SIDE, puzzle.goal_square // solver.SIDE
    goal = f"{puzzle.colors[puzzle.goal_robot]} to [{x}, {y}]"
    parts = [
        Text.assemble((_name(puzzle), "bold"), f": {goal}, {verdict} ({seconds:.2f} s)"),
        draw_board(puzzle, moves),
        Columns(draw_moves(puzzle, moves), padding=(0, 2), equal=True),
    ]
    output.print(*parts, sep="\n")
    output.print()


def _name(puzzle: Puzzle) -> str:
    return f"line {puzzle.line}" if puzzle.id is None else _printable(str(puzzle.id))


def _moves(count: int) -> str:
    return "1 move" if count == 1 else f"{count} moves"


def _printable(text: str) -> str:
    """A file must not be able to send control codes to the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
