"""Playhall under another name, in another site's frame, and called from another site's page."""

import json
import re
import struct
import subprocess
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import pytest
import segno
from playwright.sync_api import expect

from tests.browser.helpers import ROOT, UNHURRIED, assert_accessible, heading, screenshot
from tests.browser.test_tictactoe import expect_board
from tests.support.server import Server

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><path d="M1 0l1 2H0z" fill="#fc0"/></svg>'


class Files(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    files = {"logo.svg": LOGO, "favicon.ico": "", "site.css": ".ph-brand { text-transform: uppercase }"}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def origins(folder):
    """A site that the host has named, and one that they have not."""
    with ExitStack() as running:
        servers = [ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) for _ in range(2)]
        for server in servers:
            running.enter_context(server)
            threading.Thread(target=server.serve_forever, args=(0.05,)).start()
            running.callback(server.shutdown)
        yield [f"http://127.0.0.1:{server.server_port}" for server in servers]


@pytest.fixture(scope="module")
def server(folder, origins, tmp_path_factory):
    flags = {
        "site-name": "Bee & Board",
        "tagline": "Games for the whole hive.",
        "logo": folder / "logo.svg",
        "style-sheet": folder / "site.css",
        "accent-color": "#FC0",
        "banner-color": "ffcc00",
        "frame-origin": origins[0],
        "allow-origin": f"{origins[0]}/",
    }
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    with Server(tmp_path_factory.mktemp("named"), "tictactoe", "robots", *UNHURRIED, *arguments) as running:
        yield running


@pytest.mark.parametrize("dark", [False, True])
def test_the_site_has_its_own_name_and_colours_and_stays_legible(server, player, dark):
    page = player(server.url, dark=dark, phone=dark)
    expect(heading(page, "Bee & Board")).to_be_visible()
    expect(page.get_by_text("Games for the whole hive.")).to_be_visible()
    expect(page.get_by_role("link", name="Play now").first).to_have_css(
        "background-color", "rgb(255, 204, 0)"
    )
    expect(page.locator(".ph-brand")).to_have_css("text-transform", "uppercase")
    assert page.locator(".ph-brand img").evaluate("logo => logo.decode().then(() => logo.naturalWidth)")
    assert_accessible(page)
    screenshot(page, f"named-{'dark' if dark else 'light'}")
    records = ("/me", "/leaderboard/tictactoe", "/carry-on")
    for path in ("/", "/play/tictactoe/named", "/replay/tictactoe/named/game/1", "/nowhere", *records):
        html = page.request.get(server.url + path, headers={"Accept": "text/html"}).text()
        assert "Playhall" not in html
    page.goto(f"{server.url}/play/tictactoe/named-{dark}")
    expect(heading(page, "Waiting for one more player")).to_be_visible()
    assert page.title().endswith("Tic-tac-toe · Bee & Board") and "Playhall" not in page.content()


def test_a_game_is_framed_by_the_named_site_alone_and_has_no_header(server, folder, origins, player):
    room = f"{server.url}/play/tictactoe/framed"
    (folder / "frame.html").write_text(f'<iframe src="{room}?embed" width="420" height="720"></iframe>')
    named = player(f"{origins[0]}/frame.html")
    frame = named.frame_locator("iframe")
    expect(heading(frame, "Waiting for one more player")).to_be_visible()
    expect_board(player(room), "... ... ...")
    expect(frame.get_by_role("button", name="Leave")).to_be_visible()
    expect(frame.get_by_role("banner")).to_have_count(0)
    expect(frame.get_by_text("Bee & Board")).to_have_count(0)
    screenshot(named, "framed")
    alone = player(f"{room}?embed&watch", phone=True)
    expect_board(alone, "... ... ...")
    assert_accessible(alone)

    player.allow_errors("frame-ancestors")
    other = player()
    with other.expect_console_message(lambda line: "frame-ancestors" in line.text):
        other.goto(f"{origins[1]}/frame.html")
    expect(other.frame_locator("iframe").locator("#app")).to_have_count(0)


