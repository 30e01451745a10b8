from playwright.sync_api import expect

from tests.browser.helpers import assert_accessible, expect_above, heading, screenshot
from tests.browser.test_tictactoe import SMALL_PHONE, button, expect_board, open_room, play
from tests.devtools.editing import TOKEN


def test_a_finished_game_is_rewatched_and_inspected(server, player):
    ada = player(name="Ada", moving=True)
    bob = player(open_room(ada, server, "final"), name="Bob", phone=True, dark=True)
    play(ada, bob, (0, 3, 1, 4, 2))
    expect(heading(bob, "Ada wins")).to_be_visible()
    screenshot(bob, "rewatch-link-phone")
    with ada.context.expect_page() as opened:
        ada.get_by_role("link", name="Rewatch the game").click()
    page = opened.value
    expect(heading(page, "You win!")).to_be_visible()  # It plays by itself.
    expect(button(page, "Watch again")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect_board(page, "xx. oo. ...")
    screenshot(page, "replay")
    page.keyboard.press("Home")
    expect_board(page, "... ... ...")

    stranger = player(page.url, phone=True, dark=True, viewport=SMALL_PHONE)
    stranger.get_by_role("slider").fill("5")
    expect(heading(stranger, "Ada wins")).to_be_visible()
    expect_above(stranger.get_by_role("group", name="Board"), stranger.get_by_role("region", name="Time"))
    assert_accessible(stranger)
    screenshot(stranger, "replay-phone")
    player.allow_errors("status of 40[14]")
    stranger.goto(page.url.removesuffix("1") + "2")
    expect(heading(stranger, "There is no such replay")).to_be_visible()

    host = stranger
    host.goto(f"{server.url}/inspect#key=wrong")
    expect(host.get_by_role("alert")).to_contain_text("not this server's inspector token")
    host.get_by_label("Token").fill(f" {TOKEN} ")
    host.keyboard.press("Enter")
    expect(host.get_by_role("link", name="final")).to_be_visible()
    assert_accessible(host)
    screenshot(host, "inspector-rooms-phone")
    host.get_by_role("link", name="final").click()
    button(host, "Step back").click()
    expect_board(host.frame_locator("iframe"), "xx. oo. ...")
    assert_accessible(host)
    screenshot(host, "inspector-phone", full_page=True)
    ada.goto(f"{server.url}/inspect/tictactoe/final#key={TOKEN}")
    expect_board(ada.frame_locator("iframe"), "xxx oo. ...")
    assert TOKEN not in ada.url + server.output
    screenshot(ada, "inspector-tictactoe")
