"""Draughts and Crazy Eights, played to the end between a phone and a desktop."""

import random
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import ROOT, assert_accessible, centre, heading, screenshot
from tests.support.server import Server, eventually

# Read in one go, so that it is of one moment. Null while a move is on its way.
LOOK = """() => document.querySelector("[aria-busy=true]") ? null : {
    lit: document.querySelectorAll(":is(.ph-ui-cell, .ph-ui-card, .ph-ui-question button)[data-lit]").length,
    over: !!document.querySelector(".ph-again"),
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    # One deal in a hundred lasts over 400 moves. This one takes about 20 presses, with draws and eights.
    eights = shutil.copytree(ROOT / "examples/crazy_eights", tmp_path_factory.mktemp("dealt") / "eights")
    rules = (eights / "game.py").read_text(encoding="utf-8").replace("room.random", "Random(4)")
    (eights / "game.py").write_text(f"from random import Random\n{rules}", encoding="utf-8")
    games = (ROOT / "examples/draughts", eights)
    with Server(tmp_path_factory.mktemp("examples"), *games) as running:
        yield running


def sit_down(player, url):
    desktop = player(url, name="Ada")
    expect(desktop.get_by_text("Ada").first).to_be_visible()
    return desktop, player(url, name="Bo", phone=True, dark=True)


def play_to_the_end(desktop, phone, name, pictured):
    """Each presses something that is lit, whenever they can."""
    chance, presses = random.Random(1), 0

    def next_to_press():
        looks = ((page, page.evaluate(LOOK)) for page in (desktop, phone))
        return next(((page, look) for page, look in looks if look and (look["lit"] or look["over"])), None)

    while not (found := eventually(next_to_press))[1]["over"]:
        page, look = found
        lit = page.locator(":is(.ph-ui-cell, .ph-ui-card, .ph-ui-question button)[data-lit]")
        # A card in a hand shows its left edge. Forced, since waiting for each to hold still takes frames.
        press = lit.nth(chance.randrange(look["lit"]))
        (press.tap if page is phone else press.click)(position={"x": 14, "y": 20}, force=True)
        if (presses := presses + 1) in pictured:
            for page, device in ((desktop, "desktop"), (phone, "phone")):
                screenshot(page, f"{name}-{device}-{presses}")
                assert_accessible(page)
    for page, device in ((desktop, "desktop"), (phone, "phone")):
        expect(page.get_by_role("button", name="Rematch")).to_be_in_viewport()
        screenshot(page, f"{name}-{device}-end")
    return [page.locator(".ph-ui-turn h2").inner_text() for page in (desktop, phone)]


def test_draughts(player, site):
    desktop, phone = sit_down(player, f"{site.url}/play/draughts/club")
    ending = play_to_the_end(desktop, phone, "draughts", pictured={23})
    assert ending in (["You won!", "Ada won"], ["Bo won", "You won!"], ["It is a draw"] * 2)
    for page in (desktop, phone):
        page.get_by_role("button", name="Rematch").click()
    phone.get_by_role("button", name="Resign").tap()
    phone.get_by_role("dialog", name="Give up this game?").get_by_role("button", name="Resign").tap()
    expect(desktop.get_by_role("heading", name="You won!")).to_be_visible()


def test_a_piece_is_dragged_by_finger_and_moved_by_keyboard(player, site):
    desktop, phone = sit_down(player, f"{site.url}/play/draughts/hands")
    expect(desktop.get_by_role("button", name="a3")).to_be_enabled()
    desktop.get_by_role("button", name="a3").focus()
    for key in ("Enter", "ArrowUp", "ArrowRight", "Enter"):
        desktop.keyboard.press(key)
    expect(phone.get_by_role("status").filter(has_text="Last move: a3 to b4")).to_be_visible()

    finger = phone.context.new_cdp_session(phone)
    for kind, square in (("touchStart", "h6"), ("touchMove", "h5"), ("touchMove", "g5")):
        x, y = centre(phone.get_by_role("button", name=square))
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(desktop.get_by_text("Last move: h6 to g5")).to_be_visible()
    assert phone.evaluate("scrollY") == 0


def test_five_at_crazy_eights_fit_a_phone(player, site):
    phone = player(f"{site.url}/play/crazy-eights/five", name="Ada", phone=True)
    for _ in range(4):
        phone.get_by_role("button", name="Random bot", exact=True).tap()
    expect(phone.get_by_role("button", name="Remove Random bot 4")).to_be_visible()
    phone.get_by_role("button", name="ready").tap()
    for part in (heading(phone, "Your turn"), phone.get_by_role("group", name="Your hand")):
        expect(part).to_be_in_viewport(ratio=1)
    screenshot(phone, "crazy-eights-five")


def test_crazy_eights(player, site):
    desktop, phone = sit_down(player, f"{site.url}/play/crazy-eights/club")
    for page in (desktop, phone):
        page.get_by_role("button", name="ready").click()
    expect(phone.get_by_role("img", name="7 cards")).to_be_visible()
    ending = play_to_the_end(desktop, phone, "crazy-eights", pictured={5})
    assert ending in (["You won!", "Ada won"], ["Bo won", "You won!"])
