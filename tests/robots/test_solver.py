import json
import os
import random
import shutil
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from playhall.games.robots import solver
from playhall.games.robots.solve.puzzles import read_puzzles
from playhall.games.robots.solver import Move, Result, solve

PUZZLE_FILE = Path(__file__).with_name("puzzles.jsonl")
with PUZZLE_FILE.open("rb") as file:
    PUZZLES = {puzzle.id: puzzle for puzzle in read_puzzles(file)}

OPEN_BOARD = [0] * 256
# The oracle below shares no code with the solver.
HEADINGS = {"up": (1, 0, -1), "right": (2, 1, 0), "down": (4, 0, 1), "left": (8, -1, 0)}


def lane(walls, square, direction):
    """The squares from this one to the next wall."""
    wall, dx, dy = HEADINGS[direction]
    y, x = divmod(square, 16)
    while not walls[16 * y + x] & wall and 0 <= x + dx < 16 and 0 <= y + dy < 16:
        x, y = x + dx, y + dy
        yield 16 * y + x


def moved(robots, robot, squares):
    after = list(robots)
    for square in squares:
        if square in robots:
            break
        after[robot] = square
    return tuple(after)


def played(walls, robots, moves):
    for robot, direction in moves:
        robots = moved(robots, robot, lane(walls, robots[robot], direction))
    return robots


def breadth_first(walls, robots, goal_robot, depth_max):
    """The fewest moves to each square that the goal robot can reach, and whether that is all of them."""
    fewest, seen, layer = {robots[goal_robot]: 0}, {robots}, {robots}
    lanes = [[list(lane(walls, square, direction)) for direction in HEADINGS] for square in range(256)]
    for depth in range(1, depth_max + 1):
        layer = {
            moved(position, robot, squares)
            for position in layer
            for robot, start in enumerate(position)
            for squares in lanes[start]
            if squares and squares[0] not in position
        } - seen
        seen |= layer
        for position in layer:
            fewest.setdefault(position[goal_robot], depth)
        if not layer:
            break
    return fewest, not layer


def add_wall(walls, square, step):
    walls[square] |= 2 if step == 1 else 4
    walls[square + step] |= 8 if step == 1 else 1


