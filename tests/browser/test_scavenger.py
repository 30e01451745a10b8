import base64
import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, assert_accessible, score_row
from tests.browser.scavenging import fetch_wish, go_to_chest
from tests.support.server import eventually

# Software WebGL is slow: keep the canvas small. Reduced motion stops the frames while nothing moves.
CALM = {"device_scale_factor": 0.5}
SMALL = {"viewport": {"width": 500, "height": 500}, **CALM}

# Walking follows the clock, so a weak phone's ten frames a second must be enough to play.
WEAK_GRAPHICS = """{
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return getContext.call(this, kind, { ...options, antialias: false });
    };
    window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
    window.cancelAnimationFrame = clearTimeout;
}"""
SLOW_SENDING = """{
    const send = WebSocket.prototype.send;
    let last = Promise.resolve();
    WebSocket.prototype.send = function (message) {
        const due = new Promise((done) => setTimeout(done, Math.random() * 300));
        last = Promise.all([last, due]).then(() => this.readyState === 1 && send.call(this, message));
    };
}"""
FIND_MAGENTA = """async (png) => {
    const image = new Image();
    image.src = `data:image/png;base64,${png}`;
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    const found = [];
    for (let at = 0; at < data.length; at += 4) {
        if (data[at] > 150 && data[at + 1] < 20 && data[at + 2] > 150) found.push(at / 4 % image.width);
    }
    return found.length > 50 ? found.reduce((sum, x) => sum + x) / found.length : null;
}"""
COUNT_COMMITS = """
    window.commits = {};
    window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = {
        supportsFiber: true,
        inject: ({ rendererPackageName }) => rendererPackageName,
        onCommitFiberRoot: (renderer, root) => {
            commits[renderer] = (commits[renderer] ?? 0) + 1;
            if (renderer === "@react-three/fiber") window.three = root.containerInfo;
        },
    };
"""
# Too short to reach an item, which would be a reason to render.
SHORT_STEP = """() => {
    dispatchEvent(new KeyboardEvent("keydown", { code: "ArrowRight", key: "ArrowRight" }));
    for (const until = performance.now() + 60; performance.now() < until; );
    dispatchEvent(new KeyboardEvent("keyup", { code: "ArrowRight", key: "ArrowRight" }));
}"""
LABEL_ANGLES = """() => {
    const { scene, camera } = three.getState();
    const angles = [];
    scene.traverseVisible((mesh) => {
        if (!mesh.material?.map) return;
        const { x, z } = mesh.getWorldPosition(mesh.position.clone());
        const toCamera = Math.atan2(camera.position.x - x, camera.position.z - z);
        angles.push([mesh.rotation.toArray().slice(0, 3), toCamera]);
    });
    return angles;
}"""


@pytest.fixture
def url(server, room_name):
    return f"{server.url}/play/scavenger/{room_name}"


def arrive(player, url, script="", **options):
    page = player(**options)
    page.add_init_script(WEAK_GRAPHICS + script)
    page.goto(url)
    expect(page.locator(".scav-wishes li")).to_have_count(3)
    return page


def button(page, name):
    return page.get_by_role("button", name=name)


def announcements(page):
    return page.get_by_test_id("announcements")


def magenta_x(page):
    """How far from the left the magenta player is drawn."""
    hud = page.locator(".scav-hud")
    hud.evaluate("hud => hud.style.opacity = 0")
    picture = page.screenshot(caret="initial", scale="css")
    hud.evaluate("hud => hud.style.opacity = 1")
    return page.evaluate(FIND_MAGENTA, base64.b64encode(picture).decode())


def ways(page):
    return page.locator(".scav-wishes .scav-arrow").evaluate_all("all => all.map(one => one.style.rotate)")


