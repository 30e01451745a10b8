import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from bench.inspector import store
from playhall.testing import TestRoom
from tests.browser.helpers import CONNECTION_ERRORS, assert_accessible, screenshot
from tests.devtools.editing import PILE, TOKEN, Workshop
from tests.devtools.pile.game import Add, game
from tests.support.server import eventually


@pytest.fixture
def dev(tmp_path):
    with Workshop(tmp_path) as workshop:
        yield workshop


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sees(page, *texts):
    for text in texts:
        expect(page.get_by_text(text, exact=True)).to_be_visible()


def play_a_little(page):
    """Leaves a total of 4, an ace, and a client slice that has seen both kinds of action in turn."""
    for button, then in (("Add two", "Total 2"), ("Mark", "Trail: am"), ("Add two", "Total 4")):
        press(page, button)
        sees(page, then)
    press(page, "Draw")
    sees(page, "Cards: ace", "Trail: ama")


def test_a_reducer_a_view_and_syntax_errors_are_edited_into_a_running_game(dev, player):
    player.allow_errors(CONNECTION_ERRORS + "|Unexpected|missing")
    page = player(f"{dev.url}/play/pile/workshop")
    play_a_little(page)
    page.evaluate("window.neverReloaded = true")

    dev.edit("game.py", "amount * 1", "amount * 10")
    sees(page, "Total 40", "Cards: ace", "Trail: ama")
    expect(page.get_by_text("After Added (log entry 3), pile.total was 2 and is now 20.")).to_be_visible()
    screenshot(page, "dev-reloaded")

    dev.edit("view.js", "}m`", "}M`")
    sees(page, "Trail: aMa", "Total 40")

    dev.edit("game.py", "def keep_hand(", "def keep_hand((")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("The old rules keep running.")
    expect(alert).to_contain_text("def keep_hand((")
    assert "SyntaxError" in dev.output
    press(page, "Add two")
    sees(page, "Total 60")
    assert_accessible(page)
    screenshot(page, "dev-syntax-error")
    dev.edit("game.py", "def keep_hand((", "def keep_hand(")
    expect(alert).to_have_count(0)

    dev.edit("view.js", "const dispatch =", "const dispatch = =")
    expect(alert).to_contain_text("view.js, line 10")
    eventually(lambda: "view.js, line 10" in dev.output)
    sees(page, "Total 60")
    dev.edit("view.js", "const dispatch = =", "const dispatch  =")
    expect(alert).to_have_count(0)

    dev.edit("game.py", "yield Added(amount)", "yield Added(amout)")
    eventually(lambda: dev.output.count("Reloaded the rules") == 3)
    press(page, "Add two")
    expect(alert).to_contain_text("NameError: name 'amout' is not defined")
    assert page.evaluate("window.neverReloaded")


def test_a_view_that_cannot_be_drawn_says_why_in_words(dev, player):
    player.allow_errors(CONNECTION_ERRORS + "|Minified React error|undefined")
    page = player(f"{dev.url}/play/pile/workshop")
    sees(page, "Total 0")
    written = "<p>Total ${pile.total}</p>"
    for slip, says in (
        ("<p>Total ${pile}</p>", "An object cannot be drawn as text, and this is one: object with keys {"),
        ('<p style="color: red">Total</p>', "takes an object"),
        ("<${pile.Total} />", "A tag is undefined in place of a component"),
        ("<p>${state.Pile.total}</p>", "view.js, line 14: TypeError"),
    ):
        dev.edit("view.js", written, slip)
        expect(page.locator("pre")).to_contain_text(says)
        written = slip


def test_a_hidden_failure_shows_again_when_it_happens_again(dev, player):
    player.allow_errors(CONNECTION_ERRORS)
    page = player(f"{dev.url}/play/pile/workshop")
    sees(page, "Total 0")
    dev.edit("game.py", "yield Added(amount)", "yield Added(amout)")
    expect(page.get_by_text("Rules reloaded")).to_be_visible()
    for _ in range(2):
        press(page, "Add two")
        expect(page.get_by_role("alert")).to_contain_text("NameError")
        press(page, "Hide")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_start_with_a_syntax_error_shows_it_and_goes_on_once_it_is_mended(tmp_path, player):
    player.allow_errors(CONNECTION_ERRORS + "|status of 503")
    dev = Workshop(tmp_path)
    dev.edit("game.py", "def keep_hand(", "def keep_hand((")
    with dev:
        page = player(f"{dev.url}/play/pile/workshop")
        expect(page.get_by_role("main")).to_contain_text("SyntaxError")
        screenshot(page, "dev-standby")
        dev.edit("game.py", "def keep_hand((", "def keep_hand(")
        sees(page, "Total 0")


BREAK_OLD_LOGS = ("amount * 1", "amount // (amount - 2)")


def test_a_fresh_start_forgets_the_old_rooms_local_actions(dev, player):
    player.allow_errors(CONNECTION_ERRORS)
    page = player(f"{dev.url}/play/pile/workshop")
    play_a_little(page)
    dev.edit("game.py", *BREAK_OLD_LOGS)
    press(page, "Take the new rules and start the room afresh")
    sees(page, "Total 0", "Trail: none")
    press(page, "Mark")
    inspector = player(f"{dev.url}/inspect/pile/workshop#key={dev.key}")
    expect(inspector.get_by_role("list", name="Steps").get_by_text("Marked")).to_have_count(1)


