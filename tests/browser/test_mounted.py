"""Playhall inside FastAPI and Django sites, which sign their people in."""

from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, assert_accessible, heading, screenshot
from tests.browser.test_tictactoe import expect_board, play
from tests.support.sites import Site


def play_across_a_restart(site, first, second, names):
    second.goto(first.url)
    play(first, second, [4, 0])
    expect_board(first, "o.. .x. ...")
    for name in names:
        expect(first.get_by_role("main").get_by_text(name).first).to_be_visible()
    site.stop()
    site.start()
    play(first, second, [8])
    expect_board(second, "o.. .x. ..x")
    assert "eyJ" not in first.evaluate("JSON.stringify(localStorage)")
    assert "/playhall/" not in site.output  # No traceback of ours. Hypercorn logs its own as it stops.


def test_the_fastapi_example_signs_people_in_and_out(tmp_path, player):
    player.allow_errors(f"{CONNECTION_ERRORS}|status of 404")  # The site has no icon.
    with Site(tmp_path, "examples.accounts.app:app", SITE_PASSWORD="sesame", SITE_SECRET="secret") as site:
        red, blue = (
            player(site.url, http_credentials={"username": name, "password": "sesame"}, phone=name == "blue")
            for name in ("red", "blue")
        )
        for page, name in ((red, "Red Fox"), (blue, "Blue Jay")):
            page.get_by_role("link", name="Sign in").click()
            expect(page.get_by_label("Your name")).to_have_value(name)
            expect(page.get_by_role("link", name="Sign in")).to_have_count(0)
            assert_accessible(page)
            screenshot(page, f"club-{name[:3]}")
        red.goto(site.origin)
        red.get_by_role("button", name="Start the club's match").click()
        red.wait_for_url("**/games/play/tictactoe/*")
        play_across_a_restart(site, red, blue, ["Blue Jay"])

        red.goto(f"{site.url}/me")
        expect(red.get_by_role("button", name="Erase my record")).to_be_visible()
        expect(red.get_by_role("button", name="Get a link")).to_have_count(0)

        red.goto(site.origin)
        red.get_by_role("button", name="Sign out").click()
        expect(heading(red, "The club")).to_be_visible()
        red.goto(site.url)
        expect(red.get_by_role("link", name="Sign in")).to_be_visible()
        red.goto(blue.url)
        expect(heading(red, "Sign in to play")).to_be_visible()


def test_django_users_play_on_hypercorn(tmp_path, player):
    player.allow_errors(CONNECTION_ERRORS)
    with Site(tmp_path, "tests.browser.django_site:application", "hypercorn") as site:
        ada, bo = (player(f"{site.origin}/sign-in/{name}") for name in ("adelaide", "boris"))
        ada.goto(f"{site.origin}/match")
        play_across_a_restart(site, ada, bo, ["boris"])
