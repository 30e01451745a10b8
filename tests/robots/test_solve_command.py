import io
import json
from importlib.metadata import entry_points
from pathlib import Path

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from playhall.games.robots import solver
from playhall.games.robots.solve.puzzles import BadPuzzle, Puzzle, read_puzzles
from playhall.games.robots.solve.records import ARRAY_BYTES_MAX, PUZZLE_BYTES_MAX

KNOWN = Path(__file__).with_name("puzzles.jsonl").read_text().splitlines()
PUZZLE = {
    "id": "corner",
    "walls": [[0] * 16] * 16,
    "robots": {"red": [0, 2], "blue": [4, 0]},
    "goal": {"color": "red", "at": [3, 0]},
}
ANSWER = (
    '{"id":"corner","moves":[{"color":"red","direction":"up"},{"color":"red","direction":"right"}],'
    '"status":"solved"}\n'
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def line(**changes):
    return json.dumps(PUZZLE | changes)


def run(*arguments, text="", env=None):
    app = typer.Typer()
    app.command()(entry_points(group="playhall.commands")["solve"].load())
    return CliRunner().invoke(app, arguments, input=text, env=env, catch_exceptions=False)


def read(data):
    return list(read_puzzles(io.BytesIO(data)))


def test_prints_a_line_of_json_per_puzzle(tmp_path):
    file = tmp_path / "puzzles.jsonl"
    file.write_text(f"{line()}\n{KNOWN[118]}\n")
    result = run(str(file), "--json")
    assert result.stdout == ANSWER + '{"id":"p119","moves":null,"status":"unsolvable"}\n'
    assert (result.exit_code, result.stderr) == (0, "")


def test_each_puzzle_has_a_budget_of_its_own():
    result = run("-", "--json", "--memory", "1", text=f"{KNOWN[117]}\n{line()}")
    assert result.stdout == '{"id":"p118","moves":null,"status":"out_of_budget"}\n' + ANSWER
    assert result.exit_code == 0
    assert result.stderr == "p118: memory ran out; try a higher --memory\n"
    assert "out of budget: time ran out" in run("-", "--budget", "0.001", text=KNOWN[117]).stdout


@pytest.mark.parametrize("budget", ["0", "-1", "nan", "soon"])
def test_refuses_a_budget_that_is_no_time(budget):
    result = run("-", "--budget", budget, text=line())
    assert (result.exit_code, result.stdout) == (2, "")


def test_an_id_is_optional():
    unnamed = json.dumps({key: value for key, value in PUZZLE.items() if key != "id"})
    assert json.loads(run("-", "--json", text=unnamed).stdout)["id"] is None
    assert run("-", text=f"\n{unnamed}").stdout.startswith("line 2: red to [3, 0], solved in 2 moves")


def test_draws_the_board_and_the_solution():
    walls = [[0] * 16 for _ in range(16)]
    walls[1][1], walls[1][2], walls[2][1] = 6, 8, 1
    rows = run("-", text=line(walls=walls)).stdout.splitlines()
    assert [row[:21] for row in rows[1:7]] == [
        "┌────────────────────",
        "│ 1          [r]  B  ",
        "│   ·   ╷   ·   ·   ·",
        "│       │            ",
        "│   ╶───┘   ·   ·   ·",
        "│ R                  ",
    ]
    assert rows[34].split() == ["1.", "↑", "red", "up", "2.", "→", "red", "right"]


def test_says_when_the_file_claims_another_optimum():
    assert "solved in 2 moves, though the file says 3" in run("-", text=line(optimal=3)).stdout
    assert "the file says" not in run("-", text=line(optimal=2)).stdout


def test_shows_progress_on_a_terminal():
    result = run("-", "--json", text=line(), env={"TTY_COMPATIBLE": "1", "TERM": "xterm"})
    assert "corner: trying 2 moves" in result.stderr
    assert result.stdout == ANSWER


def test_says_when_it_is_uncompiled(monkeypatch):
    monkeypatch.setattr(solver, "COMPILED", False)
    result = run("-", "--json", text=line())
    assert "uncompiled" in result.stderr
    assert result.stdout == ANSWER


def test_text_from_the_file_cannot_drive_the_terminal():
    result = run("-", text=line(id="[bold]\x1b[2J") + "\n" + line(robots={"\x1b[2J": [0, 0]}))
    assert result.stdout.startswith(r"[bold]\x1b[2J: red")
    assert "\x1b" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{nope", "(column 2)"),
        ("[]", "Expected `object`"),
        ('{"id":"x"}', "missing required field `walls`"),
        ('{"note":' + "[" * 30_000, "nested too deeply"),
        (line(walls=[[0] * 20] * 17), "the board is 20 by 17 squares, and the solver takes up to 16 by 16"),
        (line(walls=[]), "the board has no squares"),
        (line(walls=[[0] * 16, [0] * 15]), "walls[1] has 15, not 16"),
        (line(walls=[[0] * 4] * 3), "the blue robot is off the board at [4, 0]; x runs from 0 to 3"),
        (line()[:200], "not a whole puzzle"),
        (line(walls=[[16] * 16] * 16), "<= 15 - at `$.walls[0][0]`"),
        (line(robots={"red": [1.5, 0]}), "Expected `int`, got `float` - at `$.robots"),
        (line(robots={"red": [16, 0]}), "the red robot"),
        (line(robots={"red": [1, 1], "blue": [1, 1]}), "two robots stand on [1, 1]"),
        (line(robots={"red": [1, 1], "RED": [2, 2]}), "two red robots"),
        (line().replace("blue", "red"), "'red' is given twice"),
        (line(robots={"red": [1, 1], "pink": [2, 2]}), "unknown colour 'pink'"),
        (line(robots={"blue": [1, 1]}), "there is no red robot"),
        (line(id="x" * PUZZLE_BYTES_MAX * 3), "longer than 65536 bytes"),
        ("\udcff", "not UTF-8"),
    ],
    ids=range(19),
)
def test_a_bad_puzzle_is_reported_and_the_rest_are_solved(bad, cause):
    result = run("-", "--json", text=f"{line()}\n\n{bad}\n{line()}\n".encode(errors="surrogateescape"))
    assert result.stdout == ANSWER * 2
    assert result.stderr.startswith("line 3: ")
    assert cause in result.stderr
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("text", "puzzles"),
    [
        (json.dumps(PUZZLE, indent=2), 1),
        ("\ufeff\r\n" + json.dumps(PUZZLE, indent="\t").replace("\n", "\r\n"), 1),
        (f"{json.dumps(PUZZLE, indent=0)}\n{line()}\n{json.dumps(PUZZLE, indent=4)}", 3),
        (json.dumps([PUZZLE] * 100), 100),
        ("\ufeff\n " + json.dumps([PUZZLE] * 2, indent=2), 2),
        (f"[\n{line()},\n{line()}\n]\n", 2),
        (line(walls=[[0.0] * 16] * 16, goal={"color": "red", "at": [3.0, 0.0]}, optimal=2.0), 1),
        (line().replace("walls", "Walls").replace('"at"', '"AT "'), 1),
    ],
    ids=range(8),
)
def test_reads_arrays_indented_objects_and_whole_floats(text, puzzles):
    result = run("-", "--json", text=text)
    assert (result.stdout, result.stderr, result.exit_code) == (ANSWER * puzzles, "", 0)


