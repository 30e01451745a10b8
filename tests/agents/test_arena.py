"""`playhall arena`, through real processes."""

import json
import os
import signal
from collections import Counter

import pytest

from playhall import Game
from playhall.arena.standings import interval
from playhall.arena.tournament import lineup
from playhall.games.tictactoe import game as tictactoe
from playhall.testing import assert_replays
from tests.agents.fresh import HERE
from tests.support.command import Forked, playhall
from tests.support.server import eventually

STUDENTS = """
import os, random
import playhall
from tricks import Play, stock

def lowest(view):
    print("thinking")
    return view.moves[0]

def fickle(view):
    return random.choice(view.moves)

def raises(view):
    return 1 / 0

def loops(view):
    while True:
        pass

def quits(view):
    os._exit(3)

def idles(view):
    return None

def invents(view):
    return next(Play(card) for card in range(16) if Play(card) not in view.moves)

def renames(view):
    return playhall.Rename("Winner")

def peeks(view):
    return view[stock]
"""


def arena(*arguments, cwd="."):
    done = playhall("arena", *arguments, "--json", cwd=cwd)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def course(tmp_path):
    (tmp_path / "tricks.py").write_text((HERE / "tricks.py").read_text())
    (tmp_path / "students.py").write_text(STUDENTS)
    return tmp_path


def test_a_games_own_bot_meets_a_built_in_one_and_each_game_is_saved(tmp_path):
    done = playhall(
        "arena", "tictactoe", "Perfect", "random", "--games", 10, "--save", tmp_path, "--workers", 1
    )
    heading, first, second = (line.split() for line in done.stdout.splitlines())
    assert heading[:5] == ["Bot", "Games", "Wins", "Draws", "Losses"] and "10 of 10 games" in done.stderr
    assert (first[0], first[4], second[0], second[2]) == ("perfect", "0", "random", "0")
    ends = [assert_replays(tictactoe, tmp_path / f"tictactoe-{seed}.jsonl").members for seed in range(10)]
    assert [end.people[end.seats[0]].name for end in ends] == ["perfect", "random"] * 5
    assert sum(bool(end.winners) for end in ends) == int(first[2])
    again = playhall("arena", "tictactoe", "easy", "easy", "--save", tmp_path)
    assert again.returncode == 1 and "--force" in again.stderr


def test_search_beats_random_at_a_game_that_declares_nothing():
    results = arena(HERE / "four.py", "search", "random", "--games", 4, "--playouts", 100)
    assert (results["games"], results["wins"], results["draws"]) == (4, {"search": 4, "random": 0}, 0)


def test_a_seed_gives_the_same_games_on_any_number_of_cores(course):
    def games(folder, *options):
        bots = "students.py:lowest", "students.py:fickle", "random"
        arena("tricks.py", *bots, "--set", "cards=2", "--save", folder, *options, cwd=course)
        return {path.name: path.read_text() for path in (course / folder).iterdir()}

    many = games("many", "--games", 6, "--workers", 2)
    assert len(set(many.values())) == 6 and '"cards":2' in many["tricks-0.jsonl"]
    assert games("one", "--games", 1, "--seed", 4) == {"tricks-4.jsonl": many["tricks-4.jsonl"]}


@pytest.mark.parametrize(
    ("bot", "reason", "message"),
    [
        ("raises", "raised", "students.py, line"),
        ("loops", "stalled", "more than 2 s"),
        ("quits", "raised", "process ended"),
        ("idles", "stalled", "returned None"),
        ("invents", "cheated", "not_held"),
        ("renames", "cheated", "no move of this game"),
        ("peeks", "raised", "cannot see the server slice"),
    ],
)
def test_a_bot_that_misbehaves_loses_and_is_named(course, bot, reason, message):
    name = f"students.py:{bot}"
    results = arena("tricks.py", name, "random", "--games", 2, "--workers", 1, cwd=course)
    assert results["wins"] == {name: 0, "random": 2}
    assert [(each["bot"], each["reason"]) for each in results["forfeits"]] == [(name, reason)] * 2
    assert message in results["forfeits"][0]["message"]


def test_a_policys_observations_are_laid_out_before_its_clock_starts(course):
    (course / "policy.py").write_text(
        "from tricks import game\n"
        "from playhall.agents import pettingzoo_env\n"
        "trained = pettingzoo_env(game, observe=lambda view: 1 / 0).bot(print)\n"
    )
    done = playhall("arena", "tricks.py", "policy.py:trained", "random", "--games", 1, cwd=course)
    assert "could not be loaded. ZeroDivisionError" in done.stderr


def test_a_fault_in_the_rules_is_blamed_on_no_bot(course):
    rules = course / "tricks.py"
    rules.write_text(rules.read_text().replace("key=now.trick.get", "key=None, default=1 / 0"))
    done = playhall("arena", rules, "random", "random", "--games", 1)
    assert done.returncode == 1 and "A fault in the rules ended 1 game (seed 0). clear failed" in done.stdout


def test_ctrl_c_shows_the_games_so_far(tmp_path):
    out, err = tmp_path / "out", tmp_path / "err"
    arguments = "arena", "tictactoe", "easy", "random", "--games", 10**9, "--save", tmp_path, "--json"
    process = Forked(arguments, out, err, env=os.environ)
    try:
        eventually(lambda: len(list(tmp_path.glob("*.jsonl"))) > 1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
    assert json.loads(out.read_text())["games"] > 0 and "Traceback" not in err.read_text()


def test_a_game_that_goes_on_too_long_is_a_draw():
    results = arena("tictactoe", "random", "random", "--games", 2, "--moves", 3, "--workers", 1)
    assert (results["wins"], results["unfinished"]) == ({"random": 0, "random#2": 0}, [0, 1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search"], "declines Tricks: the game has hidden state"),
        (["rnadom"], "Use random, search or file.py:function"),
        (["absent.py:play"], "There is no file absent.py"),
        (["students.py:absent"], "no function named 'absent'"),
        (["random", "--set", "cards=9"], "cards"),
        (["random", "--think-seconds", "nan"], "above 0"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(course, arguments, message):
    done = playhall("arena", "tricks.py", "random", *arguments, "--workers", 1, cwd=course)
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("seats", "bots"), [(2, "ab"), (2, "abc"), (3, "ab"), (4, "ab"), ((2, 4), "abc"), (1, "ab")]
)
def test_every_bot_has_every_seat_equally_often(seats, bots):
    game = Game("seats", seats=seats)
    counts = Counter(place for seed in range(24) for place in enumerate(lineup(game, bots, seed)))
    assert len(set(counts.values())) == 1 and {bot for _, bot in counts} == set(bots)


def test_intervals_are_wilsons():
    assert interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
