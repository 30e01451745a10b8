"""A tab that stays open while its game is replaced."""

import itertools
import json

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS
from tests.support.server import Server, eventually

RULES = """
from playhall import Action, Command, Context, Game, State

game = Game("purse", seats=1, view="view.js", version=VERSION)

class Purse(State):
    FIELD: tuple[int, ...] = ()

purse = game.common(Purse)

class Earn(Command):
    pass

class Earned(Action):
    pass

@purse.reducer
def earned(state: Purse, action: Earned) -> Purse:
    return Purse((*state.FIELD, 1))

@game.command
def earn(room: Context, command: Earn):
    yield Earned()
"""
VIEW = """
import { html, useRoom, useSend } from "playhall";
export default () => {
  const send = useSend();
  const { purse } = useRoom().state;
  return html`<button id="FIELD" onClick=${() => send("Earn")}>${purse.FIELD.length}</button>`;
};
"""


@pytest.fixture
def release(tmp_path):
    def write(version, field):
        (tmp_path / "purse").mkdir(exist_ok=True)
        for name, text in (("game.py", RULES), ("view.js", VIEW)):
            (tmp_path / "purse" / name).write_text(text.replace("VERSION", version).replace("FIELD", field))

    write("1", "coins")
    return write


@pytest.fixture
def server(release, tmp_path):
    with Server(tmp_path / "server", tmp_path / "purse") as running:
        yield running


def count_loads(page):
    loads = []
    page.on("load", lambda _: loads.append(page.url))
    return loads


def test_an_open_tab_gets_the_new_view_and_its_unanswered_move_is_made_once(server, release, player):
    # The old view meets the new state for a moment.
    player.allow_errors(f"{CONNECTION_ERRORS}|reading 'length'")
    page = player(f"{server.url}/play/purse/den")
    page.click("#coins")
    expect(page.locator("#coins")).to_have_text("1")
    loads = count_loads(page)

    server.stop()
    page.click("#coins")
    with page.expect_response("**/release"):
        server.start()
    expect(page.locator("#coins")).to_have_text("2")
    assert not loads

    def lose_commands(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda text: None if '"command"' in text and not loads else upstream.send(text))

    page.route_web_socket("**/v1/rooms/**", lose_commands)
    page.reload()
    expect(page.locator("#coins")).to_have_text("2")
    loads.clear()
    page.click("#coins")
    server.stop()
    release("2", "tokens")
    server.start()
    expect(page.locator("#tokens")).to_have_text("3")
    page.click("#tokens")
    expect(page.locator("#tokens")).to_have_text("4")
    assert len(loads) == 1


def test_a_tab_does_not_go_back_and_forth_while_nodes_disagree(server, player, tmp_path):
    page = player()
    room, question = f"{server.url}/play/purse/den", f"{server.url}/v1/games/purse/release"
    old = page.request.get(question).json()["release"]
    answers, asked, loads = itertools.cycle(["newer", old]), [], count_loads(page)

    def answer(route):
        asked.append(next(answers))
        route.fulfill(body=json.dumps({"release": asked[-1], "cluster": True}))

    def from_either_node(route):
        """The tab finds the new page when it looks, and the old one when it reloads."""
        route.fallback() if route.request.is_navigation_request() else route.fulfill(body="newer")

    def wait_until(condition):
        eventually(lambda: page.wait_for_timeout(20) or condition(), 60)

    page.route(question, answer)
    page.route(room, from_either_node)
    page.goto(room, wait_until="commit")
    wait_until(lambda: len(asked) >= 5)
    assert len(loads) == 2

    (tmp_path / "purse/view.js").write_text(VIEW.replace("purse.FIELD", "purse.coins"))
    wait_until(lambda: page.request.get(question).json()["release"] != old)
    page.unroute(room)
    answers = itertools.repeat(page.request.get(question).json()["release"])
    expect(page.locator("#FIELD")).to_be_visible()
    assert len(loads) == 3
