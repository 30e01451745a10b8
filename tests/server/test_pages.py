import base64
import hashlib
import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from playhall import Game
from playhall.games import tictactoe
from playhall.server.http import pages

MARKER = "the-answer-is-42"


@pytest.fixture
def folder(tmp_path):
    """An author's folder: the view lies beside the rules and other things that must stay private."""
    folder = tmp_path / "quiz"
    private = ["rules.py", "answers.json", "notes.txt", ".env", ".hidden.js", ".git/hook.js", "../outside.js"]
    private += ["node_modules/lib/index.js", "env/pyvenv.cfg", "env/lib/site.js"]
    files = dict.fromkeys(private, MARKER) | dict.fromkeys(
        ["view.js", "view.css", "icon.svg", "art/Ö 1.PNG"], "1"
    )
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "source.js").symlink_to("rules.py")
    (folder / "view.js.gz").symlink_to("rules.py")
    (folder / "up").symlink_to(tmp_path)
    return folder


@pytest.fixture
async def site(folder):
    quiz = Game("quiz", seats=2, title='</title></script><b>"Quiz"', view=folder / "view.js", table=True)
    app = web.Application()
    pages.add_routes(app, {"quiz": quiz, "tictactoe": tictactoe.game}, "/games")
    async with TestClient(TestServer(app)) as client:
        yield client


async def page_data(site, path):
    html = await (await site.get(path)).text()
    return json.loads(re.search(r'id="page">(.*?)</script>', html)[1])


def test_a_missing_view_is_named_at_the_start(folder, caplog):
    games = {name: Game(name, seats=2, view=folder / f"{name}.js") for name in ("view", "veiw")}
    pages.add_routes(web.Application(), games)
    assert caplog.messages == [f"The view of veiw is missing: there is no file {folder / 'veiw.js'}"]


async def view_script(site):
    return "/" + (await page_data(site, "/play/quiz/den"))["view"]["script"]


async def test_a_page_addresses_everything_under_the_prefix(site):
    html = await (await site.get("/play/tictactoe/den")).text()
    addresses = re.findall(r'(?:href|src)="([^"]*)"', html)
    assert addresses[0] == "/games/"
    assert len(addresses) > 3
    for address in addresses[1:]:
        assert address.startswith("static/")
        assert (await site.get("/" + address)).status == 200


async def test_the_policy_admits_the_import_map_by_its_hash_and_nothing_else_inline(site):
    response = await site.get("/")
    import_map = re.search(r'"importmap">(.*?)</script>', await response.text())[1]
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    policy = response.headers["Content-Security-Policy"]
    assert f"script-src 'self' 'sha256-{digest}';" in policy
    assert "frame-ancestors 'self'" in policy
    assert "unsafe" not in policy
    assert {"playhall", "react", "react/jsx-runtime"} <= json.loads(import_map)["imports"].keys()


async def test_markup_in_a_title_stays_text(site):
    assert "<b>" not in await (await site.get("/play/quiz/den")).text()
    assert (await page_data(site, "/play/quiz/den"))["game"]["title"] == '</title></script><b>"Quiz"'


async def test_an_address_may_have_capitals_and_a_final_slash(site):
    data = await page_data(site, "/play/Quiz/My-Den/")
    assert (data["game"]["name"], data["room"]) == ("quiz", "my-den")


async def test_a_game_without_a_queue_leads_to_its_public_table(site):
    response = await site.get("/play/quiz", allow_redirects=False)
    assert response.headers["Location"] == "/games/play/quiz/public"
    assert (await page_data(site, "/play/tictactoe"))["kind"] == "queue"


@pytest.mark.parametrize(
    "path", ["/play/chess", "/play/chess/den", "/play/quiz/x", "/play/quiz/a b", "/nowhere"]
)
async def test_a_wrong_address_gets_a_page_that_says_so(site, path):
    response = await site.get(path, headers={"Accept": "text/html"})
    assert response.status == 404
    assert '"kind":"missing"' in await response.text()


async def test_the_library_is_compressed_and_cached_for_good(site):
    script = re.search(r'src="(static/.*?)"', await (await site.get("/")).text())[1]
    response = await site.get("/" + script, headers={"Accept-Encoding": "gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    assert response.content_type == "text/javascript"
    assert "immutable" in response.headers["Cache-Control"]
    assert "react-dom" in await (await site.get("/static/licences.txt")).text()


async def test_a_view_moves_when_any_of_its_files_changes(site, folder):
    first = await view_script(site)
    assert "immutable" in (await site.get(first)).headers["Cache-Control"]
    (folder / "rules.py").write_text("changed")
    assert await view_script(site) == first
    (folder / "art/Ö 1.PNG").write_text("2")
    assert await view_script(site) != first
    assert (await site.get(first)).headers["Cache-Control"] == "no-store"


async def test_a_view_brings_its_styles_icon_and_pictures(site):
    data = await page_data(site, "/play/quiz/den")
    picture = (await view_script(site)).replace("view.js", "art/Ö 1.PNG")
    assert (await site.get(picture)).content_type == "image/png"
    assert (await site.get("/" + data["view"]["styles"])).content_type == "text/css"
    assert (await site.get("/" + data["game"]["icon"])).headers["Content-Security-Policy"] == "sandbox"
    assert await (await site.get(await view_script(site), headers={"Accept-Encoding": "gzip"})).text() == "1"


@pytest.mark.parametrize(
    "name",
    [
        *("rules.py", "answers.json", "notes.txt", ".env", ".hidden.js", ".git/hook.js", "art", "view.js%00"),
        *("source.js", "up/outside.js", "../outside.js", "%2e%2e/outside.js", "..%2foutside.js"),
        *("node_modules/lib/index.js", "env/lib/site.js", "{folder}/../outside.js"),
    ],
)
async def test_nothing_else_in_or_near_the_folder_is_served(site, folder, name):
    path = (await view_script(site)).replace("view.js", name.format(folder=folder))
    response = await site.session.get(URL(f"http://{site.host}:{site.port}{path}", encoded=True))
    assert response.status == 404
    assert MARKER not in await response.text()
