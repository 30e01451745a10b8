"""What any game's page does on a weak connection."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, assert_accessible, screenshot
from tests.browser.network import Line


@pytest.fixture
def line(server, player):
    player.allow_errors(CONNECTION_ERRORS)
    with Line(server) as line:
        yield line


@pytest.fixture
def ada(line, player, room_name):
    page = player(f"{line.url}/play/notebook/{room_name}", phone=True)
    expect(page.locator("#lines")).to_have_text("Lines:")
    return page


def test_with_packets_dropped_a_move_shows_as_being_sent_and_clocks_pause(ada, line):
    line.cut(silently=True)
    ada.get_by_role("button", name="Again").tap()
    expect(ada.get_by_role("status")).to_contain_text("Sending")
    screenshot(ada, "sending-phone")
    expect(ada.get_by_role("status")).to_contain_text("Connection lost. Sending")
    paused = ada.get_by_role("timer").inner_text()
    assert_accessible(ada)
    screenshot(ada, "paused-phone")
    ada.wait_for_timeout(300)
    assert ada.get_by_role("timer").inner_text() == paused
    line.restore()
    expect(ada.locator("#lines")).to_have_text("Lines: again")
    expect(ada.get_by_role("status")).to_be_empty()
    expect(ada.get_by_role("timer")).not_to_have_text(paused)


@pytest.mark.parametrize("lost", ["command", "answer"])
def test_an_unanswered_command_survives_a_reload_and_is_applied_once(server, player, room_name, lost):
    ada = player()
    ada.add_init_script(f"""if (performance.getEntriesByType("navigation")[0].type !== "reload") {{
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) {{
            if (!text.includes('"Write"')) return send.call(this, text);
            this.onmessage = null;
            if ({lost!r} === "answer") send.call(this, text);
        }};
    }}""")
    ada.goto(f"{server.url}/play/notebook/{room_name}")
    ada.get_by_role("button", name="Again").click()
    assert ada.evaluate("sessionStorage.length") == 0
    ada.reload()
    ada.get_by_role("button", name="Once").click()
    expect(ada.locator("#lines")).to_have_text("Lines: again once")
    assert ada.evaluate("sessionStorage.length") == 0


@pytest.mark.parametrize("way", ["go", "link"])
def test_a_page_waits_for_the_connection_before_it_moves_on(ada, line, way):
    if way == "link":
        ada.evaluate("void send('Leave')")
        expect(ada.get_by_role("heading", name="See you next time")).to_be_visible()
    line.cut()
    if way == "link":
        ada.get_by_role("link", name="Playhall lobby").tap()
    else:
        ada.evaluate("go('')")
    expect(ada.get_by_text("The page will open as soon as it is back")).to_be_visible()
    line.restore()
    expect(ada.get_by_role("heading", name="Public rooms")).to_be_visible()


def test_a_player_is_offline_once_their_page_is_put_away_and_online_when_it_is_back(ada, player):
    bo = player(ada.url)
    expect(bo.locator("#online")).to_have_text("2")
    # Playwright turns the back-forward cache off, so these are the events that it would send.
    ada.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))")
    expect(bo.locator("#online")).to_have_text("1")
    ada.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(bo.locator("#online")).to_have_text("2")


def test_a_welcome_that_takes_ten_seconds_arrives_on_its_first_socket(ada, line):
    assert ada.evaluate("send('Pad', { size: 500_000 })") == {"ok": True}
    sockets = []
    ada.on("websocket", lambda socket: sockets.append(socket))
    line.bytes_per_second = 50_000
    ada.reload()
    expect(ada.locator("#lines")).to_be_visible()
    assert len(sockets) == 1


def test_half_an_emoji_is_answered_and_patterns_are_judged_by_the_server(ada):
    assert ada.evaluate("send('Write', { text: 'a😀'.slice(0, 2) })") == {"ok": True}
    assert ada.evaluate("send('Sign', { name: 'José' })") == {"ok": True}
    assert ada.evaluate("send('Sign', { name: 'no way' })")["code"] == "bad_arguments"
    expect(ada.locator("#lines")).to_have_text(re.compile("a\ufffd José$"))
