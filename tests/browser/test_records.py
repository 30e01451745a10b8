"""Life beyond the room: the lobby's games, leaderboards, the record, other devices and games over days."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, ROOT, UNHURRIED, assert_accessible, heading, screenshot
from tests.browser.test_tictactoe import button, expect_board, play, square
from tests.support.server import Server, eventually

BO = "<b>Bo</b>"


@pytest.fixture
def site(tmp_path):
    games = ("tictactoe", ROOT / "examples/thin_ice", "scavenger")
    with Server(tmp_path, *games, *UNHURRIED, "--idle-room-seconds", "0") as running:
        yield running


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def your_games(page):
    return page.get_by_role("region", name="Your games").get_by_role("listitem")


def look_at(page, name):
    assert_accessible(page)
    screenshot(page, name, full_page=True)


def win_rated_game(site, winner, loser):
    """Returns what the winner is told of their rating."""
    winner.goto(f"{site.url}/play/tictactoe")
    expect(winner.get_by_text("You are first in line")).to_be_visible()
    loser.goto(f"{site.url}/play/tictactoe")
    play(winner, loser, [0, 3, 1, 4])
    for page in (winner, loser):  # A hidden tab does not go back to the queue by itself.
        page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    square(winner, 2).click()
    expect(loser.locator(".ph-rating-change")).to_contain_text(re.compile(r"Your rating: 1[34]\d\d −\d+"))
    expect(winner.locator(".ph-rating-change")).to_contain_text(re.compile(r"Your rating: 1[56]\d\d \+\d+"))
    return re.findall(r"\+?\d+", winner.locator(".ph-rating-change").inner_text())


def test_rated_games_outlast_a_restart_move_to_another_device_and_are_erased(site, player):
    player.allow_errors(CONNECTION_ERRORS)
    ada, bo = player(name="Ada"), player(name=BO, phone=True, dark=True)
    scripts = []
    ada.on("response", lambda response: response.url.endswith(".js") and scripts.append(response))
    ada.goto(site.url)
    expect(heading(ada, "Public rooms")).to_be_visible()
    look_at(ada, "records-first-visit")
    code = "".join(response.text() for response in list(scripts))
    assert "v1/games" in code
    assert "v1/me/rooms" not in code

    win_rated_game(site, ada, bo)
    rating, change = win_rated_game(site, ada, bo)
    look_at(bo, "records-result-phone")
    for page in (ada, bo):
        page.goto("about:blank")
    site.kill()
    site.start()

    for page, outcome in ((ada, "Won"), (bo, "Lost")):
        page.goto(site.url)
        expect(your_games(page)).to_contain_text([f"{outcome} · Tic-tac-toe"] * 2)
        look_at(page, f"records-lobby-{outcome}")
    expect(your_games(ada).first).to_contain_text(re.compile(rf"{re.escape(change)}.*{BO}"))
    link(bo, "Rewatch").last.click()
    bo.get_by_role("slider").press("End")
    expect_board(bo, "xxx oo. ...")

    bo.goto(site.url)
    link(bo.get_by_role("article", name="Tic-tac-toe"), "Leaderboard").click()
    expect(bo.get_by_text("You are number 2 of 2.")).to_be_visible()
    expect(bo.get_by_role("rowheader")).to_have_text(["Ada", f"{BO} you"])
    expect(bo.get_by_role("row").nth(1).get_by_role("cell")).to_have_text(["1", rating, "2"])
    look_at(bo, "records-leaderboard-phone")

    link(ada, "Your record").click()
    expect(ada.get_by_role("img", name=re.compile(f"went from 1500 to {rating}"))).to_be_visible()
    look_at(ada, "records-record")
    button(ada, "Get a link").click()
    expect(ada.get_by_role("img", name="QR code")).to_have_js_property("complete", True)
    look_at(ada, "records-link")
    address = ada.get_by_label("It works once").input_value()
    ada.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(ada, "Copy the link").click()
    expect(button(ada, "Link copied")).to_be_visible()
    assert ada.evaluate("navigator.clipboard.readText()") == address
    phone = player(address, phone=True)
    look_at(phone, "records-carry-on-phone")
    button(phone, "Carry on here").click()
    expect(your_games(phone)).to_contain_text(["Won"] * 2)
    player.allow_errors("status of 400")
    bo.goto(address)
    button(bo, "Carry on here").click()
    expect(heading(bo, "This link no longer works")).to_be_visible()

    link(phone, "Your record").click()
    expect(phone.get_by_role("img", name="Your rating")).to_be_visible()
    look_at(phone, "records-record-phone")
    button(phone, "Erase my record").click()
    button(phone, "Erase it").click()
    expect(phone.get_by_text("No games yet.")).to_be_visible()
    bo.goto(f"{site.url}/leaderboard/tictactoe")
    expect(bo.get_by_text("You are number 1 of 1.")).to_be_visible()
    link(bo, "Your record").click()
    expect(your_games(bo).first).to_contain_text("Someone")


def test_friends_play_over_days_and_are_never_online_together(site, player):
    player.allow_errors(CONNECTION_ERRORS)
    ada = player(site.url, name="Ada", phone=True)
    button(ada.get_by_role("article", name="Tic-tac-toe"), "Over days with a friend").click()
    expect(ada.get_by_text("Your seat is kept if you close this page.")).to_be_visible()
    look_at(ada, "days-waiting-phone")
    invitation = ada.url
    ada.goto("about:blank")
    bo = player(invitation, name="Bo", dark=True)
    expect(heading(bo, "Ada’s turn")).to_be_visible()
    bo.goto("about:blank")

    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        if turn == 3:
            site.stop()
            site.start()
        page = bo if turn % 2 else ada
        page.goto(site.url)
        mine = your_games(page).filter(has_text="Your turn")
        if turn == 2:
            expect(mine).to_be_visible()
            look_at(page, "days-lobby-phone")
        mine.click()
        expect(page.get_by_text("offline", exact=True)).to_be_visible()
        if turn:
            expect(page.get_by_role("timer")).to_have_text(re.compile("2d 23h|3d 0h"))
        if turn == 1:
            look_at(page, "days-turn")
        square(page, cell).click()
        expect(square(page, cell)).to_have_attribute("aria-label", re.compile(": [XO](, winning line)?$"))
        link(page, "Playhall lobby").click()  # Nothing warns of leaving, since the seat is kept.
        expect(heading(page, "Public rooms")).to_be_visible()
    bo.goto(site.url)
    expect(your_games(bo)).to_contain_text(["Lost · Tic-tac-toe"])


def test_the_lobby_lists_only_the_newest_room_of_each_preset_played_alone(server, player):
    ada, rooms = player(name="Ada", phone=True), []
    for preset in ("Practice alone", "Daily puzzle", "Practice alone", "Daily puzzle"):
        ada.goto(server.url)
        button(ada, preset).click()
        expect(ada.locator(".rr-piece")).to_have_count(5)
        rooms.append(ada.url)
    ada.goto(server.url)
    expect(your_games(ada)).to_contain_text(["Daily puzzle", "Practice alone"])
    listed = your_games(ada).get_by_role("link").evaluate_all("links => links.map(link => link.href)")
    assert sorted(listed) == sorted(rooms[2:])
    look_at(ada, "records-alone-phone")
    link(ada, "Your record").click()
    expect(your_games(ada)).to_have_count(4)


def test_a_phone_folds_a_long_list_of_games(server, player, room_name):
    ada = player(server.url, name="Ada", phone=True)
    for number in range(5):
        ada.goto(f"{server.url}/play/tictactoe/{room_name}-{number}")
        expect(button(ada, "Leave")).to_be_visible()
    ada.goto(server.url)
    expect(your_games(ada)).to_have_count(3)
    look_at(ada, "records-folded-phone")
    button(ada, "Show more").click()
    expect(your_games(ada)).to_have_count(5)


def test_a_presets_queue_leads_to_a_game_and_to_its_own_leaderboard(site, player):
    ada, bo = player(site.url, name="Ada"), player(site.url, name="Bo", phone=True, dark=True)
    for page in (bo, ada):
        link(page.get_by_role("article", name="Thin Ice"), "Over days").click()
        if page is bo:
            expect(bo.get_by_text("You are first in line")).to_be_visible()
            look_at(bo, "thin-ice-queue-phone")
    lit = ".ph-ui-cell[data-lit]"
    for leaps in range(4):
        page = eventually(lambda: next((each for each in (ada, bo) if each.locator(lit).count()), None))
        page.locator(lit).first.click()
        expect(page.get_by_role("grid", name="Ice").locator(".ph-ui-cell")).to_have_count(35 - leaps)
    page = eventually(lambda: next((each for each in (ada, bo) if each.locator(lit).count()), None))
    ring = page.locator(lit).first.evaluate("cell => getComputedStyle(cell, '::after').borderStyle")
    assert ring == "dashed"  # The rim alone is lost on pale ice in the dark scheme.
    look_at(ada, "thin-ice")
    look_at(bo, "thin-ice-phone")
    button(ada, "Leave").click()
    button(ada.get_by_role("dialog"), "Leave the game").click()
    link(bo, "Leaderboard").click()
    expect(bo.get_by_text("You are number 1 of 2.")).to_be_visible()
    look_at(bo, "thin-ice-leaderboard-phone")
    button(bo, "Blitz").click()
    expect(bo.get_by_text("Nobody is on this board yet.")).to_be_visible()
    button(bo, "Wins this week").click()
    expect(bo.get_by_role("rowheader").first).to_have_text("Bo you")
    look_at(bo, "thin-ice-week-phone")
    button(bo, "Earlier").click()
    expect(bo.get_by_text("Nobody is on this board yet.")).to_be_visible()
    bo.goto(f"{site.url}/me")
    link(bo, "Leaderboard").click()
    expect(bo.get_by_text("You are number 1 of 2.")).to_be_visible()
    bo.goto(site.url)
    link(bo.get_by_role("article", name="Thin Ice"), "Leaderboard").click()
    expect(button(bo, "Over days")).to_have_attribute("aria-pressed", "true")
    expect(bo.get_by_text("You are number 1 of 2.")).to_be_visible()
    bo.goto(site.url)
    link(bo.get_by_role("article", name="Scavenger"), "Leaderboard").click()
    expect(heading(bo, "Best round")).to_be_visible()
