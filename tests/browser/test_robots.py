"""Rickety Robots, played in Chromium."""

import re

from playwright.sync_api import expect

from playhall.games.robots.board import COLORS
from playhall.games.robots.puzzle import Move, play
from tests.browser.helpers import CONNECTION_ERRORS, assert_accessible, expect_above, screenshot
from tests.robots.playing import CODE, PUZZLE, roundabout, shortest
from tests.support.server import eventually

BEST = shortest(PUZZLE)
WAYS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
MARKUP = "<b>Cy</b>"
SMALL_PHONE = {"width": 320, "height": 568}
RIGHT_TO_LEFT = "בוב"
ISOLATED = f"\N{FIRST STRONG ISOLATE}{RIGHT_TO_LEFT}\N{POP DIRECTIONAL ISOLATE}"
BOB_WINS = f"{ISOLATED} wins!"
# In the page, because the winning moves are over in seconds. It tries to skip them, too.
WATCH_WINNING_MOVES = """() => (window.watcher = new MutationObserver(() => {
    const verdict = document.querySelector(".rr-verdict h2")?.textContent;
    if (!verdict) return;
    window.shown = [verdict, document.querySelectorAll(".rr-trail").length];
    dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
})).observe(document.body, { childList: true, subtree: true })"""


def open_room(player, server, settings="", **options):
    """A new room whose first puzzle is PUZZLE."""
    page = player(f"{server.url}/new/robots?puzzle={CODE}{settings}", **options)
    expect_robots(page, PUZZLE.robots)
    return page


def join(player, host, **options):
    page = player(host.url, **options)
    expect_robots(page, PUZZLE.robots)
    return page


def expect_robots(page, squares):
    for color, square in zip(COLORS, squares, strict=True):
        expect(page.locator(f".rr-piece.rr-{color}")).to_have_attribute("data-square", str(square))


def point_at(page, square):
    page.locator(".rr-touch").scroll_into_view_if_needed()
    box = page.locator(".rr-touch").bounding_box()
    size = box["width"] / 16
    return box["x"] + (square % 16 + 0.5) * size, box["y"] + (square // 16 + 0.5) * size


def each_step(moves):
    for made, move in enumerate(moves):
        robot = COLORS.index(move.color)
        yield move, play(PUZZLE, moves[:made]).robots[robot], play(PUZZLE, moves[: made + 1]).robots[robot]


def by_keys(page, moves):
    for made, move in enumerate(moves):
        page.keyboard.press(move.color[0] if made % 2 else str(COLORS.index(move.color) + 1))
        page.keyboard.press(f"Arrow{move.direction.title()}")


def by_swipes(page, moves):
    screen = page.context.new_cdp_session(page)
    for move, start, stop in each_step(moves):
        (x, y), (right, down) = point_at(page, start), WAYS[move.direction]
        for kind, pixels in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40)):
            finger = {"x": x + right * pixels, "y": y + down * pixels}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator(f".rr-piece.rr-{move.color}")).to_have_attribute("data-square", str(stop))


def by_clicks(page, moves):
    for _, start, stop in each_step(moves):
        page.mouse.click(*point_at(page, start))
        page.mouse.click(*point_at(page, stop))


def by_buttons(page, moves):
    for move in moves:
        button(page, f"{move.color} robot").tap()
        button(page, f"Move {move.direction}").tap()


def button(page, name):
    return page.get_by_role("button", name=name)


def say(page, text):
    box = page.get_by_role("combobox", name="Message")
    box.fill(text)
    box.press("Enter")
    box.blur()


def heard(page):
    return page.get_by_test_id("announcements")


