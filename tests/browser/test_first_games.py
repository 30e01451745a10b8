"""The game that `playhall new` writes, and the tutorial's, played in Chromium."""

from playwright.sync_api import expect

from tests.browser.helpers import assert_accessible, heading, screenshot
from tests.support.command import playhall


def test_a_new_game_can_be_played_alone_to_its_end(player, start_server, tmp_path):
    assert playhall("new", "first", cwd=tmp_path).returncode == 0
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


def test_two_people_play_liars_dice_while_a_third_sees_no_dice(player, server):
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
