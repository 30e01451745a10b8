"""Draws a puzzle and its solution as terminal text that also reads without colour."""

from collections.abc import Sequence

from rich.text import Text

from ..solver import SIDE, Board, Move
from ..solver.board import EAST, SOUTH
from .puzzles import Puzzle

STYLES = {"red": "red", "green": "green", "blue": "bright_blue", "yellow": "yellow", "silver": "white"}
ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
# By the walls that meet at a corner: 1 above, 2 to the right, 4 below, 8 to the left.
CORNERS = "·╵╶└╷│┌├╴┘─┴┐┤┬┼"


def draw_board(puzzle: Puzzle, moves: Sequence[Move]) -> Text:
    """Robots are capital letters, the goal is in brackets, and a number marks where that move ends."""
    marks = {stop: (str(number), puzzle.colors[robot]) for number, robot, stop in _stops(puzzle, moves)}
    for color, square in zip(puzzle.colors, puzzle.robots, strict=True):
        marks[square] = (color[0].upper(), color)

    drawing = Text(no_wrap=True, overflow="crop")
    for y in range(puzzle.height + 1):
        for x in range(puzzle.width + 1):
            drawing.append_text(_corner(puzzle, x, y))
            if x < puzzle.width:
                drawing.append("───" if _wall_above(puzzle, x, y) else "   ")
        if y < puzzle.height:
            drawing.append("\n│")
            for x in range(puzzle.width):
                drawing.append_text(_square(puzzle, SIDE * y + x, marks))
                drawing.append("│" if _wall_left(puzzle, x + 1, y) else " ")
            drawing.append("\n")
    return drawing


def draw_moves(puzzle: Puzzle, moves: Sequence[Move]) -> list[Text]:
    steps = []
    for number, (robot, direction) in enumerate(moves, 1):
        color = puzzle.colors[robot]
        steps.append(
            Text.assemble(f"{number:>2}. ", (f"{ARROWS[direction]} {color} {direction}", STYLES[color]))
        )
    return steps


def _stops(puzzle: Puzzle, moves: Sequence[Move]) -> list[tuple[int, int, int]]:
    board, robots = Board(puzzle.walls), list(puzzle.robots)
    stops = []
    for number, (robot, direction) in enumerate(moves, 1):
        robots[robot] = board.slide(robots[robot], direction, robots)
        stops.append((number, robot, robots[robot]))
    return stops


def _square(puzzle: Puzzle, square: int, marks: dict[int, tuple[str, str]]) -> Text:
    label, color = marks.get(square, ("", ""))
    has_robot = square in puzzle.robots
    if square == puzzle.goal_square:
        goal_color = "*" if puzzle.goal_robot is None else puzzle.colors[puzzle.goal_robot]
        goal_style = f"bold {STYLES.get(goal_color, 'magenta')}"
        inside = (label, f"bold {STYLES[color]}") if has_robot else (goal_color[0], goal_style)
        return Text.assemble(("[", goal_style), inside, ("]", goal_style))
    if not label:
        return Text("   ")
    return Text(f"{label:^3}", f"bold reverse {STYLES[color]}" if has_robot else STYLES[color])


def _corner(puzzle: Puzzle, x: int, y: int) -> Text:
    """The top left corner of the square at x, y."""
    arms = (
        _wall_left(puzzle, x, y - 1)
        | _wall_above(puzzle, x, y) << 1
        | _wall_left(puzzle, x, y) << 2
        | _wall_above(puzzle, x - 1, y) << 3
    )
    return Text(CORNERS[arms], "" if arms else "dim")


def _wall_above(puzzle: Puzzle, x: int, y: int) -> bool:
    return 0 <= x < puzzle.width and (y == 0 or bool(puzzle.walls[SIDE * (y - 1) + x] & SOUTH))


def _wall_left(puzzle: Puzzle, x: int, y: int) -> bool:
    return 0 <= y < puzzle.height and (x == 0 or bool(puzzle.walls[SIDE * y + x - 1] & EAST))