def test_three_players_finish_a_round_by_keyboard_and_touch(player, server):
    ada = open_room(player, server, name="Ada", viewport={"width": 1280, "height": 600})
    bob = join(player, ada, name=RIGHT_TO_LEFT, phone=True)
    cy = join(player, ada, name=MARKUP, phone=True, dark=True, viewport=SMALL_PHONE)
    screenshot(bob, "robots-phone-start")

    say(cy, "<img src=x> good luck")
    expect(ada.get_by_role("log")).to_contain_text(f"{MARKUP} <img src=x> good luck")
    button(bob, "good luck 1 unread").tap()
    expect(bob.get_by_role("log")).to_be_in_viewport(ratio=1)
    expect(button(bob, "unread")).to_be_hidden()
    say(cy, "/poll kick Ada")
    button(ada, "No 0").click()
    expect(button(bob, "No 1")).to_be_in_viewport()
    assert_accessible(bob)
    button(bob, "No 1").tap()
    expect(ada.get_by_role("log")).to_contain_text("Poll failed, 1 to 2")
    say(bob, "/poll countdown_time 8")
    expect(cy.locator(".ph-poll h2")).to_have_text(f"Poll by {ISOLATED}")
    cy.evaluate("scrollTo(0, 0)")
    expect_above(cy.locator(".ph-poll"), cy.locator(".rr-bar"))
    button(cy, "Yes 1").tap()
    expect(ada.get_by_role("log")).to_contain_text("Poll passed, 2 to 0")

    # All but the last moves come before the countdown, which a slow machine could otherwise miss.
    long_way = roundabout(PUZZLE, 3, extra_robots=2)
    by_keys(ada, long_way[:-1])
    by_swipes(bob, BEST[:-1])
    expect_robots(cy, PUZZLE.robots)
    ada.evaluate(WATCH_WINNING_MOVES)
    by_keys(ada, long_way[-1:])
    expect(cy.locator(".rr-bar")).to_contain_text("Ada leads: 6 moves")
    assert cy.locator(".rr-headline h2").evaluate("task => task.scrollWidth <= task.clientWidth")
    button(bob, f"Move {BEST[-1].direction}").tap()

    expect(heard(bob)).to_contain_text("You win! 3 moves: the shortest possible.")
    for page in (ada, bob, cy):
        expect(page.locator(".rr-bar")).to_contain_text("Round 2")
        expect_robots(page, play(PUZZLE, BEST).robots)
    assert ada.evaluate("shown") == [BOB_WINS, 3]
    ada.evaluate("watcher.disconnect()")
    expect(ada.locator(".ph-scores li").first).to_have_text(re.compile(f"^{RIGHT_TO_LEFT}.*1 point$"))
    ada.evaluate("scrollTo(0, 0)")
    expect(ada.get_by_role("combobox", name="Message")).to_be_in_viewport(ratio=1)

    button(cy, "Review").tap()
    expect(button(cy, "Shortest: 3")).to_have_attribute("aria-pressed", "true")
    expect(cy.locator(".rr-trail")).to_have_count(3)
    screenshot(cy, "robots-phone-review")
    assert_accessible(cy)

    button(ada, "Review").press("Enter")
    expect(ada.get_by_role("region", name="Replay of round 1")).to_be_focused()
    ada.keyboard.press("Escape")
    expect(button(ada, "Review")).to_be_focused()
    ada.keyboard.press("Enter")
    with ada.context.expect_page() as opened:
        ada.get_by_role("link", name="Rewatch the round").click()
    recording = opened.value
    expect(recording.locator(".rr-board")).to_be_in_viewport(ratio=1)
    recording.get_by_role("slider").press("End")
    expect(recording.get_by_role("heading", name=BOB_WINS)).to_be_visible()
    expect(recording.locator(".rr-trail")).to_have_count(3)
    screenshot(recording, "robots-rewatch")
    for width, height in (320, 480), (568, 320), (740, 360):
        recording.set_viewport_size({"width": width, "height": height})
        expect_above(recording.locator(".rr-board"), recording.locator(".ph-transport"))


def test_keys_clicks_and_buttons_queue_moves_and_stay_quiet_while_one_types(player, server):
    page = open_room(player, server, name="Ada", moving=True)
    moves = roundabout(PUZZLE, 2, extra_robots=2)[:-1]
    by_clicks(page, moves)
    expect(page.locator(".rr-moves li")).to_have_text([f"{move.color} {move.direction}" for move in moves])
    expect(page.locator(".rr-moves")).to_contain_text("4 moves, 3 robots")
    expect(page.locator(".rr-trail")).to_have_count(4)
    open_ways = [way for way in WAYS if len(play(PUZZLE, (*moves, Move(moves[-1].color, way))).moves) == 5]
    lanes = page.locator(".rr-lane").evaluate_all("lanes => lanes.map(lane => lane.dataset.direction)")
    assert lanes == open_ways

    by_keys(page, moves[-1:])
    expect(heard(page)).to_contain_text("Blocked.")
    page.keyboard.press("t")
    expect(heard(page)).to_contain_text(re.compile(r"The goal is at .*, with walls .* Row \d+ has .*wall"))
    page.get_by_role("combobox", name="Message").focus()
    for key in ("g", "ArrowLeft", "Backspace", "Escape"):
        page.keyboard.press(key)
    expect_robots(page, play(PUZZLE, moves).robots)
    page.keyboard.press("Backspace")
    expect_robots(page, play(PUZZLE, moves[:-1]).robots)
    button(page, "Undo").click()
    expect_robots(page, play(PUZZLE, moves[:-2]).robots)
    page.keyboard.press("Escape")
    expect_robots(page, PUZZLE.robots)

    button(page, "Rules").click()
    screenshot(page, "robots-rules")
    assert_accessible(page)


