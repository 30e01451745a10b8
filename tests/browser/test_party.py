"""The word game in examples/, on two phones and a display."""

from urllib.parse import unquote

import pytest
import segno
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, ROOT, assert_accessible, heading, screenshot
from tests.support.server import Server, eventually

TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
JOIN_SIX = """url => globalThis.sockets = [1, 2, 3, 4, 5, 6].map(number => {
    const socket = new WebSocket(url), name = `Wilhelmina number ${number}`;
    socket.onopen = () => socket.send(JSON.stringify({t: "hello", tab: "tab", name}));
    return socket;
})"""


@pytest.fixture
def party(tmp_path):
    with Server(tmp_path, ROOT / "examples/in_other_words") as running:
        yield running


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def say(page, text):
    box = page.locator(".ph-composer > input")
    box.fill(text)
    box.press("Enter")


def big_text(page):
    return page.locator('.ph-ui-text[data-size="huge"]')


def assert_fits(display):
    """Nobody can scroll a television."""
    eventually(lambda: display.locator("main").evaluate("main => main.scrollHeight <= main.clientHeight"))
    assert_accessible(display)


def test_two_phones_and_a_display_play_a_whole_game(party, player):
    player.allow_errors("status of 404")  # The wrong code.
    display, frames = player(dark=True, **TELEVISION), []
    display.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    display.goto(party.url)
    press(display, "Use this screen as a display")
    code = display.get_by_test_id("code").inner_text()
    link = display.url.removesuffix("?display")
    drawn = display.get_by_role("img", name="QR code").get_attribute("src")
    assert unquote(drawn) == unquote(segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True))
    expect(heading(display, "Waiting for 2 more players")).to_be_visible()

    ada = player(party.url, name="Ada", phone=True)
    field = ada.get_by_label("Have a room code?")
    field.fill(code[:-1] + ("B" if code[-1] != "B" else "C"))
    field.press("Enter")
    expect(ada.get_by_role("alert")).to_contain_text("No room has that code")
    assert_accessible(ada)
    screenshot(ada, "party-lobby")
    field.fill(f" {code.lower()} ")
    press(ada, "Join")
    expect(ada.get_by_test_id("code")).to_have_text(code)
    bo = player(link, phone=True, dark=True)  # As if by the QR code.
    expect(bo.get_by_test_id("code")).to_have_text(code)
    screenshot(bo, "party-phone-scanned")
    assert_accessible(bo)
    press(bo, "Name and colour")
    bo.get_by_label("Your name").fill("Bo")
    press(bo, "Save")
    expect(display.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_text(["Ada", "Bo"])
    expect(bo.get_by_role("button", name="I am ready")).to_be_visible()
    expect(bo.get_by_role("button", name="Start without waiting")).to_have_count(0)
    expect(ada.locator(".ph-watchers")).to_have_count(0)
    assert_fits(display)
    screenshot(display, "party-display-waiting")
    screenshot(ada, "party-phone-waiting")
    press(ada, "Start without waiting")

    for turn, (describer, guesser) in enumerate([(ada, bo), (bo, ada)] * 2):
        expect(describer.get_by_text("Describe this word")).to_be_visible()
        word = big_text(describer).inner_text().lower()
        for page in (display, guesser):
            expect(big_text(page)).to_have_text(" ".join("_" * len(word)))
        if turn == 0:
            say(describer, f"It is {word}s")
            expect(describer.get_by_text("Say it in other words!")).to_be_visible()
            say(describer, "You have seen one")
            say(guesser, "a teapot")
            expect(display.get_by_role("log")).to_contain_text("a teapot")
            expect(display.locator("input:visible")).to_have_count(0)
            assert frames
            assert not any(f'"{word}"' in frame for frame in frames)
            assert_fits(display)
            assert_accessible(guesser)
            for page, name in ((display, "display"), (describer, "describer"), (guesser, "guesser")):
                screenshot(page, f"party-{name}")
        say(guesser, f" {word.title()}! ")
        expect(big_text(display)).to_have_text(word.upper())
        expect(display.get_by_role("log")).not_to_contain_text(f"{word.title()}!")
        if turn == 0:
            screenshot(display, "party-display-guessed")

    expect(heading(display, "Ada and Bo won")).to_be_visible()
    expect(display.locator(".ph-ui-player .ph-badge")).to_have_text(["6", "6"])
    assert_fits(display)
    screenshot(display, "party-display-over")
    press(ada, "Start without waiting")
    expect(display.get_by_text("is describing")).to_be_visible()


def test_a_screen_becomes_a_rooms_display_by_its_code_and_outlasts_a_restart(party, player):
    player.allow_errors(CONNECTION_ERRORS)
    ada = player(party.url, name="Ada", phone=True)
    press(ada, "With friends")
    code = ada.get_by_test_id("code").inner_text()
    display = player(party.url, viewport={"width": 1280, "height": 720})
    display.get_by_label("Have a room code?").fill(code)
    press(display, "Use this screen as its display")
    expect(heading(display, "Waiting for one more player")).to_be_visible()
    party.kill()
    expect(display.get_by_text("Connection lost.")).to_be_visible()
    party.start()
    player(ada.url, name="Bo", phone=True)
    expect(display.get_by_role("list", name="Seats")).to_contain_text("Bo")
    expect(display.get_by_test_id("code")).to_have_text(code)
    assert_fits(display)
    display.evaluate(JOIN_SIX, ada.url.replace("http", "ws").replace("/play/", "/v1/rooms/"))
    expect(display.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_count(8)
    assert_fits(display)
    screenshot(display, "party-display-light")
    press(ada, "Start without waiting")
    expect(display.locator(".ph-ui-row .ph-ui-player")).to_have_count(8)
    assert_fits(display)
    screenshot(display, "party-display-full")
