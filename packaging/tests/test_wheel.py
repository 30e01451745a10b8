"""What a host gets from the committed tree: a wheel that serves every game outside the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from tests.support.server import Server, eventually

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `bin` folder of a clean environment that has only the wheel."""
    folder = tmp_path_factory.mktemp("package")
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    pip = [folder / "env/bin/python", "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", folder, f"git+{ROOT.as_uri()}"], check=True)
    (wheel,) = folder.glob("playhall-*.whl")
    subprocess.run([*pip, "install", "-c", ROOT / "requirements.txt", wheel], check=True)
    return folder / "env/bin"


@pytest.fixture
def package(installed):
    (folder,) = installed.parent.glob("lib/*/site-packages/playhall")
    return folder


def run(installed, program, *arguments, cwd):
    environment = os.environ | {"PATH": str(installed)}
    return subprocess.run([installed / program, *arguments], cwd=cwd, env=environment, check=True)


def test_it_serves_every_game_with_no_node_on_the_path(installed, package, tmp_path):
    with Server(tmp_path, python=installed / "python", env={"PATH": str(installed)}) as server:
        games = json.load(urlopen(f"{server.url}/v1/games"))["games"]
        assert {game["name"] for game in games} == {"tictactoe", "robots", "scavenger"}
        for game in games:
            page = urlopen(f"{server.url}/play/{game['name']}/den").read().decode()
            files = set(re.findall(r'"(?:\./)?([\w./-]+\.(?:js|css))"', page))
            assert any(file.endswith("/view.js") for file in files)
            for file in files:
                served, name = urlopen(f"{server.url}/{file.lstrip('/')}").read(), Path(file).name
                assert served in [path.read_bytes() for path in package.rglob(name)]
                # esbuild leaves an empty chunk for a style sheet that several pages import.
                assert served or name.startswith("chunk-")


def test_it_has_its_catalogues_and_micropython(installed, package, tmp_path):
    with Server(tmp_path, python=installed / "python", env={"PATH": str(installed)}) as server:
        page = urlopen(Request(server.url, headers={"Accept-Language": "es"})).read().decode()
    assert 'lang="es"' in page
    catalogues = [path.relative_to(ROOT / "src/playhall") for path in (ROOT / "src").rglob("*.po")]
    assert catalogues and all((package / path).is_file() for path in catalogues)
    assert list((package / "static").rglob("*.wasm"))


def test_the_solver_is_compiled(installed, tmp_path):
    check = "from playhall.games.robots.solver import COMPILED; assert COMPILED"
    run(installed, "python", "-c", check, cwd=tmp_path)


def test_the_engine_is_compiled(installed, tmp_path):
    check = "from playhall.hall.rooms import hosted; assert not hosted.__file__.endswith('.py')"
    run(installed, "python", "-c", check, cwd=tmp_path)


def test_a_new_game_passes_the_checker(installed, tmp_path):
    run(installed, "playhall", "new", "duel", cwd=tmp_path)
    run(installed, "playhall", "check", "duel", cwd=tmp_path)


def test_dev_reloads_a_new_game_and_serves_its_tools(installed, tmp_path):
    run(installed, "playhall", "new", "duel", cwd=tmp_path)
    options = {"command": "dev", "python": installed / "python", "env": {"PATH": str(installed)}}
    with Server(tmp_path, tmp_path / "duel", **options) as server:
        for path in ("dev/duel", "inspect", "replay/duel/den/game/1"):
            page = urlopen(f"{server.url}/{path}").read().decode()
            scripts = re.findall(r'src="([^"]+)"', page)
            assert scripts and all(urlopen(f"{server.url}/{script}").read() for script in scripts)
        with (tmp_path / "duel/game.py").open("a") as rules:
            rules.write("\n")
        eventually(lambda: "Reloaded the rules" in server.output)