# The system clock is a day and a bit ahead, and each note that is played is counted.
WRONG_CLOCK = "{ const now = Date.now; Date.now = () => now() + 90_000_500 }"
COUNT_NOTES = "() => { window.notes = 0; OscillatorNode.prototype.stop = () => window.notes++ }"
WATCH_TICKS = """() => {
    const clock = document.querySelector(".rr-clock");
    window.ticks = {};
    const note = () => (ticks[clock.textContent] = performance.timeOrigin + performance.now());
    new MutationObserver(note).observe(clock, { characterData: true, childList: true, subtree: true });
}"""


def assert_clocks_agree(*pages):
    """A busy machine may draw any second late, so this waits for one that both drew on time."""

    def agree():
        one, other = (page.evaluate("ticks") for page in pages)
        return any(abs(one[shown] - other[shown]) < 250 for shown in one.keys() & other.keys())

    for page in pages:
        page.evaluate(WATCH_TICKS)
    eventually(agree, every=0.25)


def test_clocks_agree_and_a_restart_resumes_the_countdown_and_the_poll(player, server):
    player.allow_errors(CONNECTION_ERRORS)
    ada = open_room(player, server, "&countdown_time=600", name="Ada", sound=True)
    bob = player(name="Bob", phone=True, sound=True)
    bob.add_init_script(WRONG_CLOCK)
    bob.goto(ada.url)
    button(bob, "Sound").tap()
    assert_clocks_agree(ada, bob)

    for page in (ada, bob):
        page.evaluate(COUNT_NOTES)
    by_keys(ada, roundabout(PUZZLE, 1))
    expect(bob.get_by_role("timer", name="Time left")).to_be_visible()
    ada.wait_for_function("() => notes > 0")
    assert bob.evaluate("notes") == 0
    say(ada, "/poll min_moves 2")
    expect(button(bob, "Yes 1")).to_be_enabled()

    server.kill()
    expect(bob.get_by_text("Connection lost")).to_be_visible()
    by_buttons(bob, BEST)
    server.start()
    expect(ada.locator(".rr-standings li")).to_have_text(["Bob3 moves, 1 robot", "Ada4 moves, 2 robots"])
    expect(ada.get_by_role("timer", name="Time left")).to_have_text(re.compile("^[89]:"))
    assert_clocks_agree(ada, bob)
    button(bob, "Yes 1").tap()
    expect(ada.get_by_role("log")).to_contain_text("Poll passed, 2 to 0")


def test_practice_from_the_lobby_with_hints_and_a_shared_link(player, server):
    ada = player(server.url, name="Ada", permissions=["clipboard-read", "clipboard-write"])
    button(ada, "Practice alone").click()
    expect(ada.locator(".rr-bar")).to_contain_text("Round 1")  # The lobby has an Easy button too.
    button(ada, "Easy").click()
    expect(ada.locator(".rr-bar")).to_contain_text("Round 2")
    board = ada.get_by_role("img", name="The board").get_attribute("aria-label")
    button(ada, "How many moves?").click()
    expect(ada.locator(".rr-practice")).to_contain_text(re.compile("It takes [234] moves"))
    length = int(re.search(r"\d", ada.locator(".rr-practice li").inner_text())[0])
    button(ada, "Which robots?").click()
    for number in range(1, length + 1):
        button(ada, "Next move?").click()
        expect(ada.locator(".rr-practice")).to_contain_text(f"Move {number} is")
    screenshot(ada, "robots-practice")
    assert_accessible(ada)
    by_keys(ada, [Move(*ada.locator(".rr-practice b").last.inner_text().split())])
    expect(ada.get_by_role("heading", name="Perfect!")).to_be_visible()
    expect(button(ada, "Next puzzle")).to_be_focused()
    screenshot(ada, "robots-practice-solved")

    button(ada, "Share puzzle").click()
    expect(ada.get_by_text("Link copied")).to_be_visible()
    link = ada.evaluate("navigator.clipboard.readText()")
    bob = player(link, phone=True, viewport=SMALL_PHONE)
    expect(bob.get_by_role("img", name="The board")).to_have_attribute("aria-label", board)
    assert bob.url != ada.url
    button(bob, "How many moves?").tap()
    button(bob, "Which robots?").tap()
    button(bob, "Next move?").tap()
    expect(bob.locator(".rr-trail")).to_have_count(1)
    expect(bob.locator(".rr-board")).to_be_in_viewport(ratio=1)
    button(bob, "Give up").tap()
    expect(bob.locator(".rr-trail")).to_have_count(length)
    screenshot(bob, "robots-phone-gave-up")
    button(ada, "Next puzzle").click()
    expect(ada.locator(".rr-bar")).to_contain_text("Round 3")

    player.allow_errors("status of 4")
    bob.goto(link[:-5])
    expect(bob.get_by_role("alert")).to_contain_text("cut off")
