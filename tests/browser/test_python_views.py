"""The renderer of views in Python, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import ROOT, assert_accessible, centre, heading, screenshot
from tests.browser.network import Line
from tests.support.server import Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    games = (ROOT / "tests/ui/noughts.py", ROOT / "tests/ui/gallery", "tictactoe")
    with Server(tmp_path_factory.mktemp("drawn"), *games) as running:
        yield running


def button(page, name):
    return page.get_by_role("button", name=name)


def test_a_game_is_played_by_tap_and_by_keyboard_and_then_rewatched(player, site):
    ada = player(f"{site.url}/play/noughts/den", name="Ada", phone=True)
    expect(ada.get_by_text("Ada").first).to_be_visible()
    bo = player(ada.url, name="Bo", dark=True)
    expect(ada.locator("[data-lit]")).to_have_count(9)
    expect(button(bo, "row 1, column 1")).to_be_disabled()
    assert "Your turn" in ada.title()
    button(bo, "row 1, column 1").focus()
    for column, key in ((1, "ArrowDown"), (2, "ArrowRight")):
        button(ada, f"row 1, column {column}").tap()
        expect(heading(bo, "Your turn")).to_be_visible()
        bo.keyboard.press(key)
        bo.keyboard.press("Enter")
        expect(button(ada, f"O , row 2, column {column}")).to_be_disabled()
    for page, name in ((ada, "phone"), (bo, "desktop")):
        screenshot(page, f"noughts-{name}")
        assert_accessible(page)
    button(ada, "row 1, column 3").tap()
    expect(heading(bo, "Ada won")).to_be_visible()
    expect(button(ada, "Rematch")).to_be_visible()
    bo.goto(f"{site.url}/replay/noughts/den/game/1")
    expect(bo.get_by_role("gridcell")).to_have_count(9)
    expect(bo.locator("[data-lit]")).to_have_count(0)


def test_picks_need_no_connection_and_the_move_is_pending_until_it_is_back(player, site):
    player.allow_errors("WebSocket|net::ERR_")
    with Line(site) as line:
        page = player(f"{line.url}/play/gallery/cut", name="Ada")
        expect(button(page, "place 0")).to_be_enabled()
        line.cut(silently=True)
        button(page, "place 0").click()
        expect(button(page, "legal target")).to_have_text(["place 1, legal target"])
        page.keyboard.press("Escape")
        expect(button(page, "place 1")).to_be_disabled()
        for place in range(3):
            button(page, f"place {place}").click()
        expect(button(page, "blue piece , place 2")).to_have_attribute("aria-busy", "true")
        line.restore()
        expect(button(page, "blue piece , place 2")).to_have_attribute("data-lit", "")


def test_a_piece_is_dragged_and_slides_on_the_other_screen(player, site):
    page = player(f"{site.url}/play/gallery/drag", name="Ada")
    expect(button(page, "place 0")).to_be_enabled()
    watcher = player(f"{page.url}?watch", moving=True)
    expect(button(watcher, "blue piece , place 0")).to_be_disabled()
    watcher.evaluate("""() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (frames, timing) {
            window.slid ??= frames.transform?.[0];
            return animate.call(this, frames, timing);
        };
    }""")
    for start, end in ((0, 1), (1, 2), (2, 3), (3, 4)):
        expect(button(page, f"blue piece , place {start}")).to_be_enabled()
        page.mouse.move(*centre(button(page, f"place {start}")))
        page.mouse.down()
        page.mouse.move(*centre(button(page, f"place {end}")), steps=4)
        page.mouse.up()
    expect(button(page, "gold")).to_be_focused()
    screenshot(page, "gallery-question")
    page.keyboard.press("Enter")
    expect(button(watcher, "blue piece crown , place 4")).to_be_visible()
    assert watcher.evaluate("slid") == "translate(-240px, 0px)"


@pytest.mark.parametrize("phone", [True, False])
def test_every_element_is_accessible_and_text_stays_text(player, site, phone):
    page = player(f"{site.url}/play/gallery/all{phone:d}", name="Ada", phone=phone, dark=phone)
    expect(button(page, "Never")).to_be_disabled()
    word = page.get_by_label("Your word")
    word.fill("no")
    word.press("Enter")
    expect(page.get_by_text("Say something else.")).to_be_visible()
    expect(word).to_have_value("no")
    word.fill("<img src=x>")
    word.press("Enter")
    expect(page.get_by_text("<img src=x><img src=x>")).to_be_visible()
    expect(word).to_have_value("")
    expect(page.get_by_label("Distance")).to_have_attribute("value", "0")
    expect(page.get_by_alt_text("A sunrise")).to_have_js_property("naturalWidth", 300)
    screenshot(page, f"gallery-{'phone' if phone else 'desktop'}", full_page=True)
    assert_accessible(page)


def test_it_can_be_the_turn_of_several(player, tmp_path):
    source = (ROOT / "tests/ui/noughts.py").read_text().replace("seats=2", "seats=3")
    several = source.replace("ui.Turn(view[board].turn)", "ui.Turn(view.seats[1:], deadline=600)")
    (tmp_path / "several.py").write_text(several)
    with Server(tmp_path, tmp_path / "several.py") as server:
        pages = []
        for name in ("Ada", "Bo", "Cy"):
            pages.append(player(f"{server.url}/play/noughts/den", name=name))
            expect(pages[-1].get_by_text(name).first).to_be_visible()
        expect(heading(pages[0], re.compile(r"Waiting for \W?Bo\W? and \W?Cy"))).to_be_visible()
        expect(pages[0].get_by_role("timer")).to_be_visible()
        for page in pages[1:]:
            expect(heading(page, "Your turn")).to_be_visible()
        for page in pages:
            page.close()


def test_other_games_load_no_renderer_and_a_game_without_assets_serves_no_file(player, site):
    page = player()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/play/tictactoe/plain")
    expect(heading(page, "Waiting for one more player")).to_be_visible()
    assert [url for url in asked if "render" in url] == []
    assert page.request.get(f"{site.url}/views/gallery/0/meter.js").ok
    assert page.request.get(f"{site.url}/views/noughts/0/gallery/assets/meter.js").status == 404