def test_a_fault_in_an_array_or_an_indented_object_is_placed():
    result = run("-", "--json", text=json.dumps([PUZZLE, {"id": "x"}, PUZZLE]))
    assert (result.stdout, result.exit_code) == (ANSWER * 2, 1)
    assert result.stderr.startswith("puzzle 2: Object missing required field `walls`")
    broken = json.dumps(PUZZLE, indent=2).replace('"corner",', '"corner"')
    result = run("-", "--json", text=f"{line()}\n{broken}\n{line()}")
    assert result.stdout == ANSWER * 2
    assert result.stderr == "line 4: not a whole puzzle in JSON: Expecting ',' delimiter (column 3)\n"
    assert run("-", text=f"[\n{line()}\n{line()}]").stderr.startswith("line 3: not one array of puzzles")
    (huge,) = read(b"[" + b" " * ARRAY_BYTES_MAX + b"]")
    assert "write one puzzle a line" in huge.cause


@pytest.mark.parametrize("text", ["", "\ufeff\r\n \n", "[]"])
def test_a_file_without_puzzles_is_called_that(text):
    result = run("-", text=text)
    assert (result.stdout, result.stderr, result.exit_code) == ("", "The file has no puzzles.\n", 1)


def test_a_small_board_ends_at_its_own_edge_and_a_wall_needs_only_one_side():
    small = {"robots": {"red": [0, 0]}, "goal": {"color": "red", "at": [1, 1]}}
    for walls in ([[0, 2, 0, 0], [0, 0, 0, 0]], [[0, 0, 8, 0], [0, 0, 0, 0]]):
        assert run("-", text=line(walls=walls, **small)).stdout.splitlines()[1:7] == [
            "┌───────┬───────┐",
            "│ R   1 │       │",
            "│   ·   ╵   ·   │",
            "│    [r]        │",
            "└───────────────┘",
            " 1. → red right   2. ↓ red down",
        ]


