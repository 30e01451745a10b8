"""A mistake in a declaration fails at import, naming the remedy; mypy finds those in the types."""

import subprocess
import sys

import pytest

import playhall
from playhall import DeclarationError
from scripts.generate_types import generated_files

PRELUDE = """
from playhall import *

game = Game("sample", seats=2)

class Table(State):
    count: int = 0

class Hand(State):
    cards: tuple[int, ...] = ()

class Go(Command):
    steps: int

class Went(Action):
    steps: int

table = game.common(Table)
hand = game.private(Hand)
"""


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        ('Game("My Game", seats=2)', "a-z"),
        ('Game("g", seats=(3, 2))', "fewest, most"),
        ('Game("g", seats=0)', "fewest, most"),
        ('Game("g", seats=2, start="manual")', '"ready"'),
        ('Game("g", seats=2, version=0)', "from 1 up"),
        ('Game("g", seats=2, grace_seconds=-1)', "grace_seconds"),
        ("game.common(dict)", "subclass of State"),
        ("game.server(Table)", "Rename the class"),
        ("class S(State):\n x: int\ngame.common(S)", "a default"),
        ("class S(State):\n x: int = None\ngame.common(S)", "of its own type"),
        ("class S(State):\n x: frozenset[int] = frozenset()\ngame.common(S)", "Use a tuple"),
        ("class S(State):\n x: Map[str, set[int]] = Map()\ngame.common(S)", "Use a tuple"),
        ("class S(State):\n x: dict[tuple[int, int], int] = {}\ngame.common(S)", "a string or a number"),
        ("class S(State):\n x: Map[tuple[int, ...], int] = Map()\ngame.common(S)", "a string or a number"),
        ("class Hid(Action):\n team: str\n@hand.reducer\ndef f(state, action: Hid): ...", "team=team_of"),
        ("@game.start_condition\ndef f(room): yield Went(1)", "yields nothing"),
        ("class P: ...\nclass S(State):\n x: P | None = None\ngame.common(S)", "subclass of State"),
        ("@table.reducer\ndef f(state, action): ...", "Annotate the last parameter"),
        ("@table.reducer\ndef f(state, action: Go): ...", "subclass of Action"),
        ("@table.reducer\ndef f(action: Went): ...", r"def f\(state, action"),
        ("@table.reducer\ndef f(state, action: Went): yield state", "not yield"),
        ("@table.reducer\ndef f(state, action: 'Later'): ...", "above the function"),
        ("@table.reducer\ndef f(state: Hand, action: Went): ...", "@hand.reducer"),
        ("@hand.reducer\ndef f(state, action: Went): ...", "reducer_for_all"),
        ("@members.reducer\ndef f(state, action: Went): ...", "slice of your own"),
        (
            "class S(State): ...\n@game.common(S, transient=True).reducer\n@table.reducer\n"
            "def f(state, action: Went): ...",
            "Split it in two",
        ),
        ("@game.command\nasync def f(room, command: Go): ...", "@game.job"),
        ("@game.command\n@game.command\ndef f(room, command: Go): ...", "already has a handler"),
        ("@game.action\nclass Started(Action): ...", "Rename yours"),
        ("game.action(Go)", "subclass of Action"),
        ("@game.timer\ndef f(room): yield Went(1)", r"@game.timer\(lambda"),
        ("game.timer(20)", r"@game.timer\(lambda"),
        ("game.job(None)", r"@game.job\(lambda"),
        ("game.bot('easy', when=True)", "when=lambda"),
        ("class S(State): ...\ngame.private(S, team='red')", "team=lambda"),
        ("game.on(Started)", "Name Started in the function's annotation"),
        ("game.command(Go)", "Name Go in the function's annotation"),
        ("table.reducer(Went)", "Name Went in the function's annotation"),
        ("@game.job(lambda room: 1)\ndef f(request): ...", "Annotate the job"),
        ("@game.bot('a', when=bool)\n@game.bot('a', when=bool)\ndef f(view): ...", "already has a bot"),
        ("game.upcast('Went', version=1)", r"Game\(version=2\)"),
        ("class S(State):\n x: int = 0\ngame.settings(S, presets={'Big': {'y': 1}})", "'Big'"),
    ],
)
def test_a_mistake_names_its_remedy(mistake, remedy):
    with pytest.raises(DeclarationError, match=remedy):
        exec(PRELUDE + mistake, {"__name__": playhall.__name__})


TYPED = """
@table.reducer
def walk(state: Table, action: Went) -> Table:
    replace(state, cuont=1)  # wrong
    replace(state, count="1")  # wrong
    state.count = 1  # wrong
    return replace(state, count=state.count + action.steps)

@game.command(anytime=True)
def go(room: Context, command: Go) -> Actions:
    cards: tuple[int, ...] = room[hand, room.player].cards
    scores: Map[str, int] = Map({"a": 1}).set("b", room[table].count + len(cards))
    scores.set("c", "3")  # wrong
    room[table].cards  # wrong
    room[table, room.player]  # wrong
    yield to(room.player, Went(command.steps))
    yield Went("far")  # wrong
    yield Went()  # wrong
    yield Go(1)  # wrong

@game.timer(lambda room: room[table].deadline)  # wrong
def late(room: Room) -> Actions:
    yield to(room.player, Finished())  # wrong

@table.reducer  # wrong
def confused(state: Table, action: Went) -> Hand:
    return Hand()
"""


def test_mypy_strict_rejects_each_wrong_line_and_no_other(tmp_path, cache):
    source = PRELUDE + TYPED
    (tmp_path / "sample.py").write_text(source)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache.mkdir("mypy-sample"), "sample.py"]
    output = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True).stdout
    rejected = {int(line.split(":")[1]) for line in output.splitlines() if ": error:" in line}
    wrong = {number for number, line in enumerate(source.splitlines(), 1) if line.endswith("# wrong")}
    assert rejected == wrong, output


def test_generated_types_are_not_stale():
    stale = [path for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run `make types`."


@pytest.mark.parametrize("names", [(playhall.Started, None), ("Begun", playhall.Started)])
def test_an_upcaster_that_is_given_a_class_is_refused_rather_than_never_run(names):
    game = playhall.Game("sample", seats=2, version=2)
    with pytest.raises(DeclarationError, match="takes names as text"):
        game.upcast(names[0], version=1, renamed_to=names[1])
