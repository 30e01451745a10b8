"""The lobby, and the page around any game: here an author's own, with no build step."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import assert_accessible, screenshot
from tests.support.server import Server, eventually

RULES = """
from typing import Annotated, Literal
from playhall import Action, Actions, Command, Context, Game, Kicked, Meta, State, require

game = Game({arguments})

class Pot(State):
    coins: int = 0

class Pay(Command):
    coins: Annotated[int, Meta(ge=1, le=9)]
    metal: Literal["copper", "gold"] = "copper"

class Eject(Command):
    pass

class Paid(Action):
    coins: int

pot = game.common(Pot)

@pot.reducer
def add(state: Pot, action: Paid) -> Pot:
    return Pot(state.coins + action.coins)

@game.command
def pay(room: Context, command: Pay) -> Actions:
    require(command.coins != 7, "unlucky", "Seven is unlucky.")
    yield Paid(command.coins * (100 if command.metal == "gold" else 1))

@game.command
def eject(room: Context, command: Eject) -> Actions:
    yield Kicked(room.after(room.player))
"""
VIEW = """
import { clientSlice, html, useDispatch, useKeys, useRoom, useSlice } from "playhall";
import { useState } from "react";

export const layout = "full";
const seen = clientSlice("seen", "", (all, { name }) => /Paid|Waved/.test(name) ? `${all} ${name}` : all);

export default function View() {
  const { state, send } = useRoom();
  const dispatch = useDispatch();
  const [broken, setBroken] = useState(false);
  useKeys({
    w: () => dispatch({ name: "Waved" }),
    p: () => send("Pay", { coins: 2 }),
    b: () => setBroken(true),
  });
  if (broken) throw new Error("Broken on purpose");
  return html`<p id="pot">${state.pot.coins}:${useSlice(seen)}</p><input aria-label="Note" />`;
}
"""
HOOKS_VIEW = """
import { html, useAction, useClock, useKeys, useRoom, useSend } from "playhall";
import { memo, useLayoutEffect, useState } from "react";

function Flash() {
  const [, render] = useState(0);
  useKeys({ f: () => { window.flash = true; render(1); } });
  const shown = useClock(() => window.flash ?? false);
  // The value is back as it was before the clock is read again.
  useLayoutEffect(() => {
    if (shown) Object.assign(window, { flash: false, flashed: true });
  });
  return html`<p id="flash">${String(shown)}</p>`;
}

const Remembered = memo(({ coins }) => {
  const send = useSend();
  const [heard, setHeard] = useState("");
  useKeys({ p: () => send("Pay", { coins: coins + 1 }), t: () => { window.ticks = 1; } });
  useAction("Paid", () => setHeard(`${heard}!`));
  return html`<p id="remembered">${coins}${heard} ${useClock(() => coins * (window.ticks ?? 0))}</p>`;
});

const Pot = () => html`<${Remembered} coins=${useRoom().state.pot.coins} />`;

