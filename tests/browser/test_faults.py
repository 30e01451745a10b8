"""What players see when a game's code fails by itself."""

from playwright.sync_api import expect

GAME = """
from playhall import Game, Room

game = Game("stall", seats=(1, 2), late_join=True)


@game.timer(lambda room: 1.0 if room.members.phase == "playing" else None)
def next_round(room: Room):
    yield [][0]
"""


def test_a_failed_timer_is_shown_until_it_is_closed_and_to_whoever_comes_later(
    player, start_server, tmp_path
):
    (tmp_path / "stall.py").write_text(GAME, encoding="utf-8")
    url = f"{start_server(tmp_path / 'stall.py').url}/play/stall/den"
    for name in ("Ada", "Bo"):
        page = player(url, name=name)
        banner = page.get_by_role("alert").filter(has_text="Something went wrong in the game's rules")
        expect(banner.get_by_role("button", name="Close")).to_be_visible()
        banner.get_by_role("button", name="Close").click()
        expect(banner).to_have_count(0)
