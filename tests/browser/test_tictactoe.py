import json
import re

from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, assert_accessible, heading, screenshot
from tests.support.server import eventually

SMALL_PHONE = {"width": 320, "height": 568}


def square(page, cell):
    return page.get_by_role("group", name="Board").get_by_role("button").nth(cell)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_board(page, picture):
    """Such as "x.. .o. ...". A mark that the server has not confirmed does not count."""
    for cell, mark in enumerate(picture.replace(" ", "")):
        label = "empty" if mark == "." else mark.upper()
        expect(square(page, cell)).to_have_attribute("aria-label", re.compile(f": {label}(, winning line)?$"))


def play(first, second, cells):
    for turn, cell in enumerate(cells):
        square(second if turn % 2 else first, cell).click()  # Playwright waits until it is enabled.


def seconds_left(page):
    minutes, seconds = page.get_by_role("timer").inner_text().split(":")
    return int(minutes) * 60 + int(seconds)


def open_room(page, server, name):
    page.goto(f"{server.url}/play/tictactoe/{name}")
    expect(heading(page, "Waiting for one more player")).to_be_visible()
    return page.url


def record_welcomes(page):
    welcomes = []

    def keep(text):
        if (message := json.loads(text))["t"] == "welcome":
            welcomes.append(message)

    page.on("websocket", lambda socket: socket.on("framereceived", keep))
    return welcomes


def test_two_strangers_meet_through_the_queue_finish_a_game_and_queue_again(server, player):
    ada = player(name="Ada")
    bo = player(name="Bo", phone=True, dark=True)
    ada.clock.install()
    ada.goto(server.url)
    ada.get_by_role("article", name="Tic-tac-toe").get_by_role("link", name="Play now").click()
    expect(ada.get_by_text("You are first in line")).to_be_visible()
    late = []
    bo.route(re.compile("/play/tictactoe/."), lambda route: late.append(route), times=1)
    bo.goto(f"{server.url}/play/tictactoe", wait_until="commit")
    expect(ada.get_by_text("You win if your rival is not here in").get_by_role("timer")).to_be_visible()
    screenshot(ada, "tictactoe-late-rival")
    eventually(lambda: ada.evaluate("true") and late)[0].continue_()  # Playwright hears of it during a call.

    expect(heading(ada, "Your turn")).to_be_visible()
    expect(heading(bo, "Ada’s turn")).to_be_visible()
    expect(ada).to_have_title(re.compile("Your turn"))
    expect(bo).to_have_title("Tic-tac-toe · Playhall")
    expect(bo.get_by_text(ada.url.rsplit("/", 1)[1])).to_be_visible()
    play(ada, bo, [0, 1, 4, 2, 8])

    button(bo, "Stop").click()
    expect(heading(ada, "You win!")).to_be_visible()
    for _ in range(5):
        ada.clock.fast_forward(1000)
    expect(heading(bo, "Ada wins")).to_be_visible()
    expect(bo.get_by_test_id("announcements")).to_contain_text("Ada wins")
    expect_board(bo, "xoo .x. ..x")
    expect(bo.get_by_role("button", name="winning line")).to_have_count(3)
    assert_accessible(bo)
    screenshot(bo, "tictactoe-lost-phone")

    expect(ada.get_by_text("You are first in line")).to_be_visible()
    expect(heading(bo, "Ada wins")).to_be_visible()
    ada.go_back()
    expect(heading(ada, "Public rooms")).to_be_visible()


