"""Snowballs in Chromium, through 150 ms of delay each way."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from playhall.storage.sqlite.folder import DATABASE_NAME
from tests.browser.helpers import CONNECTION_ERRORS, ROOT, assert_accessible, screenshot
from tests.browser.network import Line
from tests.browser.steering import errors_of, listening, run_until, settle, spy, until
from tests.support.server import Server, eventually

# Added to a copy of the game: rivals that do as they are told, and a way to put everyone in place.
STAGING = """

class Put(Command):
    own: Body | None = None
    rival: Body | None = None
    end: bool = False


@game.command(transient=True)
def put(room: Room, command: Put) -> Actions:
    for player, value in zip(room.seats, (command.own, command.rival)):
        if value:
            yield body.set(player, value)
    if command.end:
        yield Finished()


@steering.bot("pacing", every_seconds=0)
def pace(view: BotView) -> Steer:
    me = view[body]
    return Steer(dy=10 if me.y < 100 else -10 if me.y > 540 else me.face_y or 10)


steering.bot("still")(lambda view: Steer())
"""


@pytest.fixture(scope="module")
def snowy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snowballs")
    rules = shutil.copytree(ROOT / "examples/snowballs", folder / "snowballs") / "game.py"
    # A busy machine adds a lag of its own.
    rules.write_text(rules.read_text().replace("rewind_seconds=0.6", "rewind_seconds=2") + STAGING)
    with Server(folder, rules.parent, "--set", "snowballs.seconds=900") as running:
        yield running


@pytest.fixture
def line(snowy):
    with Line(snowy) as slow:
        yield slow


@pytest.fixture
def play(line, player, request):
    def play(rival="Still", **options):
        page = listening(player, f"{line.url}/play/snowballs/{request.node.name[-20:].strip('_')}", **options)
        page.get_by_role("button", name=f"{rival} bot").click()
        page.get_by_role("button", name="ready").click()
        spy(page)
        line.delay_seconds = 0.15
        return page

    return play


def put(page, **bodies):
    message = json.dumps({"t": "command", "name": "Put", "args": bodies})
    page.evaluate("message => socket.send(message)", message)


def place(page, own, rival):
    settle(page)
    put(page, own={"x": own[0], "y": own[1]}, rival={"x": rival[0], "y": rival[1]})
    until(page, f"me.x === {own[0]} && me.y === {own[1]}")


def told(page, field):
    """That field of the body, as the server last sent it."""
    patches = [json.loads(message).get("patch", ()) for message in page.evaluate("heard")]
    return [change[1] for patch in patches for change in patch if change[0] == ["body", field]][-1]


def hits(page):
    return page.get_by_role("list", name="Hits").get_by_role("listitem").filter(has_text="Ann").locator("b")


def test_the_figure_answers_at_once_is_predicted_exactly_and_converges_after_a_push(play):
    page = play()
    place(page, (330, 60), (890, 570))
    page.evaluate("""() => {
        heard.length = 0;
        window.onDrawn = () => steering.own().x > 330 && (window.heardByThen ??= heard.join());
    }""")
    run_until(page, "KeyD", "'heardByThen' in window")
    assert '"body"' not in page.evaluate("heardByThen")

    def run_along_a_wall_and_throw():
        run_until(page, "KeyD KeyS Space", "me.y > 200 && me.x > 480")

    # A starved server drops inputs, so it gets several tries. A wrong step never passes.
    def is_exact():
        place(page, (400, 30), (890, 570))
        errors = errors_of(page, run_along_a_wall_and_throw)
        return len(errors) > 5 and not any(errors)

    eventually(is_exact, 90)

    place(page, (300, 320), (890, 570))

    def push():
        put(page, own={"x": 300, "y": 320, "slide_y": -330})
        until(page, "me.y < 300 && !me.slide_y")

    assert max(errors_of(page, push)) > 5
    end = told(page, "y")
    until(page, f"me.y === {end} && steering.error === 0")
    assert end < 250


def test_a_throw_at_where_a_running_rival_is_drawn_hits(play):
    page = play("Pacing")
    place(page, (30, 320), (80, 100))
    # In the round trip he runs on by twice a snowball's reach, so only lag compensation makes this a hit.
    page.evaluate("""() => {
        const canvas = document.querySelector("canvas");
        canvas.setPointerCapture = () => {};
        window.onDrawn = () => {
            const [x, y] = Object.values(drawn)[0] ?? [];
            if (x !== 80 || Math.abs(y - me.y) > 30 || me.reload) return;
            const { left, top, width } = canvas.getBoundingClientRect();
            const at = { clientX: left + (x * width) / 960, clientY: top + (y * width) / 960 };
            for (const type of ["pointerdown", "pointerup"])
                canvas.dispatchEvent(new PointerEvent(type, { ...at, pointerType: "mouse", bubbles: true }));
        };
    }""")
    expect(hits(page)).not_to_have_text("0", timeout=90_000)


def test_no_byte_tells_of_a_rival_behind_a_wall(play):
    page = play()
    place(page, (400, 60), (560, 60))
    settle(page)
    page.evaluate("heard.length = 0")
    ball = {"flight": 5, "ball_x": 587, "ball_y": 83, "ball_dx": 0.1}
    put(page, own={"x": 401, "y": 60}, rival={"x": 587, "y": 83, "slide_y": -99, **ball})
    until(page, "me.x === 401")
    settle(page)
    updates = [update for update in map(json.loads, page.evaluate("heard")) if update["t"] != "pong"]
    assert not any(update["actions"] for update in updates)
    changes = [change for update in updates for change in update["patch"]]
    assert [change for change in changes if change[0][0] != "playhall_input"] == [[["body", "x"], 401]]

    page.reload()
    spy(page)
    state = json.loads(page.evaluate("heard[0]"))["state"]
    assert state["sight"] == {"figures": {}, "balls": {}} and state["body"]["x"] == 401
    assert not re.search(r"[ \[]587\b", json.dumps(state))
    assert not any('"body"' in message for message in page.evaluate("heard.slice(1)"))

    put(page, own={"x": 560, "y": 220})
    until(page, "Object.values(drawn)[0]?.[0] === 587")


def test_play_resumes_where_it_was_after_a_kill(play, snowy, player):
    player.allow_errors(CONNECTION_ERRORS)
    page = play()
    place(page, (333.25, 60), (560, 60))

    def is_sampled():
        with closing(sqlite3.connect(snowy.data / DATABASE_NAME)) as database:
            rows = database.execute("select * from log").fetchall()
        return '"x":333.25' in str(rows)

    eventually(is_sampled, every=0.1)
    snowy.kill()
    until(page, "!steering.predicting")
    page.evaluate("heard.length = 0")
    snowy.start()
    until(page, "steering.predicting")
    assert json.loads(page.evaluate("heard[0]"))["state"]["body"]["x"] == 333.25
    run_until(page, "KeyS", """heard.join().includes('["body","y"]')""")


def test_a_replay_shows_the_running(play, line):
    page = play()
    line.delay_seconds = 0
    place(page, (30, 30), (890, 570))
    run_until(page, "KeyS", "me.y > 500")
    settle(page)
    end = told(page, "y")
    put(page, end=True)
    page.goto(page.get_by_role("link", name="Rewatch the game").last.evaluate("link => link.href"))
    spy(page, predicting=False)
    page.evaluate("() => { window.path = []; window.onDrawn = () => me.x === 30 && path.push(me.y); }")
    page.get_by_role("button", name="Play", exact=True).click()
    until(page, f"me.x === 30 && me.y === {end}")
    # A body's places are whole quarters, so this one is between two samples.
    assert any(30 < y < end and y * 4 % 1 for y in page.evaluate("path"))
    screenshot(page, "snowballs-replay")


def test_a_finger_runs_and_throws_on_a_phone(play):
    page = play(phone=True)
    place(page, (100, 320), (250, 320))
    box = page.locator("canvas").bounding_box()
    assert box["height"] > box["width"]  # The field is turned, so x runs down the screen.
    scale = box["width"] / 640

    def tap_hits():
        page.touchscreen.tap(box["x"] + 320 * scale, box["y"] + 250 * scale)
        return hits(page).inner_text() != "0"

    eventually(tap_hits, every=0.5)
    finger = page.context.new_cdp_session(page)
    for kind, x in (("touchStart", 100), ("touchMove", 160)):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 400}]})
    until(page, "me.y > 350")
    assert_accessible(page)
    screenshot(page, "snowballs-phone")
