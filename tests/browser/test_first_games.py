"""The game that `playhall new` writes, and the tutorial's, played in Chromium."""

import shutil

from playwright.sync_api import expect

from tests.browser.helpers import ROOT, assert_accessible, heading, screenshot
from tests.support.command import playhall


def test_a_new_game_can_be_played_alone_to_its_end(player, start_server, tmp_path):
    assert playhall("new", "first", cwd=tmp_path).returncode == 0
    page = player(f"{start_server(tmp_path / 'first').url}/play/first/alone", name="Ada", phone=True)
    lit = page.locator("[data-lit]")
    expect(lit).to_have_count(100)
    while count := lit.count():
        screenshot(page, f"new-python-game-{count // 25}")
        lit.nth(count // 2).tap()
        expect(lit).not_to_have_count(count)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(heading(page, "You won!")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Rematch").click()
    expect(lit).to_have_count(100)


def test_so_can_one_with_a_view_in_javascript(player, start_server, tmp_path):
    assert playhall("new", "first", "--javascript", cwd=tmp_path).returncode == 0
    page = player(f"{start_server(tmp_path / 'first').url}/play/first/alone", name="Ada", phone=True)
    expect(heading(page, "Your turn")).to_be_visible()
    assert_accessible(page)
    possible = page.locator(".possible")
    while page.locator(".possible:enabled").count():
        middle = possible.nth(possible.count() // 2).inner_text()
        screenshot(page, f"new-game-{possible.count() // 25}")
        page.get_by_role("button", name=middle, exact=True).click()
        expect(page.get_by_role("button", name=middle, exact=True)).to_be_disabled()
    expect(page.get_by_role("heading", name="You found it")).to_be_visible()
    page.get_by_role("button", name="Rematch").click()
    expect(possible).to_have_count(100)


def sit_down_to_liars_dice(player, server):
    url = f"{server.url}/play/liars-dice/tavern"
    ada = player(url, name="Ada")
    expect(ada.get_by_text("Ada").first).to_be_visible()
    bo = player(url, name="Bo", phone=True, dark=True)
    watcher = player(f"{url}?watch")
    for page in (bo, ada):
        page.get_by_role("button", name="ready").click()
    expect(heading(ada, "Your turn")).to_be_visible()
    expect(ada.get_by_label("hidden die")).to_have_count(5)
    expect(watcher.get_by_label("hidden die")).to_have_count(10)
    return ada, bo


def test_two_people_play_liars_dice_while_a_third_sees_no_dice(player, server):
    ada, bo = sit_down_to_liars_dice(player, server)
    for page, count, face in ((ada, "5", "die 3"), (bo, "9", "die 3"), (ada, "10", "die 2")):
        page.get_by_role("button", name=count, exact=True).click()
        page.get_by_role("button", name=face).click()
    bo.get_by_role("button", name="10", exact=True).click()
    expect(bo.get_by_role("button", name="die 2")).to_be_disabled()
    screenshot(bo, "liars-dice-python-bid")
    bo.get_by_role("button", name="Liar!").click()
    expect(bo.get_by_text("The bid was 10 × 2.")).to_be_visible()
    expect(bo.get_by_label("hidden die")).to_have_count(4)
    screenshot(ada, "liars-dice-python-desktop")
    assert_accessible(bo)


def test_the_tutorials_later_step_gives_it_a_view_in_javascript(player, start_server, tmp_path):
    rules = shutil.copytree(ROOT / "examples/liars_dice", tmp_path / "dice") / "game.py"
    without_view = rules.read_text(encoding="utf-8").partition("@game.render")[0]
    rules.write_text(without_view.replace("rematch=True", 'rematch=True, view="view.js"'), encoding="utf-8")
    ada, bo = sit_down_to_liars_dice(player, start_server(rules.parent))
    for _ in range(9):
        ada.get_by_label("More dice").click()
    ada.get_by_label("Bid 10 × 3").click()
    expect(bo.get_by_text("Ada bid 10")).to_be_visible()
    bo.get_by_role("button", name="Liar!").click()
    expect(ada.get_by_text("You lost the round")).to_be_visible()
    expect(bo.get_by_label("hidden die")).to_have_count(4)

    bo.get_by_label("Bid 1 × 4").click()
    expect(ada.get_by_label("Bid 1 × 4")).to_be_disabled()
    screenshot(ada, "liars-dice-desktop")
    ada.get_by_label("Bid 1 × 5").click()
    expect(heading(bo, "Your turn")).to_be_visible()
    screenshot(bo, "liars-dice-phone", full_page=True)
    assert_accessible(bo)
