"""Friends who step out, strangers who never come, and lines that are slow."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, ROOT, assert_accessible, heading, screenshot
from tests.browser.network import Line
from tests.browser.test_social import box, log, say
from tests.browser.test_tictactoe import SMALL_PHONE, button, expect_board, open_room, play, square
from tests.core.test_invitations import WALES
from tests.support.server import Server


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("hasty"),
        "tictactoe",
        ROOT / "tests/browser/duel.py",
        "--set=tictactoe.turn_seconds=1",
    ) as running:
        yield running


def test_a_friend_chooses_between_claiming_the_win_and_waiting_on(hasty, player):
    ada = player(hasty.url, name="Ada", viewport=SMALL_PHONE)
    button(ada.get_by_role("article", name="Tic-tac-toe"), "With friends").click()
    expect(heading(ada, "Waiting for one more player")).to_be_visible()
    expect(ada.get_by_text("opened a new room")).to_have_count(0)
    link = ada.url
    ada.goto("about:blank")
    bo = player(link, name="Bo", dark=True)
    expect(heading(bo, "Waiting for Ada to come back")).to_be_visible()
    ada.goto(link)
    expect(heading(ada, "Your turn")).to_be_visible()
    expect(ada.get_by_role("timer")).to_have_count(0)

    square(ada, 0).click()
    expect(button(ada, "Claim the win")).to_be_in_viewport(ratio=1)
    expect(bo.get_by_role("main")).to_contain_text("you can still move")
    assert_accessible(ada)
    screenshot(ada, "tictactoe-claim")
    screenshot(bo, "tictactoe-overdue")
    button(ada, "Wait on").click()
    square(bo, 4).click()
    button(bo, "Claim the win").click()
    expect(heading(bo, "You win!")).to_be_visible()


def test_a_silent_outage_over_the_deadline_earns_the_allowance(server, player):
    player.allow_errors(CONNECTION_ERRORS)
    with Line(server) as line:
        ada = player(f"{server.url}/new/tictactoe?turn_seconds=5", name="Ada")
        expect(heading(ada, "Waiting for one more player")).to_be_visible()
        bo = player(name="Bo", phone=True)
        bo.goto(ada.url.replace(server.url, line.url))
        square(ada, 0).click()
        expect(heading(bo, "Your turn")).to_be_visible()
        line.cut(silently=True)
        square(bo, 4).click()
        expect(heading(bo, "Sending your move…")).to_be_visible()
        expect(ada.get_by_text("Bo lost the connection: extra time.")).to_be_visible()
        screenshot(ada, "tictactoe-allowance")
        line.restore()
        expect_board(ada, "x.. .o. ...")


def test_a_tab_that_timed_out_without_moving_is_not_queued_again(hasty, player):
    pages = [player(name=name) for name in ("Ada", "Bo")]
    for page in pages:
        page.goto(f"{hasty.url}/play/tictactoe")
    ada, bo = pages
    # On a slow machine either may arrive too late, which is a loss without a move too.
    for page in pages:
        expect(button(page, "New game")).to_be_visible()
    for page in (ada, bo):
        won = heading(page, "You win!").count() == 1
        expect(page.locator(".ph-again")).to_contain_text("Back to the queue" if won else "You are staying")


def test_in_any_queue_game_a_no_show_sends_the_other_player_back_to_the_queue(hasty, player):
    ada, bo = player(name="Ada", phone=True), player(name="Bo")
    bo.route(re.compile("/play/duel/."), lambda route: route.fulfill(body="Gone to make tea"))
    ada.clock.install()
    for page in (ada, bo):
        page.goto(f"{hasty.url}/play/duel", wait_until="commit")
    expect(bo.get_by_text("Gone to make tea")).to_be_visible()
    expect(ada.get_by_text("you go to the front of the queue")).to_be_visible()
    screenshot(ada, "no-show")
    ada.clock.fast_forward(20_000)
    expect(ada.get_by_text("Your last game never started")).to_be_visible()
    expect(ada.get_by_text("You are first in line")).to_be_visible()


def test_a_cut_off_link_says_that_it_opened_a_new_room(server, player, room_name):
    ada = player(f"{server.url}/play/tictactoe/{room_name}", phone=True)
    expect(ada.get_by_text("This link opened a new room")).to_be_visible()
    assert_accessible(ada)
    screenshot(ada, "new-room-phone")
    ada.goto(f"{server.url}/play/parlour/{room_name}")
    expect(ada.get_by_text("This link opened a new room")).to_be_visible()


def test_share_gives_a_link_without_the_room_or_its_chat(server, player, room_name):
    ada = player(name="Ada", permissions=["clipboard-read", "clipboard-write"])
    bo = player(open_room(ada, server, room_name), name="Bo")
    say(ada, "between us")
    play(ada, bo, (0, 3, 1, 4, 2))
    expect(heading(ada, "You win!")).to_be_visible()
    ada.goto(f"{server.url}/replay/tictactoe/{room_name}/game/1")
    ada.get_by_role("slider").press("End")
    expect(log(ada)).to_contain_text("between us")
    button(ada, "Share").click()
    expect(ada.get_by_text("Link copied")).to_be_visible()
    stranger = player(ada.evaluate("navigator.clipboard.readText()"))
    stranger.get_by_role("slider").press("End")
    expect(heading(stranger, "Ada wins")).to_be_visible()
    screenshot(stranger, "replay-shared")
    expect(log(stranger)).to_have_count(0)
    assert room_name not in stranger.url + stranger.content()


def test_lines_and_changes_show_as_pending_and_a_late_vote_misses_the_next_poll(server, player, room_name):
    url, held = f"{server.url}/play/parlour/{room_name}", []
    ada, cy = player(name="Ada", phone=True), player(name="Cy")

    def stall(socket):
        real = socket.connect_to_server()
        socket.on_message(lambda text: held.append((real, text)) if '"command"' in text else real.send(text))

    def release():
        while held:
            real, text = held.pop(0)
            real.send(text)

    ada.route_web_socket(re.compile("/v1/rooms/"), stall)
    ada.goto(url)
    expect(log(ada)).to_contain_text("Ada joined.")
    cy.goto(url)
    bo = player(url, name="Bo")
    expect(log(cy)).to_contain_text("Bo joined.")
    say(bo, "/poll rounds 5")
    ada.get_by_role("button", name="Yes 1").tap()
    say(ada, "/vote yes")
    say(ada, f"go {WALES}")
    expect(log(ada)).to_contain_text(f"go {WALES} sending…")
    screenshot(ada, "social-pending", full_page=True)
    cy.get_by_role("button", name="Yes 1").click()
    expect(log(bo)).to_contain_text("Poll passed")
    say(bo, "/poll kick Ada")
    expect(log(ada)).to_contain_text("Kick Ada")
    release()
    expect(log(cy)).to_contain_text(f"Ada go {WALES}")
    expect(log(ada)).not_to_contain_text("sending…")
    expect(cy.get_by_role("region", name="Poll by Bo")).to_contain_text("1 of 3 voted")
    expect(box(ada)).to_have_value("/vote yes")

    ada.get_by_role("button", name="Settings").tap()
    ada.get_by_role("spinbutton", name="Rounds in a game").fill("9")
    button(ada, "Save").tap()
    expect(button(ada, "Saving…")).to_be_disabled()
    release()
    expect(button(ada, "Saved")).to_be_visible()

    kick = ada.get_by_role("form", name="Kick a player").get_by_role("combobox")
    kick.select_option(label="Cy")
    button(cy, "Leave").click()
    button(cy, "Leave the game").click()
    expect(kick.locator("option:checked")).to_have_text("Who?")


def test_a_typed_name_keeps_its_emoji_whole(server, player, room_name):
    ada = player(server.url)
    ada.get_by_label("Your name").focus()
    ada.keyboard.insert_text(f"Ada {WALES * 3}")
    expect(ada.get_by_label("Your name")).to_have_value(f"Ada {WALES * 2}")
    ada.goto(f"{server.url}/play/parlour/{room_name}")
    expect(log(ada)).to_contain_text(f"Ada {WALES * 2}")
