"""`playhall check`, on the bundled games and on an author's folder."""

import pytest

from playhall.loading import installed_games, load_game
from playhall.testing.checker.budget import check
from playhall.testing.checker.finding import checks_for
from tests.support.command import playhall


@pytest.mark.parametrize("name", sorted(installed_games()))
def test_a_bundled_game_passes_with_every_command_accepted_and_every_secret_varied(name):
    report = check(checks_for(load_game(name)), games=16, moves=80)
    assert (report.problems, report.notes()) == ([], []), report


GAME = """
from playhall import *

game = Game("coin", seats=2)

class Coin(State):
    side: int = 0

class Tossed(Action):
    side: int

@game.server(Coin).reducer
def keep(state, action: Tossed):
    return Coin(action.side)

@game.on
def toss(room, action: Started):
    yield to(ALL, Tossed(room.random.randrange(2)))
"""
CHECKS = """
from {module} import Tossed, game
from playhall.testing import Checks

checks = Checks(game)
checks.secret(Tossed, "side")
"""


def run_check(folder, *arguments):
    return playhall("check", *arguments, cwd=folder)


@pytest.mark.parametrize(
    ("file", "module", "source"),
    [("game.py", "game", "coin"), ("rules.py", "rules", "coin/rules.py"), ("__init__.py", ".", "coin")],
)
def test_it_finds_the_checks_beside_a_game_and_says_how_to_see_a_leak_again(tmp_path, file, module, source):
    (tmp_path / "coin").mkdir()
    (tmp_path / "coin" / file).write_text(GAME)
    (tmp_path / "coin/checks.py").write_text(CHECKS.format(module=module))
    first = run_check(tmp_path, source, "--moves", "10", "--workers", "2" if file == "game.py" else "1")
    assert first.returncode == 1, first.stderr
    assert "Tossed.side reaches" in first.stdout
    again = run_check(tmp_path, *first.stdout.split("playhall check ")[-1].split())
    assert again.stdout.split("Played")[0] == first.stdout.split("Played")[0]


def test_a_game_needs_no_checks_file_and_a_wrong_one_gets_one_line(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    passed = run_check(tmp_path, ".", "--games", "3")
    assert passed.returncode == 0
    assert "Played 3 games of coin" in passed.stdout

    (tmp_path / "checks.py").write_text(CHECKS.format(module="game").replace('"side"', '"face"'))
    failed = run_check(tmp_path, ".")
    assert failed.returncode == 1
    assert failed.stderr.endswith("checks.py, line 6: Name the secret fields of Tossed: side.\n")
    assert failed.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("sound", "faulty", "says"),
    [
        (
            "Coin(action.side)",
            "Coin(next(iter({'a', 'b', 'c'})) == 'a' and 1 or 0)",
            "A reducer gives another",
        ),
        ("room.random.randrange(2)", "list(set(room.seats)).index('ann')", "A handler yields other actions"),
    ],
)
def test_it_finds_rules_that_depend_on_the_order_of_a_set(tmp_path, sound, faulty, says):
    (tmp_path / "game.py").write_text(GAME.replace(sound, faulty) + "print('loaded')")
    result = run_check(tmp_path, ".", "--games", "1", "--moves", "10")
    assert result.returncode == 1, result.stderr
    assert says in result.stdout
    assert "bob = room.join('bob')\n\nNo leak" in result.stdout