def test_the_page_in_the_docs_plays_from_the_named_site_alone(server, folder, origins, player):
    html = re.search(
        r"```html\n(<!doctype.*?)```", (ROOT / "docs/hosts/your-site.md").read_text(), re.DOTALL
    )[1]
    (folder / "own.html").write_text(html.replace("https://example.com/games", server.url))
    page = player(f"{origins[0]}/own.html")
    page.get_by_role("button").nth(4).click()
    expect(page.get_by_role("button", name="o", exact=True)).to_have_count(1)

    player.allow_errors("CORS|ERR_FAILED")
    other = player(f"{origins[1]}/logo.svg")
    assert (
        other.evaluate("url => fetch(url).then(() => 'read', () => 'no')", f"{server.url}/v1/games") == "no"
    )


def textured_model():
    """A .glb of one triangle, with a PNG among its own bytes."""
    picture = BytesIO()
    segno.make_qr("texture").save(picture, kind="png")
    binary = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0) + picture.getvalue()
    corners = {
        "bufferView": 0,
        "componentType": 5126,
        "count": 3,
        "type": "VEC3",
        "min": [0] * 3,
        "max": [1, 1, 0],
    }
    scene = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1, "mimeType": "image/png"}],
        "accessors": [corners],
        "bufferViews": [
            {"buffer": 0, "byteLength": 36},
            {"buffer": 0, "byteOffset": 36, "byteLength": len(binary) - 36},
        ],
        "buffers": [{"byteLength": len(binary)}],
    }
    body = b""
    for kind, data, padding in ((b"JSON", json.dumps(scene).encode(), b" "), (b"BIN\0", binary, b"\0")):
        data += padding * (-len(data) % 4)
        body += struct.pack("<I", len(data)) + kind + data
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


VIEW = """
import { html } from "playhall";
import { GLTFLoader } from "./loader.js";
const model = await new GLTFLoader().loadAsync(new URL("model.glb", import.meta.url).href);
const works = (trial) => trial.then(() => true, () => false);
const found = {
  texture: model.scenes[0].children[0].material.map?.image.width > 0,
  wasm: await works(WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))),
  hosts: await Promise.all(ORIGINS.map((origin) => works(fetch(`${origin}/logo.svg`)))),
};
export default () => html`<output>${JSON.stringify(found)}</output>`;
"""


def test_a_view_loads_its_textures_and_from_outside_only_what_is_named(
    tmp_path, origins, start_server, player
):
    (tmp_path / "game.py").write_text(
        'from playhall import Game\ngame = Game("model", seats=1, view="view.js")'
    )
    (tmp_path / "view.js").write_text(VIEW.replace("ORIGINS", json.dumps(origins)))
    (tmp_path / "model.glb").write_bytes(textured_model())
    loader = "node_modules/three/examples/jsm/loaders/GLTFLoader.js"
    bundling = [loader, "--bundle", "--format=esm", f"--outfile={tmp_path}/loader.js"]
    subprocess.run([ROOT / "node_modules/.bin/esbuild", *bundling], cwd=ROOT, check=True)
    player.allow_errors("Content Security Policy")
    for flags, allowed in (((), False), (("--wasm", "--view-origin", origins[0]), True)):
        page = player(f"{start_server(tmp_path / 'game.py', *flags).url}/play/model/den")
        found = json.loads(page.locator("output").inner_text())
        assert found == {"texture": True, "wasm": allowed, "hosts": [allowed, False]}


@pytest.mark.parametrize(("phone", "dark"), [(False, True), (True, False)])
def test_with_one_game_the_front_page_is_that_games(start_server, player, phone, dark):
    page = player(start_server("tictactoe").url, phone=phone, dark=dark)
    expect(page.get_by_role("heading", level=1)).to_have_text("Tic-tac-toe")
    expect(page.get_by_role("link", name="Play now")).to_be_in_viewport()
    assert_accessible(page)
    screenshot(page, f"one-game-{'phone' if phone else 'desktop'}")
    page.get_by_role("button", name="With friends").click()
    expect(heading(page, "Waiting for one more player")).to_be_visible()
