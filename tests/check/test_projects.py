"""What `playhall new` writes, and the tutorial's game, used as an author would use them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import playhall

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/liars_dice"


def run(folder, *arguments):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module", params=["new", "javascript", "example", "party"])
def project(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("author") / "my-game"
    if request.param == "example":
        return shutil.copytree(EXAMPLE, folder)
    if request.param == "party":
        return shutil.copytree(ROOT / "examples/in_other_words", folder)
    flags = ["--javascript"] if request.param == "javascript" else []
    made = playhall("new", "my-game", *flags, cwd=folder.parent)
    assert (
        (folder / "view.js").exists() == bool(flags) != ("@game.render" in (folder / "game.py").read_text())
    )
    assert made.stdout.endswith("playhall dev my-game\n"), made.stderr
    return folder


def test_its_own_tests_pass(project, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # An author need not have our plugins.
    result = run(project, "pytest", "-q")
    assert result.returncode == 0, result.stdout


def test_snowballs_is_short_and_passes_its_tests_and_the_checker(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "examples/snowballs", tmp_path / "snowballs")
    assert sum(len((folder / name).read_text().splitlines()) for name in ("game.py", "motion.py")) <= 250
    test_its_own_tests_pass(folder, monkeypatch)
    checked = playhall("check", folder, "--games", "4", "--moves", "40", "--workers", "1")
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_mypy_strict_accepts_it(project, cache):
    result = run(
        project, "mypy", "--strict", "--cache-dir", cache.mkdir("mypy-projects"), "game.py", "checks.py"
    )
    assert result.returncode == 0, result.stdout


def test_the_checker_finds_nothing_and_leaves_nothing_unchecked(project):
    result = playhall("check", ".", "--games", "8", cwd=project)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.startswith("Played 8 games")


@pytest.mark.parametrize(
    ("typed", "name", "command"),
    [
        ("Zoë's Dice", "zoes-dice", "playhall dev 'Zoë'\"'\"'s Dice'"),
        ("games/Go/", "go", "playhall dev games/Go"),
    ],
)
def test_the_game_is_named_after_its_folder(tmp_path, typed, name, command):
    assert playhall("new", typed, cwd=tmp_path).stdout.endswith(f"{command}\n")
    assert f'Game("{name}"' in (tmp_path / typed / "game.py").read_text()


@pytest.mark.parametrize(
    ("typed", "cause"), [(".", "already has view.js"), ("!!", "needs a letter"), ("view.js", "Cannot write")]
)
def test_new_overwrites_nothing_and_names_the_cause(tmp_path, typed, cause):
    (tmp_path / "view.js").write_text("mine")
    result = playhall("new", typed, "--javascript", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("view.js", "mine")]


def test_the_leak_that_the_tutorial_suggests_is_found_and_shortened_to_its_refusal(tmp_path):
    rules = shutil.copytree(EXAMPLE, tmp_path / "leaky") / "game.py"
    sentence = '"Bid more dice, or as many of a higher face."'
    rules.write_text(rules.read_text().replace(sentence, 'f"The cups hold {cups}."'))
    output = playhall("check", "leaky", "--games", "10", cwd=tmp_path).stdout
    assert "The cups hold" in output
    assert "# Refused: too_low\n\nPlayed" in output


def test_the_tutorials_blocks_add_up_to_the_example_whose_rules_take_at_most_90_lines():
    tutorial = (ROOT / "docs/authors/tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```\w+ (\S+)\n(.*?)^```", tutorial, re.MULTILINE | re.DOTALL)
    for name, block in blocks:
        assert block in (EXAMPLE / name).read_text(encoding="utf-8"), name
    assert len(blocks) == len(re.findall(r"^```(python|js)", tutorial, re.MULTILINE))
    rules = (EXAMPLE / "game.py").read_text(encoding="utf-8")
    assert "\n\n".join(block for name, block in blocks if name == "game.py") == rules
    assert rules.partition("\n\n@game.moves")[0].count("\n") <= 90