export default () => html`<${Flash} /><${Pot} />`;
"""


@pytest.fixture(scope="module")
def authors_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    (folder / "bare.py").write_text(RULES.format(arguments='"bare", seats=(2, 3), start="ready"'))
    (folder / "drawn.py").write_text(RULES.format(arguments='"drawn", seats=(1, 3), view="view.js"'))
    (folder / "view.js").write_text(VIEW)
    (folder / "view.css").write_text("#pot { position: absolute; inset: 0; }")
    (folder / "hooks.py").write_text(RULES.format(arguments='"hooks", seats=(1, 3), view="hooks.js"'))
    (folder / "hooks.js").write_text(HOOKS_VIEW)
    with Server(folder / ".server", *folder.glob("*.py")) as running:
        yield running


def start_game(*pages):
    for page in pages:
        expect(page.get_by_role("list", name="Seats").locator("bdi")).to_have_count(len(pages))
    for page in pages:
        page.get_by_role("button", name="I am ready").click()


def test_the_lobby_keeps_a_name_and_colour_and_lists_only_public_rooms(server, player):
    ada = player(server.url)
    ada.get_by_label("Your name").fill("  Ada   Ø ")
    ada.get_by_role("radio", name="Teal").check()
    ada.reload()
    expect(ada.get_by_role("radio", name="Teal")).to_be_checked()
    expect(ada.get_by_role("heading", name="Public rooms")).to_be_visible()
    assert_accessible(ada)
    screenshot(ada, "lobby-desktop")
    ada.get_by_role("button", name="New Tic-tac-toe room").click()
    expect(ada.get_by_role("list", name="Seats").locator("circle").first).to_have_attribute("fill", "#1fa79e")
    hermit = player(f"{server.url}/play/tictactoe/hideout", name="Hermit")
    expect(hermit.get_by_role("list", name="Seats")).to_contain_text("Hermit")

    bo = player(server.url, phone=True, dark=True)
    room = bo.get_by_role("link", name="Ada Ø")
    expect(room).to_be_visible()
    expect(bo.get_by_text("Hermit")).to_have_count(0)
    assert_accessible(bo)
    screenshot(bo, "lobby-phone", full_page=True)
    room.tap()

    bo.get_by_role("button", name="change name and colour").tap()
    bo.get_by_label("Your name").fill("ada ø")
    bo.keyboard.press("Enter")
    expect(bo.get_by_role("alert")).to_contain_text("already called")
    assert_accessible(bo)
    screenshot(bo, "profile-phone")
    bo.get_by_label("Your name").fill("Bo")
    bo.keyboard.press("Enter")
    expect(ada.get_by_role("main").get_by_text("Bo", exact=True).first).to_be_visible()


def test_with_reduced_motion_a_change_of_style_applies_at_once(server, player):
    page = player(server.url)
    padding = page.get_by_role("main").evaluate("""main => {
        getComputedStyle(main).paddingTop;  // A transition starts only from a style that was computed.
        main.style.paddingTop = "123px";
        return getComputedStyle(main).paddingTop;
    }""")
    assert padding == "123px"


def test_a_game_without_a_view_is_played_through_forms(authors_server, player):
    ada = player(f"{authors_server.url}/play/bare/den", name="Ada")
    bo = player(ada.url, name="Bo", phone=True)
    start_game(ada, bo)
    expect(ada.get_by_role("button", name="Send")).to_have_text(["Send Pay", "Send Eject"])
    ada.get_by_label("coins").fill("7")
    ada.get_by_role("button", name="Send Pay").click()
    expect(ada.get_by_text("Seven is unlucky.")).to_be_visible()
    ada.get_by_label("coins").fill("3")
    ada.get_by_label("metal").select_option(label="gold")
    ada.get_by_role("button", name="Send Pay").click()
    expect(bo.get_by_role("region", name="pot")).to_contain_text("300")
    assert_accessible(bo)

    ada.get_by_role("button", name="Send Eject").click()
    expect(bo.get_by_role("alert")).to_contain_text("You were removed from this room")
    screenshot(bo, "kicked-phone")


def test_a_plain_javascript_view_gets_the_screen_slices_keys_and_an_error_boundary(authors_server, player):
    ada = player(f"{authors_server.url}/play/drawn/den")
    pot = ada.locator("#pot")
    expect(pot).to_have_text("0:")
    assert pot.bounding_box() == {"x": 0, "y": 60, "width": 1440, "height": 840}
    ada.keyboard.type("wp")
    expect(pot).to_have_text("2: Waved Paid")

    player.allow_errors("Broken on purpose")
    ada.keyboard.press("b")
    expect(ada.get_by_role("alert")).to_contain_text("Broken on purpose")
    ada.get_by_role("button", name="Try again").click()
    ada.get_by_label("Note").press_sequentially("wpb")
    expect(ada.get_by_label("Note")).to_have_value("wpb")
    expect(pot).to_have_text("2: Waved Paid")


def test_a_clock_value_that_lasted_for_one_render_does_not_stay(authors_server, player, room_name):
    ada = player(f"{authors_server.url}/play/hooks/{room_name}")
    expect(ada.locator("#flash")).to_have_text("false")
    ada.keyboard.press("f")
    eventually(lambda: ada.evaluate("window.flashed"))
    expect(ada.locator("#flash")).to_have_text("false")


def test_hooks_in_a_memoised_component_see_its_latest_values(authors_server, player, room_name):
    ada = player(f"{authors_server.url}/play/hooks/{room_name}")
    expect(ada.locator("#remembered")).to_have_text("0 0")
    for key, text in (("p", "1! 0"), ("p", "3!! 0"), ("t", "3!! 3")):
        ada.keyboard.press(key)
        expect(ada.locator("#remembered")).to_have_text(text)


def test_a_bad_token_leaves_the_address_bar_for_a_guest_and_one_browser_can_be_two(server, player):
    ada = player(f"{server.url}/play/tictactoe/by-token#token=unknown")
    expect(ada.get_by_role("heading", name="Waiting for one more player")).to_be_visible()
    assert ada.url == f"{server.url}/play/tictactoe/by-token"
    ada.context.new_page().goto(f"{ada.url}?as=second")
    expect(ada.get_by_role("heading", name="Your turn")).to_be_visible()


def test_with_storage_blocked_a_guest_lasts_across_pages_and_no_link_holds_their_token(server, player):
    ada = player()
    ada.context.add_init_script("""for (const storage of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, storage, { get() { throw new DOMException("", "SecurityError") } })""")
    ada.goto(server.url)
    ada.get_by_label("Your name").fill("Ada")
    ada.get_by_role("article", name="Tic-tac-toe").get_by_role("link", name="Play now").click()
    ada.get_by_role("button", name="Invite a friend").click()
    seats = ada.get_by_role("list", name="Seats").get_by_role("listitem")
    expect(seats).to_have_text(["Adayou", "Free seat"])
    ada.reload()
    expect(seats).to_have_text(["Adayou", "Free seat"])
    assert "#" not in ada.url
    expect(ada.get_by_label("Anyone with this link can join")).to_have_value(ada.url)
    expect(ada.locator("a[href*=token]")).to_have_count(0)


def test_a_second_tab_takes_over_the_place_in_the_queue(server, player):
    first = player(f"{server.url}/play/tictactoe")
    expect(first.get_by_text("You are first in line")).to_be_visible()
    second = first.context.new_page()
    second.goto(first.url)
    expect(first.get_by_role("heading", name="You are waiting in another tab")).to_be_visible()
    expect(second.get_by_text("You are first in line")).to_be_visible()


def test_a_wrong_link_leads_back_to_the_lobby(server, player):
    player.allow_errors("status of 404")
    ada = player(f"{server.url}/play/chess/den")
    expect(ada.get_by_role("heading", name="There is no such game")).to_be_visible()
    assert_accessible(ada)
    ada.get_by_role("link", name="See all games").click()
    expect(ada).to_have_url(re.compile(r":\d+/$"))