def test_a_friend_joins_by_link_a_third_watches_and_the_other_starts_the_rematch(server, player):
    ada = player(server.url, name="Ada", permissions=["clipboard-read", "clipboard-write"])
    ada.get_by_role("article", name="Tic-tac-toe").get_by_role("button", name="With friends").click()
    expect(heading(ada, "Waiting for one more player")).to_be_visible()
    ada.get_by_role("combobox", name="Message").fill("good luck :smile:")
    ada.keyboard.press("Enter")
    expect(ada.get_by_role("log")).to_contain_text("Ada good luck 🙂")
    ada.keyboard.type("half a li")
    assert_accessible(ada)
    button(ada, "Invite a friend").click()
    expect(ada.get_by_text("Link copied")).to_be_visible()
    link = ada.evaluate("navigator.clipboard.readText()")
    bo = player(link, name="<b>בו</b>", viewport=SMALL_PHONE)
    play(ada, bo, [4, 0])
    expect(ada.get_by_test_id("announcements")).not_to_contain_text("Waiting for one more player")
    expect(bo.get_by_role("log")).to_contain_text("Ada good luck 🙂")
    expect(ada.get_by_role("combobox", name="Message")).to_have_value("half a li")
    cy = player(link, phone=True, viewport=SMALL_PHONE)
    expect(cy.get_by_text("You are watching")).to_be_visible()
    expect(square(cy, 8)).to_be_disabled()

    play(ada, bo, [2, 6, 3, 5, 1, 7, 8])
    expect(heading(cy, "It’s a draw")).to_be_visible()
    expect_board(cy, "oxx xxo oox")
    button(ada, "Rematch").press("Enter")
    expect(bo.get_by_text("Ada wants a rematch")).to_be_in_viewport(ratio=1)
    expect(button(ada, "Rematch")).to_be_disabled()
    expect(button(ada, "Rematch")).to_be_focused()
    button(bo, "Rematch").click()
    expect(heading(bo, "Your turn")).to_be_visible()
    expect(heading(ada, "\u2068<b>בו</b>\u2069’s turn")).to_be_visible()
    expect(ada.locator(".ph-view")).to_be_focused()
    expect_board(cy, "... ... ...")

    button(bo, "Leave").click()
    button(bo, "Leave the game").click()
    expect(heading(ada, "You win!")).to_be_visible()
    expect(heading(bo, "Public rooms")).to_be_visible()
    cy.reload()
    expect(cy.get_by_text("\u2068<b>בו</b>\u2069 left the game.", exact=True)).to_be_visible()
    assert cy.evaluate("document.documentElement.scrollWidth") == SMALL_PHONE["width"]
    button(cy, "Sit down").click()
    expect(button(cy, "Rematch")).to_be_visible()
    for page, cards in ((cy, [r"you$", "^Adarival plays O"]), (ada, ["^Adayou plays O", r"rival$"])):
        expect(page.locator(".ttt-seat")).to_have_text([re.compile(card) for card in cards])
    expect(ada.locator(".ttt-seats")).not_to_contain_text("בו")
    screenshot(cy, "tictactoe-newcomer")
    button(ada, "Leave for a new game").click()
    expect(cy.get_by_role("log")).to_contain_text("Ada left.")


def test_a_killed_server_comes_back_with_the_moves_the_timer_and_both_browsers(server, player):
    player.allow_errors(CONNECTION_ERRORS)
    ada = player(name="Ada")
    bo = player(open_room(ada, server, "crash"), name="Bo", phone=True)
    play(ada, bo, [0, 4])
    expect_board(ada, "x.. .o. ...")
    welcomes = record_welcomes(bo)
    bo.reload()
    expect_board(bo, "x.. .o. ...")

    server.kill()
    for page in (ada, bo):
        expect(page.get_by_text("Connection lost")).to_be_visible()
    expect(bo.get_by_role("timer")).to_have_text("–:––")
    button(bo, "Leave").click(trial=True)  # The banner does not cover it.
    screenshot(bo, "tictactoe-offline-phone")
    server.start()
    for page in (ada, bo):
        expect(page.get_by_text("Connection lost")).to_be_hidden()
        expect_board(page, "x.. .o. ...")
    before, after = welcomes
    deadline = before["state"]["board"]["deadline"]
    assert after["state"]["board"]["deadline"] == deadline
    assert 0 <= deadline - after["at"] + 1 - seconds_left(bo) < 30
    expect(bo.get_by_role("timer")).not_to_have_text(bo.get_by_role("timer").inner_text())

    server.kill()
    square(ada, 1).click()
    expect(square(ada, 1)).to_have_attribute("aria-label", "Top: X, pending")
    expect(heading(ada, "Bo’s turn")).to_be_visible()
    server.start()
    play(bo, ada, [8, 2])
    expect(heading(ada, "You win!")).to_be_visible()
    expect_board(bo, "xxx .o. ..o")


