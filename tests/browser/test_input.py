"""Double clicks, second fingers, other keyboards and page translation, in any game's page."""

import pytest
from playwright.sync_api import expect

# As Chrome's does: each text node gives way to <font><font>…</font></font>, also in what comes later.
TRANSLATOR = """(inOneStep) => {
    window.translate = () => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        const texts = [];
        while (walker.nextNode()) texts.push(walker.currentNode);
        for (const text of texts.filter((text) => !text.parentElement.closest("font, [translate=no]"))) {
            const font = document.createElement("font");
            font.appendChild(document.createElement("font")).textContent = text.data.toUpperCase();
            if (inOneStep) text.replaceWith(font);
            else text.before(font), text.remove();
        }
    };
    translate();
    setInterval(translate, 50);
}"""


@pytest.fixture
def url(server, room_name):
    return f"{server.url}/play/notebook/{room_name}"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def middle(locator):
    locator.hover(trial=True)  # Waits until it is in view and at rest.
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def expect_lines(page, text):
    """A last command shows that no other is on its way."""
    page.evaluate("send('Write', { text: '.' })")
    expect(page.locator("#lines")).to_have_text(f"Lines: {text} .")


def tap_twice(page, locator):
    """With times of their own, so that a slow machine does not part the two."""
    point, devtools = middle(locator), page.context.new_cdp_session(page)
    start = page.evaluate("Date.now()") / 1000
    for step, (kind, points) in enumerate([("touchStart", [point]), ("touchEnd", [])] * 2):
        event = {"type": kind, "touchPoints": points, "timestamp": start + step * 0.06}
        devtools.send("Input.dispatchTouchEvent", event)


def click_twice(page, locator, between=lambda: None):
    point, devtools = middle(locator), page.context.new_cdp_session(page)
    start = page.evaluate("Date.now()") / 1000
    for step, kind in enumerate(["mousePressed", "mouseReleased"] * 2):
        event = {
            "type": kind,
            "button": "left",
            "clickCount": 1 + step // 2,
            "timestamp": start + step * 0.06,
        }
        devtools.send("Input.dispatchMouseEvent", event | point)
        if step == 1:
            between()


@pytest.mark.parametrize("twice", [click_twice, tap_twice])
def test_a_double_click_acts_twice_only_on_a_plain_button_that_stays(player, url, twice):
    ada = player(url, phone=twice is tap_twice)
    twice(ada, button(ada, "apple"))
    twice(ada, button(ada, "Once"))
    twice(ada, button(ada, "Again"))
    expect(ada.locator("#lines")).to_contain_text("again again")
    expect_lines(ada, "once again again")
    expect(ada.locator("#things button")).to_have_text(["bell", "comb"])


def test_two_quick_clicks_with_an_edit_between_them_both_count(player, url):
    ada = player(url)
    ada.evaluate("document.body.append(Object.assign(document.createElement('input'), { id: 'field' }))")
    ada.locator("#field").evaluate("field => field.style = 'position: fixed; top: 0'")
    once = button(ada, "Once")

    def edit():
        expect(ada.locator("#lines")).to_contain_text("once")
        expect(once).to_have_attribute("aria-busy", "false")
        ada.locator("#field").fill("4")

    click_twice(ada, once, between=edit)
    expect_lines(ada, "once once")


def test_double_clicks_in_robots_skip_one_puzzle_and_move_no_robot(player, server):
    ada = player(f"{server.url}/new/robots?practice=true")
    expect(ada.locator(".rr-bar")).to_contain_text("Round 1")
    click_twice(ada, button(ada, "Easy"))
    expect(ada.locator(".rr-bar")).to_contain_text("Round 2")
    button(ada, "Give up").press("Enter")
    click_twice(ada, button(ada, "Next puzzle"))
    expect(ada.locator(".rr-bar")).to_contain_text("Round 3")
    expect(button(ada, "Undo")).to_be_disabled()
    button(ada, "Give up").press("Enter")
    expect(ada.get_by_role("region", name="Replay of round 3")).to_be_visible()


def test_a_button_can_be_tapped_while_another_finger_is_down(player, url):
    ada = player(url, phone=True)
    stick, tap = middle(ada.locator("#stick")) | {"id": 0}, middle(button(ada, "Again")) | {"id": 1}
    devtools = ada.context.new_cdp_session(ada)
    steps = [("touchStart", [stick]), ("touchStart", [stick, tap]), ("touchEnd", [tap]), ("touchEnd", [])]
    for kind, points in steps:
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(ada.locator("#lines")).to_contain_text("again")
    expect_lines(ada, "again")


def test_esc_closes_a_dialog_whose_button_has_gone_and_does_not_reach_the_game(player, url):
    ada = player(url)
    button(ada, "Open").click()
    button(ada, "Save").click()
    ada.keyboard.press("Escape")
    expect(ada.get_by_role("dialog")).to_be_hidden()
    ada.keyboard.press("e")
    expect_lines(ada, "e")


def test_shortcuts_go_by_letter_and_else_by_position(player, url):
    ada = player(url)
    expect(ada.locator("#lines")).to_be_visible()
    button(ada, "Again").click()
    presses = [
        {"key": "&", "code": "Digit1"},  # AZERTY
        {"key": "\N{CYRILLIC SMALL LETTER U}", "code": "KeyE"},
        {"key": "e", "code": "KeyD"},  # Dvorak
        {"key": ".", "code": "KeyE"},  # Dvorak
        {"key": "f", "code": "KeyE"},  # Colemak, where E has a key of its own
        {"key": "!", "code": "Digit1", "shiftKey": True},
    ]
    ada.evaluate("all => all.forEach((press) => dispatchEvent(new KeyboardEvent('keydown', press)))", presses)
    expect_lines(ada, "again 1 e e e")


@pytest.mark.parametrize("in_one_step", [True, False])
def test_a_translated_view_goes_on_changing_and_stays_translated(player, url, in_one_step):
    ada = player(url)
    expect(ada.locator("#mixed")).to_have_text("few so far")
    ada.evaluate(TRANSLATOR, in_one_step)
    for word, lines, mixed in (
        ("a", "A", "ONE FEW SO FAR"),
        ("b", "A B", "SO FAR"),
        ("c", "A B C", "SO FAR"),
    ):
        ada.evaluate("text => send('Write', { text })", word)
        expect(ada.locator("#lines")).to_have_text(f"LINES: {lines}")
        expect(ada.locator("#mixed")).to_have_text(mixed)


def test_the_logo_asks_before_it_leaves_a_running_game(player, url):
    ada = player(url)
    expect(ada.locator("#lines")).to_be_visible()
    ada.get_by_role("link", name="Playhall lobby").click()
    button(ada, "Keep playing").click()
    ada.get_by_role("link", name="Playhall lobby").click()
    button(ada, "Leave the game").click()
    expect(ada.get_by_role("heading", name="Public rooms")).to_be_visible()


def test_without_a_clipboard_only_the_rooms_own_link_is_called_an_invitation(player, url):
    ada = player(url)
    button(ada, "Invite").wait_for()
    ada.evaluate("delete Navigator.prototype.clipboard; share('new/notebook')")
    expect(ada.get_by_role("dialog", name="Share this link")).to_contain_text("can open it")
    ada.keyboard.press("Escape")
    button(ada, "Invite").click()
    expect(ada.get_by_role("dialog", name="Invite a friend")).to_contain_text("can join")