def test_two_players_see_each_other_walk_pick_up_drop_and_score(player, url):
    ada = arrive(player, url, SLOW_SENDING, name="Ada", viewport={"width": 700, "height": 420}, **CALM)
    magenta = "localStorage.setItem('playhall/:color', '#ff00ff')"
    bo = arrive(player, url, magenta, name="Bo", phone=True, dark=True, **CALM)
    expect(announcements(ada)).to_contain_text(re.compile(r"Round 1\. Your wish list: \w+ \w+, \d+ metres"))

    seen_at = eventually(lambda: magenta_x(ada), every=0.5)
    towards_middle = 1 if seen_at < 350 else -1
    touch = bo.context.new_cdp_session(bo)
    for kind, x in [("touchStart", 180), ("touchMove", 180 + 16 * towards_middle)]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 500}]})
    bo.wait_for_timeout(600)  # How long the thumb stays down.
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    eventually(lambda: ((magenta_x(ada) or seen_at) - seen_at) * towards_middle > 15, every=0.5)

    fetch_wish(bo)
    name = bo.locator(".scav-wishes .scav-found b").first.inner_text()
    bag = button(bo, "holding").bounding_box()
    thumb, finger = {"x": 180, "y": 400, "id": 0}, {"x": bag["x"] + 20, "y": bag["y"] + 20, "id": 1}
    steps = [("touchStart", [thumb]), ("touchStart", [thumb, finger]), ("touchEnd", [finger])]
    for kind, points in steps:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(bo.get_by_role("region", name="Inventory")).to_be_visible()
    expect(bo.locator(".scav-held")).to_be_visible()
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert_accessible(bo)
    button(bo, f"{name} wish Drop").tap()
    expect(announcements(bo)).to_contain_text(f"Dropped the {name}")
    expect(bo.locator(".scav-wishes li", has_text=name)).to_contain_text(re.compile(r"\d+ m"))

    fetch_wish(ada)
    expect(announcements(ada)).to_contain_text("Found the")
    ada.evaluate("""for (const kind of ["keydown", "keyup"])  // Dvorak's E only takes a step.
        document.body.dispatchEvent(
            new KeyboardEvent(kind, { key: "e", code: "KeyD", bubbles: true, cancelable: true }))""")
    ada.keyboard.press("e")
    expect(ada.get_by_role("region", name="Inventory")).to_contain_text("wish")
    ada.keyboard.press("e")
    expect(ada.get_by_role("region", name="Inventory")).to_be_hidden()
    go_to_chest(ada)
    expect(announcements(ada)).to_contain_text(re.compile(r"! \+\d point"))

    button(bo, "Scores and chat").tap()
    expect(score_row(bo, "Ada")).to_contain_text("this round")
    assert_accessible(bo)
    before = ways(bo)
    bo.get_by_role("combobox").press_sequentially("wasd e 123", delay=30)
    expect(bo.get_by_role("combobox")).to_have_value("wasd e 123")
    assert ways(bo) == before
    bo.set_viewport_size({"width": 568, "height": 320})
    bo.get_by_role("combobox").scroll_into_view_if_needed()
    expect(button(bo, "Back to the island")).to_be_in_viewport(ratio=1)
    bo.keyboard.press("Escape")
    expect(button(bo, "Scores and chat")).to_be_focused()


def test_labels_turn_to_the_camera_without_a_react_render(player, url):
    ada = arrive(player, url, COUNT_COMMITS, viewport={"width": 360, "height": 360}, moving=True, **CALM)
    eventually(lambda: ada.evaluate("'three' in window") and len(ada.evaluate(LABEL_ANGLES)) >= 3)
    frames = "three.getState().gl.info.render.frame"
    commits, before = ada.evaluate("commits['@react-three/fiber']"), ada.evaluate(LABEL_ANGLES)
    first = ada.evaluate(frames)
    ada.evaluate(SHORT_STEP)
    eventually(lambda: ada.evaluate(frames) > first + 3)
    assert ada.evaluate("commits['@react-three/fiber']") == commits
    after = ada.evaluate(LABEL_ANGLES)
    assert after != before
    assert all(angles == pytest.approx([0, to_camera, 0], abs=0.001) for angles, to_camera in after)


def test_a_crash_keeps_the_bag_and_the_player_walks_on_to_score(player, url, server):
    player.allow_errors(CONNECTION_ERRORS)
    ada = arrive(player, url, **SMALL)
    fetch_wish(ada)
    points = ada.locator(".scav-bar b", has_text="point")
    before = int(points.inner_text().split()[0])
    server.kill()
    expect(ada.get_by_text("Reconnecting")).to_be_visible()
    server.start()
    expect(ada.get_by_text("Reconnecting")).to_be_hidden()
    go_to_chest(ada)
    expect(points).to_have_text(re.compile(f"^({before + 1}|{before + 3}|{before + 6}) point"))


def test_a_round_ends_the_keyboard_starts_another_and_the_first_can_be_rewatched(player, server):
    ada = player(f"{server.url}/new/scavenger?round_time=5", **SMALL)
    button(ada, "How to play").press("Enter")
    expect(ada.get_by_role("dialog", name="How to play")).to_be_visible()
    assert_accessible(ada)
    ada.keyboard.press("Escape")
    expect(announcements(ada)).to_contain_text("Nobody scored in round 1")
    assert_accessible(ada)

    # One player overflows this screen as six do a phone on its side.
    ada.set_viewport_size({"width": 568, "height": 190})
    expect(button(ada, "Start a round")).to_be_in_viewport(ratio=1)
    places = ada.get_by_role("list", name="Places")
    places.press("ArrowDown")
    eventually(lambda: places.evaluate("list => list.scrollTop"))
    ada.set_viewport_size(SMALL["viewport"])
    button(ada, "Start a round").press("Enter")
    expect(announcements(ada)).to_contain_text("Round 2")

    # A replay draws a player who never walked at their footprint.
    ada.add_init_script(COUNT_COMMITS)
    ada.goto(ada.url.replace("/play/", "/replay/") + "/round/1")
    expect(ada.locator(".scav-wishes .scav-arrow")).to_have_count(3)
    eventually(lambda: ada.evaluate("window.three?.getState().gl.info.render.triangles"))


def test_without_webgl_the_page_says_so_and_neither_it_nor_another_game_loads_three(player, server, url):
    page = player(**SMALL)
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    scripts = set()
    page.on("request", lambda request: request.resource_type == "script" and scripts.add(request.url))
    page.goto(f"{server.url}/play/tictactoe/flat")
    expect(page.get_by_role("heading", name="Waiting")).to_be_visible()
    page.goto(url)
    expect(page.get_by_role("heading", name="Scavenger needs WebGL")).to_be_visible()
    assert scripts
    assert not any("WebGLRenderer" in page.request.get(script).text() for script in scripts)