def random_room(chance, side, robot_count):
    """Random walls and robots in the top left `side` by `side` squares, which are walled off."""
    walls = [0] * 256
    squares = [16 * y + x for y in range(side) for x in range(side)]
    density = chance.uniform(0.03, 0.25)
    for square in squares:
        for step, place in ((1, square % 16), (16, square // 16)):
            if place < 15 and (place == side - 1 or chance.random() < density):
                add_wall(walls, square, step)
    return walls, tuple(chance.sample(squares, robot_count)), squares


def solve_puzzle(name, **budget):
    puzzle = PUZZLES[name]
    return solve(puzzle.walls, puzzle.robots, puzzle.goal_robot, puzzle.goal_square, **budget)


def test_the_build_compiled_the_solver():
    assert solver.COMPILED


@pytest.mark.parametrize("name", PUZZLES)
def test_finds_the_known_optimum(name):
    puzzle, result = PUZZLES[name], solve_puzzle(name)
    if puzzle.optimal is None:
        assert result == Result("unsolvable", None)
    else:
        assert (result.status, len(result.moves)) == ("solved", puzzle.optimal)
        assert played(puzzle.walls, puzzle.robots, result.moves)[puzzle.goal_robot] == puzzle.goal_square


@pytest.mark.parametrize(
    ("robot_count", "side", "depth_max"),
    [(1, 16, 99), (2, 16, 99), (3, 16, 8), (4, 16, 6), (5, 16, 5), (3, 5, 99), (4, 4, 99), (5, 3, 99)],
)
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_breadth_first_search(monkeypatch, seed, robot_count, side, depth_max):
    chance = random.Random(f"{seed} {robot_count} {side}")
    walls, robots, squares = random_room(chance, side, robot_count)
    goal_robot = chance.randrange(robot_count)
    fewest, complete = breadth_first(walls, robots, goal_robot, depth_max)
    farthest = sorted(fewest, key=fewest.get)[-2:]
    for attempt, goal in enumerate(farthest + chance.sample(squares, 6)):
        # Small searches would never reach the better bounds, so bring those in early.
        monkeypatch.setattr(solver, "PAIRS_FROM_STATES", chance.choice([0, 10, 4000]))
        monkeypatch.setattr(solver, "TRIPLES_FROM_STATES", chance.choice([0, 30]) if attempt == 1 else 10**9)
        result = solve(walls, robots, goal_robot, goal, max_moves=None if complete else depth_max)
        if goal in fewest:
            assert len(result.moves) == fewest[goal]
            assert played(walls, robots, result.moves)[goal_robot] == goal
        elif complete:
            assert result == Result("unsolvable")
        else:
            assert result.moves is None


def breadth_first_with_turns(walls, robots, depth_max):
    """The fewest moves by (robot, square, whether it has turned), and whether that is all of them."""
    layer = {(robots, (frozenset(),) * len(robots))}
    fewest, seen = {}, set(layer)
    lanes = [{way: list(lane(walls, square, way)) for way in HEADINGS} for square in range(256)]
    for depth in range(depth_max + 1):
        for position, axes in layer:
            for robot, square in enumerate(position):
                fewest.setdefault((robot, square, len(axes[robot]) == 2), depth)
        if depth < depth_max:
            layer = {
                (after, (*axes[:robot], axes[robot] | {way in ("up", "down")}, *axes[robot + 1 :]))
                for position, axes in layer
                for robot, start in enumerate(position)
                for way, squares in lanes[start].items()
                if (after := moved(position, robot, squares)) != position
            } - seen
            seen |= layer
    return fewest, not layer


@pytest.mark.parametrize(
    ("robot_count", "side", "depth_max"), [(1, 16, 99), (2, 7, 99), (3, 16, 6), (5, 16, 4), (3, 3, 99)]
)
@pytest.mark.parametrize("seed", range(3))
def test_the_two_rules_agree_with_breadth_first_search(monkeypatch, seed, robot_count, side, depth_max):
    chance = random.Random(f"rules {seed} {robot_count} {side}")
    walls, robots, squares = random_room(chance, side, robot_count)
    fewest, complete = breadth_first_with_turns(walls, robots, depth_max)
    # The turn matters only for a goal in line with its robot, or under it.
    in_line = [square for robot, square, turned in fewest if robot == 0 and not turned]
    goals = in_line[:5] + in_line[-2:] + chance.sample(squares, 4)
    for attempt, (goal, (taker, must_turn)) in enumerate(
        product(goals, [(None, False), (0, True), (None, True)])
    ):
        monkeypatch.setattr(solver, "PAIRS_FROM_STATES", chance.choice([0, 10, 4000]))
        monkeypatch.setattr(solver, "TRIPLES_FROM_STATES", 0 if attempt in (4, 5) else 10**9)
        lengths = [
            moves
            for (robot, square, turned), moves in fewest.items()
            if square == goal and taker in (None, robot) and turned >= must_turn
        ]
        result = solve(
            walls, robots, taker, goal, must_turn=must_turn, max_moves=None if complete else depth_max
        )
        if not lengths:
            assert result.moves is None and (result.status == "unsolvable" or not complete)
            continue
        assert len(result.moves) == min(lengths)
        arrived = played(walls, robots, result.moves).index(goal)
        axes = {way in ("up", "down") for robot, way in result.moves if robot == arrived}
        assert taker in (None, arrived) and (len(axes) == 2 or not must_turn)


def test_moves_already_made_count_towards_the_turn():
    def rest(*made):
        return solve(OPEN_BOARD, [16], 0, 15, must_turn=True, after=[Move(0, way) for way in made]).moves

    assert rest("up") == (Move(0, "right"),)
    assert rest("up", "right") == ()
    assert len(rest("left")) == 2  # A blocked move is no move.


def test_a_robot_on_its_goal_needs_no_moves():
    assert solve(OPEN_BOARD, [5, 40], 1, 40) == Result("solved", ())


def test_moves_name_robots_by_their_index():
    assert solve(OPEN_BOARD, [200, 5, 0], 2, 4) == Result("solved", (Move(2, "right"),))


def test_a_lone_robot_cannot_stop_in_the_open():
    assert solve(OPEN_BOARD, [0], 0, 16 * 7 + 7) == Result("unsolvable")


def test_unsolvable_is_proved_by_trying_everything():
    # In a corridor the helper can only ever stop the goal robot next to an end, though the bounds allow more.
    walls = [4] * 16 + [1] * 16 + [0] * 224
    assert solve(walls, [0, 15], 0, 7) == Result("unsolvable")
    assert solve(walls, [0, 15], 0, 7, max_moves=1) == Result("out_of_budget")


def test_a_maze_may_take_more_moves_than_a_bound_can_count():
    # One winding corridor through every square, in which two robots can do little but follow each other.
    order = [
        16 * y + x
        for band in range(8)
        for step, x in enumerate(range(16) if band % 2 == 0 else range(15, -1, -1))
        for y in ((2 * band, 2 * band + 1) if step % 2 == 0 else (2 * band + 1, 2 * band))
    ]
    walls = [15] * 256
    bits = {-16: 1, 1: 2, 16: 4, -1: 8}
    for place, square in enumerate(order[1:], 1):
        before = order[place - 1] if square - order[place - 1] in bits else square - 16
        walls[before] &= ~bits[square - before]
        walls[square] &= ~bits[before - square]
    robots = (order[0], order[1])
    fewest, _ = breadth_first(walls, robots, 0, 999)
    goal = max(fewest, key=fewest.get)
    assert fewest[goal] > 255
    assert len(solve(walls, robots, 0, goal).moves) == fewest[goal]


@pytest.mark.parametrize(
    ("budget", "limit"),
    [
        ({"seconds": 0.001}, "time"),
        ({"megabytes": 1}, "memory"),
        ({"megabytes": 0.01}, "memory"),
        ({"max_moves": 9}, "moves"),
    ],
)
def test_running_out_is_not_called_unsolvable(budget, limit):
    result = solve_puzzle("p118", **budget)
    assert (result, result.ran_out) == (("out_of_budget", None), limit)


def test_max_moves_admits_a_solution_of_that_length():
    assert len(solve_puzzle("p050", max_moves=8).moves) == 8
    assert solve_puzzle("p050", max_moves=7).status == "out_of_budget"


def test_a_small_memory_budget_does_without_the_biggest_table():
    assert len(solve_puzzle("p109", megabytes=25).moves) == 15


def test_progress_rises_to_the_optimum():
    reports = []
    solve_puzzle("p050", progress=reports.append)
    assert reports == sorted(set(reports))
    assert len(reports) > 2
    assert reports[-1] == 8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0] * 255, [0], 0, 1), "256 squares"),
        (([16] + [0] * 255, [0], 0, 1), "0 to 15"),
        (([2] + [0] * 255, [0], 0, 1), r"between \[0, 0\] and \[1, 0\] is set on one side"),
        ((OPEN_BOARD, [], 0, 1), "1 to 5 robots"),
        ((OPEN_BOARD, [1, 2, 3, 4, 5, 6], 0, 1), "1 to 5 robots"),
        ((OPEN_BOARD, [17, 17], 0, 1), r"two robots stand on \[1, 1\]"),
        ((OPEN_BOARD, [256], 0, 1), "off the board"),
        ((OPEN_BOARD, [0], 0, -1), "off the board"),
        ((OPEN_BOARD, [0], 1, 1), "robot 1"),
    ],
)
def test_refuses_a_position_that_cannot_exist(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        solve(*arguments)


def test_ctrl_c_stops_the_compiled_search():
    # Stopping in the middle of an open board takes a long search.
    script = """if True:
        import signal
        from playhall.games.robots.solver import solve
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, lambda *_: print("searching", flush=True))
        def progress(moves):
            if moves == 10:
                signal.setitimer(signal.ITIMER_REAL, 0.01)
        print(solve([0] * 256, [0, 1, 15, 240, 255], 0, 119, seconds=170, megabytes=1000, progress=progress))
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        assert process.stdout.readline() == "searching\n"
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert output == ""
    assert "KeyboardInterrupt" in errors


def test_the_source_gives_the_same_answers_uncompiled_and_without_cython(tmp_path):
    shutil.copytree(Path(solver.__file__).parent, tmp_path / "solver", ignore=shutil.ignore_patterns("*.so"))
    script = """if True:
        import json, sys, solver
        print(json.dumps([solver.COMPILED, *(solver.solve(*p, seconds=s) for p, s in json.load(sys.stdin))]))
    """
    seconds = {"p003": 99, "p020": 99, "p037": 99, "p044": 99, "p119": 99, "p118": 0.2}
    questions = [
        ((p.walls, p.robots, p.goal_robot, p.goal_square), seconds[name])
        for name in seconds
        for p in [PUZZLES[name]]
    ]
    run = subprocess.run(
        [sys.executable, "-S", "-c", script],  # No site-packages, so no Cython.
        input=json.dumps(questions).encode(),
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        check=True,
    )
    expected = [False, *(solve_puzzle(name) for name in list(seconds)[:-1]), Result("out_of_budget")]
    assert run.stdout.decode().strip() == json.dumps(expected)