def test_each_ignored_field_gets_one_warning():
    barred = json.dumps(PUZZLE | {"barriers": [{"at": [1, 1]}]}, indent=1)
    shaped = line(barriers=[], goal=PUZZLE["goal"] | {"shape": "moon"})
    result = run("-", "--json", text=f"{shaped}\n{barred}\n{shaped}")
    assert (result.stdout, result.exit_code) == (ANSWER * 3, 0)
    assert [warning.split("'")[1] for warning in result.stderr.splitlines()] == ["barriers", "goal.shape"]


def test_the_two_rules_come_from_the_file_or_from_options():
    def verdict(*options, color="red", **changes):
        text = line(goal={"color": color, "at": [15, 0]}, robots={"red": [0, 2], "blue": [4, 0]}, **changes)
        return run("-", *options, text=text).stdout.split(" (")[0].removeprefix("corner: ")

    assert verdict() == "red to [15, 0], solved in 2 moves"
    assert verdict(color="Any") == "any robot to [15, 0], solved in 1 move"
    assert verdict("--any-robot", optimal=2) == verdict(color="any")
    assert verdict(color="blue", must_turn=True) == "blue to [15, 0] with a turn, solved in 3 moves"
    assert verdict("--must-turn", color="any") == "any robot to [15, 0] with a turn, solved in 2 moves"


def test_a_missing_file_is_named():
    result = run("nowhere.jsonl")
    assert result.exit_code == 2
    assert "nowhere.jsonl" in result.stderr


def test_utf_16_is_refused_once_with_the_remedy():
    assert read(f"{line()}\n{line()}\n".encode("utf-16")) == [
        BadPuzzle(1, "the file is UTF-16; save it as UTF-8")
    ]


@seeded
@given(
    clean=st.sampled_from(KNOWN),
    mark=st.sampled_from(["", "\ufeff"]),
    ending=st.sampled_from(["\n", "\r\n", " \r\n\t\r\n", ""]),
    case=st.sampled_from([str.upper, str.title, lambda color: f" {color} "]),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(clean, mark, ending, case):
    typed = json.loads(clean)
    typed["robots"] = {case(color): at for color, at in typed["robots"].items()}
    typed["goal"]["color"] = case(typed["goal"]["color"])
    (expected,) = read(clean.encode())
    assert isinstance(expected, Puzzle)
    assert read(f"{mark}{json.dumps(typed)}{ending}".encode()) == [expected]


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 16) | st.floats() | st.sampled_from(["red", "blue", ""]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["red", "blue", "color", "at"]), inner)
    ),
    max_leaves=6,
)
WRONG_FIELDS = st.builds(
    lambda field, value: line(**{field: value}).encode(), st.sampled_from([*PUZZLE, "optimal"]), JSON_VALUES
)
WRONG_BYTES = st.builds(
    lambda at, cut, noise: KNOWN[0].encode()[:at] + noise.replace(b"\n", b"") + KNOWN[0].encode()[at + cut :],
    st.integers(0, len(KNOWN[0])),
    st.integers(0, 3),
    st.binary(max_size=4) | st.sampled_from([b"1", b"-", b'"', b"]", b","]),
)


@seeded
@given(WRONG_FIELDS | WRONG_BYTES)
def test_a_damaged_line_is_refused_or_solvable_and_spares_its_neighbours(damaged):
    before, item, after = read(b"\n".join([line().encode(), damaged, line().encode()]))
    assert (before.id, item.line, after.id) == ("corner", 2, "corner")
    if isinstance(item, BadPuzzle):
        assert item.cause
    else:
        assert solver.solve(item.walls, item.robots, item.goal_robot, item.goal_square, max_moves=3).status
