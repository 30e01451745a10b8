"""Finding the next puzzle and proving it with the solver. This runs in a worker process."""

from collections.abc import Iterator
from random import Random
from time import monotonic
from typing import Literal, NamedTuple

from playhall import State
from playhall.games.robots.board import COLORS, OPEN_SQUARES, Board, random_board
from playhall.games.robots.puzzle import Move, Puzzle
from playhall.games.robots.solver import solve

Difficulty = Literal["any", "easy", "medium", "hard"]

SHORTEST, LONGEST = 2, 14
LENGTHS: dict[Difficulty, range] = {
    "any": range(SHORTEST, LONGEST + 1),
    "easy": range(SHORTEST, 5),
    "medium": range(5, 8),
    "hard": range(8, LONGEST + 1),
}
GOAL_SECONDS = 1.0
CHOOSY_SECONDS = 5.0  # After this long, a shorter puzzle will do.
ASKED_SECONDS = 5.0


class Search(State):
    """What the next puzzle must be like. Without a `board` it is on a new one."""

    seed: str
    difficulty: Difficulty
    board: Board | None = None
    robots: tuple[int, ...] = ()
    goals: tuple[int, ...] = ()  # Those that may be chosen.
    asked: bool = False  # A player asked for this very goal, however hard it is.

    @property
    def key(self) -> str:
        """Tells apart the searches of one round."""
        return f"{self.seed} {self.difficulty} {self.robots}"


class Proven(NamedTuple):
    puzzle: Puzzle
    optimal: tuple[Move, ...]


def find_puzzle(search: Search) -> Proven:
    """A puzzle of the wanted length, on a new board if this one has none left.

    A solver that is too slow for that settles for the longest puzzle that it could prove.
    """
    if search.board and search.asked:
        asked = _prove(Puzzle(search.board, search.robots, search.goals[0]), ASKED_SECONDS, None)
        if asked:
            return asked
    lengths = LENGTHS[search.difficulty]
    choosy_until = monotonic() + CHOOSY_SECONDS
    candidates = _candidates(search)
    best: Proven | None = None
    while best is None or (len(best.optimal) not in lengths and monotonic() < choosy_until):
        proven = _prove(next(candidates), GOAL_SECONDS, lengths[-1])
        if proven and (best is None or len(proven.optimal) > len(best.optimal)):
            best = proven
    return best


def _candidates(search: Search) -> Iterator[Puzzle]:
    """The goals that are left in a random order, and then those of new boards without end."""
    random = Random(search.seed)
    board, robots, goals = search.board, search.robots, search.goals
    while True:
        if board:
            yield from (Puzzle(board, robots, goal) for goal in random.sample(goals, len(goals)))
        board, robots = random_board(random), tuple(random.sample(OPEN_SQUARES, len(COLORS)))
        goals = tuple(range(len(board.goals)))


def _prove(puzzle: Puzzle, seconds: float, longest: int | None) -> Proven | None:
    target = puzzle.target
    robot = COLORS.index(target.color)
    result = solve(
        puzzle.board.walls, puzzle.robots, robot, target.square, seconds=seconds, max_moves=longest
    )
    if result.moves is None or len(result.moves) < SHORTEST:
        return None
    return Proven(puzzle, tuple(Move(COLORS[move.robot], move.direction) for move in result.moves))
