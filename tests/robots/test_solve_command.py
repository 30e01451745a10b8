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
from playhall.games.robots.solve.puzzles import LINE_BYTES_MAX, BadPuzzle, Puzzle, read_puzzles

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
    assert "out of budget" in run("-", "--budget", "0.001", text=KNOWN[117]).stdout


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
        (line(walls=[[0] * 16] * 15), "length >= 16 - at `$.walls`"),
        (line(walls=[[16] * 16] * 16), "<= 15 - at `$.walls[0][0]`"),
        (line(walls=[[2] * 16] * 16), "between [0, 0] and [1, 0] is set on one side only"),
        (line(robots={"red": [16, 0]}), "the red robot"),
        (line(robots={"red": [1, 1], "blue": [1, 1]}), "two robots stand on [1, 1]"),
        (line(robots={"red": [1, 1], "RED": [2, 2]}), "two red robots"),
        (line().replace("blue", "red"), "'red' is given twice"),
        (line(robots={"red": [1, 1], "pink": [2, 2]}), "unknown colour 'pink'"),
        (line(robots={"blue": [1, 1]}), "there is no red robot"),
        (line(id="x" * LINE_BYTES_MAX * 3), "longer than 65536 bytes"),
        ("\udcff", "not UTF-8"),
    ],
    ids=range(15),
)
def test_a_bad_puzzle_is_reported_and_the_rest_are_solved(bad, cause):
    result = run("-", "--json", text=f"{line()}\n\n{bad}\n{line()}\n".encode(errors="surrogateescape"))
    assert result.stdout == ANSWER * 2
    assert result.stderr.startswith("line 3: ")
    assert cause in result.stderr
    assert result.exit_code == 1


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