@pytest.mark.parametrize("way_out", ["afresh", "undo"])
def test_a_room_that_was_empty_during_an_incompatible_edit_can_be_opened_again(dev, player, way_out):
    player.allow_errors(CONNECTION_ERRORS)
    page = player(f"{dev.url}/dev/pile/workshop?players=1")
    frame = page.frame_locator("iframe")
    press(frame, "Add two")
    sees(frame, "Total 2")
    press(frame, "Leave")
    press(frame, "Leave the game")
    sees(frame, "Public rooms")
    dev.edit("game.py", *BREAK_OLD_LOGS)
    eventually(lambda: "Open rooms: 0" in dev.output)
    page.reload()
    expect(frame.get_by_role("alert")).to_contain_text("cannot be loaded")
    expect(page.get_by_role("alert")).to_contain_text("Added fails at log entry 3")
    screenshot(page, "dev-unopened")
    if way_out == "afresh":
        press(page, "Start the room afresh")
    else:
        dev.edit("game.py", *reversed(BREAK_OLD_LOGS))
    sees(frame, "Total 0" if way_out == "afresh" else "Total 2")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_author_plays_alone_and_travels_through_time(dev, player):
    table = player(f"{dev.url}/dev/pile#key={dev.key}")
    first, second = (table.frame_locator(f'[title="Player {seat}"]') for seat in (1, 2))
    sees(second, "Total 0")
    play_a_little(first)
    press(second, "Add nothing")
    sees(second, "Total 4", "Cards: none", "Add at least one.")
    screenshot(table, "dev-side-by-side")

    addresses = []
    table.context.on("request", lambda sent: addresses.append(sent.url + sent.headers.get("referer", "")))
    with table.context.expect_page() as opened:
        table.get_by_role("link", name="Inspect").click()
    page = opened.value
    stage, steps = page.frame_locator("iframe"), page.get_by_role("list", name="Steps")
    sees(stage, "Total 4", "Cards: ace", "Trail: ama")
    expect(steps.get_by_role("button").last).to_contain_text("too_little: Add at least one.")
    tab = page.get_by_role("group", name="Player 1")
    tab.get_by_text("Player 1").click()
    expect(tab).to_contain_text('trailclient"ama"')

    for then in ("Cards: ace", "Cards: none", "Trail: am", "Trail: a"):
        page.keyboard.press("ArrowLeft")
        sees(stage, then)
    sees(stage, "Total 2")
    expect(tab).to_contain_text('trailclient"a"')
    expect(page.get_by_role("region", name="Step 4: Add")).to_contain_text("pile.total 0 2")
    assert_accessible(page)
    screenshot(page, "inspector")

    press(second, "Add two")
    sees(first, "Total 6")
    sees(stage, "Total 2")
    page.get_by_role("searchbox").fill("drawn")
    expect(steps.get_by_role("button")).to_have_count(1)
    expect(steps).to_contain_text("hand → Player 1")
    steps.get_by_role("button").click()
    sees(stage, "Cards: ace")
    for viewer in ("Player 2", "A spectator"):
        page.get_by_label("See it as").select_option(label=viewer)
        sees(stage, "Cards: none", "Total 4")

    page.get_by_role("slider").fill("4")
    sees(stage, "Total 2")
    press(page, "Fork")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Play side by side").click()
    fork = opened.value.frame_locator('[title="Player 1"]')
    sees(fork, "Total 2")
    press(fork, "Add two")
    sees(fork, "Total 4")
    press(page, "Close")
    press(page, "Live")
    sees(stage, "Total 6")
    assert addresses and not any(dev.key in address for address in addresses)


def test_a_fork_puts_the_author_in_the_seats_of_other_people(dev, player):
    ada = player(f"{dev.url}/play/pile/workshop", name="Ada")
    sees(ada, "Total 0")
    bo = player(ada.url, name="Bo")
    press(bo, "Draw")
    sees(bo, "Cards: ace")
    page = player(f"{dev.url}/inspect/pile/workshop#key={dev.key}")
    page.get_by_label("See it as").select_option(label="Bo")
    sees(page.frame_locator("iframe"), "Cards: ace")
    page.get_by_role("button", name="Fork").dblclick()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Enter it").click()
    sees(opened.value, "Cards: ace")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Play side by side").click()
    sees(opened.value.frame_locator('[title="Ada"]'), "Cards: none")
    sees(opened.value.frame_locator('[title="Bo"]'), "Cards: ace")
    rooms = page.request.get(f"{dev.url}/v1/inspect", headers={"Authorization": f"Bearer {dev.key}"})
    assert len(rooms.json()["rooms"]) == 2


def test_the_timeline_of_a_long_log_follows_the_slider_and_turns_pages(start_server, player, tmp_path):
    room = TestRoom(game, careful=False)
    ada = room.join("Ada")
    for _ in range(500):
        ada.send(Add(1))
    with ThreadPoolExecutor() as thread:  # Playwright holds this thread's event loop.
        thread.submit(asyncio.run, store(tmp_path / "server0/data", "pile", room.log)).result()
    server = start_server(PILE, "--inspector-token", TOKEN)
    page = player(f"{server.url}/inspect/pile/long#key={TOKEN}")
    stage, steps = page.frame_locator("iframe"), page.get_by_role("list", name="Steps")
    sees(stage, "Total 500")
    page.get_by_role("slider").fill("202")
    sees(stage, "Total 200")
    expect(steps.locator("[aria-current]")).to_contain_text("#202")
    expect(steps.locator("[aria-current]")).to_be_in_viewport()
    press(page, "Earlier")
    expect(steps).to_contain_text("#110 ")
    press(page, "Newest")
    expect(steps).to_contain_text("#502 ")
    sees(stage, "Total 200")
