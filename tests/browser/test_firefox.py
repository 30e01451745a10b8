from tests.browser.firefox import firefox
from tests.browser.network import Line


def test_the_lobby_a_game_and_a_reconnect(server, tmp_path):
    with Line(server) as line, firefox(tmp_path) as page:
        page.goto(line.url)
        page.sees("Public rooms")
        page.click("Easy bot")
        page.sees("Your turn")

        line.cut()
        page.sees("Connection lost")
        page.click("Centre: empty")
        page.sees("Sending")
        line.restore()
        assert page.has("[aria-label='Centre: X']")  # No longer pending.
        page.sees("Your turn")

        page.click("Leave")
        page.click("Leave the game")
        page.sees("Public rooms")
        # One socket may fail. More, and Firefox would begin to hold them back.
        assert len(page.errors) <= 1 and all("ws://" in error for error in page.errors), page.errors
