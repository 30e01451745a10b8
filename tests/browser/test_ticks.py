"""The game of docs/authors/ticks.md, as its reader would try it."""

import re

import pytest
from playwright.sync_api import expect

from playhall.loading import load_game
from playhall.testing import TestRoom
from tests.browser.helpers import CONNECTION_ERRORS, ROOT, assert_accessible, screenshot
from tests.browser.steering import errors_of, listening, run_until, settle, spy, until
from tests.support.server import Server, eventually

BLOCKS = re.findall(r"```\w.*?\n(.*?)```", (ROOT / "docs/authors/ticks.md").read_text(), re.DOTALL)
DOWN = ("ArrowDown", "me.y > 230")
STEP_IN_JAVASCRIPT = """step(body, steer, dt) {
      body.x = Math.min(Math.max(body.x + steer.dx * 200 * dt, 10), 630);
    },
    own:"""


@pytest.fixture
def skate(tmp_path):
    folder = tmp_path / "skate"
    folder.mkdir()
    for name, text in zip(("motion.py", "game.py", "view.js"), BLOCKS, strict=False):
        (folder / name).write_text(text)
    return folder


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def errors_of_a_run(page):
    key, goal = page.evaluate(
        "me.x < 320 ? ['ArrowRight', `> ${me.x + 30}`] : ['ArrowLeft', `< ${me.x - 30}`]"
    )
    return errors_of(page, lambda: run_until(page, key, f"me.x {goal}"))


def test_the_network_is_slowed_and_the_step_is_edited_into_a_running_game(skate, player):
    player.allow_errors(CONNECTION_ERRORS)
    with Server(skate.parent, skate, command="dev") as dev:
        page = listening(player, f"{dev.url}/play/skate/rink")
        spy(page)
        page.get_by_text("Network · error 0.00").click()
        page.get_by_label("Delay each way").fill("300")
        page.get_by_label("Jitter").fill("20")
        expect(page.get_by_text(re.compile(r"\b\d\d+ inputs ahead"))).to_be_visible()
        assert_accessible(page)
        screenshot(page, "dev-network")
        page.get_by_label("Delay each way").fill("0")

        def a_stall_shows():  # More inputs then arrive at once than the server keeps.
            page.get_by_role("button", name="Stall for a second").click()
            run_until(page, *(("ArrowUp", "me.y < 150") if page.evaluate("me.y > 190") else DOWN))
            settle(page)
            return page.get_by_text(re.compile(r"Worst error [1-9]")).is_visible()

        eventually(a_stall_shows, 90)

        page.evaluate("window.neverReloaded = true")
        edit(skate / "motion.py", "SPEED = 200", "SPEED = 60")
        eventually(lambda: "Reloaded the rules" in dev.output)
        edit(skate / "motion.py", "from math import sqrt", "from math import hypot, sqrt")
        expect(page.get_by_role("alert")).to_contain_text("motion.py, line 1")
        edit(skate / "motion.py", "hypot, ", "")
        expect(page.get_by_role("alert")).to_have_count(0)

        def both_sides_take_the_new_step():
            until(page, "steering.predicting")
            settle(page)
            before = page.evaluate("me.x")
            errors = errors_of_a_run(page)
            steps = (page.evaluate("me.x") - before) / 2
            return errors and not any(errors) and steps == pytest.approx(round(steps))

        eventually(both_sides_take_the_new_step, 90)
        assert page.evaluate("window.neverReloaded")


def test_a_step_in_javascript_loads_no_micropython_and_its_mistake_shows(skate, player):
    edit(skate / "game.py", "motion.step", "motion.step, javascript=True")
    edit(skate / "view.js", "own:", STEP_IN_JAVASCRIPT)
    with Server(skate.parent, skate) as server:
        page = listening(player, f"{server.url}/play/skate/rink")
        spy(page)
        eventually(lambda: not any(errors_of_a_run(page)), 90)
        assert any(errors_of(page, lambda: run_until(page, *DOWN)))  # It forgot y.
        loaded = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name).join()")
        assert "playhall-ticks" in loaded and "python" not in loaded
        assert "SPEED" not in page.request.get(f"{server.url}/v1/games/skate/schema").text()


@pytest.mark.parametrize("fault", ["download", "step"])
def test_the_game_plays_on_when_the_prediction_fails(skate, player, fault):
    player.allow_errors("net::ERR_|wasm|ArrayBuffer|Aborted|The predicted step failed")
    # It works on the server, whose bodies have this attribute.
    edit(skate / "motion.py", "    length =", "    body.__struct_fields__\n    length =")
    with Server(skate.parent, skate) as server:
        page = listening(player, "about:blank")
        if fault == "download":
            page.route("**/*.wasm", lambda route: route.abort())
        with page.expect_console_message(lambda line: "The game goes on without it" in line.text):
            page.goto(f"{server.url}/play/skate/rink")
        spy(page, predicting=False)
        run_until(page, "ArrowRight", "me.x > 350")
        assert not page.evaluate("steering.predicting")


def test_the_test_in_the_guide_passes(skate):
    game = load_game(str(skate))
    names = {"TestRoom": TestRoom, "game": game, "Steer": game.rules.commands["Steer"].kind}
    exec(BLOCKS[-1], names := names | {"body": game.rules.slices["body"]})
    names["test_a_skater_stops_at_the_edge"]()