def test_a_refusal_takes_the_mark_back(server, player):
    ada = player(name="Ada")
    held = []

    def delay_commands(socket):
        real = socket.connect_to_server()
        socket.on_message(lambda text: held.append((real, text)) if '"Place"' in text else real.send(text))

    ada.route_web_socket(re.compile("/v1/rooms/"), delay_commands)
    player(open_room(ada, server, "refusal"), name="Bo")
    square(ada, 0).click()
    expect(square(ada, 0)).to_have_attribute("aria-label", "Top left: X, pending")

    other_tab = ada.context.new_page()
    other_tab.goto(ada.url)
    square(other_tab, 4).click()
    expect(square(other_tab, 4)).to_have_attribute("aria-label", "Centre: X")
    [(real, text)] = held
    real.send(text)
    expect(ada.get_by_text("Wait for your turn.")).to_be_visible()
    expect_board(ada, "... .x. ...")


def test_two_new_tabs_are_one_player_who_stays_online_until_both_close(server, player):
    first = player(server.url)
    with first.context.expect_page() as opened:
        first.evaluate("url => { open(url); location = url }", f"{server.url}/play/tictactoe/two-tabs")
    second = opened.value
    for tab in (first, second):
        expect(heading(tab, "Waiting for one more player")).to_be_visible()

    bo = player(first.url, name="Bo")
    square(first, 0).click()
    expect_board(second, "x.. ... ...")
    first.close()
    play(bo, second, [4, 1])
    expect_board(bo, "xx. .o. ...")
    expect(bo.get_by_text("offline", exact=True)).to_have_count(0)
    second.close()
    expect(bo.get_by_text("offline", exact=True)).to_be_visible()


def test_when_time_runs_out_both_are_told_and_the_one_who_waited_wins(server, player):
    ada = player(f"{server.url}/new/tictactoe?turn_seconds=1", name="Ada")
    expect(heading(ada, "Waiting for one more player")).to_be_visible()
    bo = player(ada.url, name="Bo")
    expect(heading(bo, "You win!")).to_be_visible()
    expect(bo.get_by_text("Ada ran out of time.", exact=True)).to_be_visible()
    expect(ada.get_by_text("You ran out of time.", exact=True)).to_be_visible()
    ada.get_by_role("button", name="New game").click()
    expect(ada.get_by_text("You are first in line")).to_be_visible()


def test_ten_seconds_alone_bring_the_offer_of_a_bot_which_one_can_play_by_keyboard(server, player):
    ada = player(name="Ada", phone=True)
    ada.clock.install()
    ada.goto(f"{server.url}/play/tictactoe")
    expect(ada.get_by_text("You are first in line")).to_be_visible()
    expect(button(ada, "Perfect bot")).to_be_hidden()
    ada.clock.fast_forward(10_000)
    expect(button(ada, "Easy bot")).to_be_visible()
    assert_accessible(ada)
    screenshot(ada, "queue-phone")
    button(ada, "Perfect bot").press("Enter")

    expect(heading(ada, "Your turn")).to_be_visible()
    for key in ("ArrowDown", "ArrowUp", "ArrowLeft", "Enter"):
        ada.keyboard.press(key)
    expect_board(ada, "x.. .o. ...")  # Only the centre holds against a corner.
    assert_accessible(ada)
