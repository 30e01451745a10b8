"""Solves each puzzle of a file. Answers go to standard output; progress and complaints to standard error."""

import json
import time
from dataclasses import replace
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
RAN_OUT = {
    "time": "time ran out; try a higher --budget",
    "memory": "memory ran out; try a higher --memory",
    "moves": "it takes more moves than the solver can count",
}


def _above_zero(value: float) -> float:
    if not value > 0:
        raise typer.BadParameter("must be above zero")
    return value


def solve(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(metavar="FILE", help="Puzzles as JSON or JSON Lines, or - for standard input."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON per puzzle.")] = False,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", callback=_above_zero, help="Time allowed for each puzzle.")
    ] = 60,
    memory: Annotated[
        float, typer.Option(metavar="MB", callback=_above_zero, help="Memory allowed for the search.")
    ] = solver.MEGABYTES,
    any_robot: Annotated[bool, typer.Option("--any-robot", help="Any robot may take each goal.")] = False,
    must_turn: Annotated[
        bool, typer.Option("--must-turn", help="The robot that takes the goal must turn at least once.")
    ] = False,
) -> None:
    """Find the shortest solution of each Rickety Robots puzzle in a file."""
    output, errors = Console(), Console(stderr=True, soft_wrap=True)
    if not solver.COMPILED:
        errors.print(Text(UNCOMPILED, "yellow"))
    any_read = any_bad = False
    warned: set[str] = set()
    for puzzle in read_puzzles(file):
        any_read = True
        if isinstance(puzzle, BadPuzzle):
            any_bad = True
            errors.print(Text(f"{_place(puzzle)}: {_printable(puzzle.cause)}", "red"))
            continue
        for field in puzzle.ignored:
            if field not in warned:
                warned.add(field)
                warning = f"{_place(puzzle)}: the field {field[:40]!r} is ignored, here and from here on"
                errors.print(Text(_printable(warning), "yellow"))
        puzzle = _under_rules(puzzle, any_robot, must_turn)
        started = time.monotonic()
        result = _solve_with_progress(puzzle, budget, memory, errors)
        if as_json:
            print(_as_json(puzzle, result), flush=True)
            if result.ran_out:
                errors.print(Text(f"{_name(puzzle)}: {RAN_OUT[result.ran_out]}", "yellow"))
        else:
            _draw(output, puzzle, result, time.monotonic() - started)
    if not any_read:
        errors.print("The file has no puzzles.")
    if any_bad or not any_read:
        raise typer.Exit(1)


def _under_rules(puzzle: Puzzle, any_robot: bool, must_turn: bool) -> Puzzle:
    """The file's `optimal` is for the file's rules, so it says nothing once they are changed."""
    goal_robot = None if any_robot else puzzle.goal_robot
    changed = replace(puzzle, goal_robot=goal_robot, must_turn=must_turn or puzzle.must_turn)
    return puzzle if changed == puzzle else replace(changed, optimal=None)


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
            must_turn=puzzle.must_turn,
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
    if result.ran_out:
        verdict = f"out of budget: {RAN_OUT[result.ran_out]}"
    else:
        verdict = f"solved in {_moves(len(moves))}" if result.status == "solved" else "unsolvable"
    found = len(moves) if result.status == "solved" else None
    if puzzle.optimal not in (None, found) and result.status != "out_of_budget":
        verdict += f", though the file says {puzzle.optimal}"
    x, y = puzzle.goal_square % solver.SIDE, puzzle.goal_square // solver.SIDE
    taker = "any robot" if puzzle.goal_robot is None else puzzle.colors[puzzle.goal_robot]
    goal = f"{taker} to [{x}, {y}]{' with a turn' if puzzle.must_turn else ''}"
    parts = [
        Text.assemble((_name(puzzle), "bold"), f": {goal}, {verdict} ({seconds:.2f} s)"),
        draw_board(puzzle, moves),
        Columns(draw_moves(puzzle, moves), padding=(0, 2), equal=True),
    ]
    output.print(*parts, sep="\n")
    output.print()


def _place(puzzle: Puzzle | BadPuzzle) -> str:
    return f"{puzzle.unit} {puzzle.line}"


def _name(puzzle: Puzzle) -> str:
    return _place(puzzle) if puzzle.id is None else _printable(str(puzzle.id))


def _moves(count: int) -> str:
    return "1 move" if count == 1 else f"{count} moves"


def _printable(text: str) -> str:
    """A file must not be able to send control codes to the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
