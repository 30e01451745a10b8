"""A room that has the robots solver work on the hardest test puzzle, again and again."""

from pathlib import Path

from playhall import Action, Actions, Game, Room, ServerCommand, State
from playhall.games.robots import solver
from playhall.games.robots.solve.puzzles import Puzzle, read_puzzles

PUZZLES = Path(__file__).parents[2] / "tests" / "robots" / "puzzles.jsonl"

game = Game("solving", seats=1)


class Tally(State):
    solved: int = 0


class Report(ServerCommand):
    pass


class Solved(Action):
    pass


tally = game.common(Tally)


@tally.reducer
def count(state: Tally, action: Solved) -> Tally:
    return Tally(state.solved + 1)


@game.job(lambda room: room[tally].solved)
def solve_hardest(solved: int) -> Report:
    with PUZZLES.open("rb") as file:
        puzzles = [puzzle for puzzle in read_puzzles(file) if isinstance(puzzle, Puzzle)]
    puzzle = max(puzzles, key=lambda puzzle: puzzle.optimal or 0)
    solver.solve(puzzle.walls, puzzle.robots, puzzle.goal_robot, puzzle.goal_square, seconds=20)
    return Report()


@game.command
def note(room: Room, command: Report) -> Actions:
    yield Solved()
