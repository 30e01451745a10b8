"""Finding the next puzzle and proving it with the solver. This runs in a worker process."""

from collections.abc import Iterator
from datetime import date
from math import inf
from random import Random
from time import monotonic
from typing import Literal, NamedTuple

from playhall import State
from playhall.games.robots.board import COLORS, OPEN_SQUARES, Board, random_board
from playhall.games.robots.puzzle import Move, Puzzle, solve_puzzle
from playhall.games.robots.solver import MEGABYTES

Difficulty = Literal["any", "easy", "medium", "hard"]

SHORTEST, LONGEST = 2, 14
LENGTHS: dict[Difficulty, range] = {
    "any": range(SHORTEST, LONGEST + 1),
    "easy": range(SHORTEST, 5),
    "medium": range(5, 8),
    "hard": range(8, LONGEST + 1),
}
LEVEL_MAX = 10
MONDAY_LEVEL = 3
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
    any_robot: bool = False
    must_turn: bool = False
    level: int | None = None  # In practice, it stands in for `difficulty`.
    exact: bool = False  # The seed alone decides, however long that takes. It keeps to `first_board`.

    @property
    def lengths(self) -> range:
        if self.level is None:
            return LENGTHS[self.difficulty]
        return range(self.level + 1, LONGEST + 1 if self.level == LEVEL_MAX else self.level + 3)

    @property
    def key(self) -> str:
        """Tells apart the searches of one round."""
        return f"{self.seed} {self.difficulty} {self.robots} {self.any_robot} {self.must_turn} {self.level}"

    def puzzle(self, board: Board, robots: tuple[int, ...], goal: int) -> Puzzle:
        return Puzzle(board, robots, goal, self.any_robot, self.must_turn)


def search_of_day(day: str, seed: str) -> Search:
    """Monday has four or five moves, and each day adds one. A change here changes past days too."""
    return Search(seed, "any", level=MONDAY_LEVEL + date.fromisoformat(day).weekday(), exact=True)


class Proven(NamedTuple):
    puzzle: Puzzle
    optimal: tuple[Move, ...]


def find_puzzle(search: Search) -> Proven:
    """A puzzle of the wanted length, on a new board if this one has none left.

    A solver that is too slow for that settles for the longest puzzle that it could prove.
    """
    if search.exact:
        return _find_exactly(search)
    if search.board and search.asked:
        asked = _prove(search.puzzle(search.board, search.robots, search.goals[0]), ASKED_SECONDS, None)
        if asked:
            return asked
    lengths = search.lengths
    choosy_until = monotonic() + CHOOSY_SECONDS
    candidates = _candidates(search)
    best: Proven | None = None
    while best is None or (len(best.optimal) not in lengths and monotonic() < choosy_until):
        proven = _prove(next(candidates), GOAL_SECONDS, lengths[-1])
        if proven and (best is None or len(proven.optimal) > len(best.optimal)):
            best = proven
    return best


def first_board(seed: str) -> Board:
    return random_board(Random(seed))


def _find_exactly(search: Search) -> Proven:
    """The first candidate of the wanted length. None is passed over for lack of time or memory."""
    board, random, lengths = first_board(search.seed), Random(f"robots {search.seed}"), search.lengths
    while True:
        robots = tuple(random.sample(OPEN_SQUARES, len(COLORS)))
        puzzle, megabytes = search.puzzle(board, robots, random.randrange(len(board.goals))), MEGABYTES
        while not (found := solve_puzzle(puzzle, inf, lengths[-1], megabytes=megabytes)).proven:
            megabytes *= 2
        if found.moves is not None and len(found.moves) in lengths:
            return Proven(puzzle, found.moves)


def _candidates(search: Search) -> Iterator[Puzzle]:
    """The goals that are left in a random order, and then those of new boards without end."""
    random = Random(search.seed)
    board, robots, goals = search.board, search.robots, search.goals
    while True:
        if board:
            yield from (search.puzzle(board, robots, goal) for goal in random.sample(goals, len(goals)))
        board, robots = random_board(random), tuple(random.sample(OPEN_SQUARES, len(COLORS)))
        goals = tuple(range(len(board.goals)))


def _prove(puzzle: Puzzle, seconds: float, longest: int | None) -> Proven | None:
    moves = solve_puzzle(puzzle, seconds, longest).moves
    return None if moves is None or len(moves) < SHORTEST else Proven(puzzle, moves)
