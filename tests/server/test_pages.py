import base64
import hashlib
import json
import re

import pytest
from yarl import URL

from playhall import Game
from playhall.games import tictactoe
from tests.support.application import application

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
    async with application([quiz, tictactoe.game], prefix="/games") as client:
        yield client


async def page_data(site, path):
    html = await (await site.get(path)).text()
    return json.loads(re.search(r'id="page">(.*?)</script>', html)[1])


async def test_a_missing_view_is_named_at_the_start(folder, caplog):
    async with application([Game(name, seats=2, view=folder / f"{name}.js") for name in ("view", "veiw")]):
        pass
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


@pytest.mark.parametrize(
    "added", [".", "/.", "./", "//", ")", "!", ").", "%20", "&fbclid=1", "/?ref=a.", "…"]
)
async def test_a_link_opens_whatever_a_sentence_or_an_app_has_added(site, added):
    assert (await page_data(site, f"/play/quiz/den{added}"))["room"] == "den"
    assert (await page_data(site, f"/play/tictactoe{added}"))["kind"] == "queue"
    assert (await page_data(site, f"/new/quiz{added}"))["kind"] == "new"
    assert (await page_data(site, f"/replay/quiz/den/game/3{added}"))["number"] == 3


@pytest.mark.parametrize(
    "query",
    [
        *("turn_seconds=30.", "turn_seconds=30/", "turn_seconds=30).", "igsh=1&turn_seconds=30&_gl=1*a"),
        *("turn_seconds=30?fbclid=1", "turn_seconds=30/?ref=a", "as=bo&amp;turn_seconds=30"),
    ],
)
async def test_a_link_that_makes_a_room_keeps_only_its_settings(site, query):
    path = URL(f"/new/tictactoe?{query}", encoded=True)
    assert (await page_data(site, path))["settings"] == {"turn_seconds": "30"}


async def test_a_sound_is_served_in_parts_and_only_if_it_has_changed(site, folder):
    (folder / "ding.mp3").write_bytes(b"0123456789")
    sound = (await view_script(site)).replace("view.js", "ding.mp3")
    whole = await site.get(sound)
    tag, date = whole.headers["ETag"], whole.headers["Last-Modified"]
    assert (whole.headers["Accept-Ranges"], whole.headers["Content-Type"]) == ("bytes", "audio/mpeg")
    for headers, expected in [
        ({"Range": "bytes=2-4"}, (206, "bytes 2-4/10", b"234")),
        ({"Range": "bytes=-2"}, (206, "bytes 8-9/10", b"89")),
        ({"Range": "bytes=7-", "If-Range": date}, (206, "bytes 7-9/10", b"789")),
        ({"Range": "bytes=7-", "If-Range": '"other"'}, (200, None, b"0123456789")),
        ({"Range": "bytes=10-"}, (416, "bytes */10", b"")),
        ({"Range": "bytes=4-2"}, (416, "bytes */10", b"")),
        ({"If-None-Match": f'"other", W/{tag}'}, (304, None, b"")),
        ({"If-Modified-Since": date}, (304, None, b"")),
        ({"If-Modified-Since": "never"}, (200, None, b"0123456789")),
        ({"If-Match": '"other"'}, (412, None, b"")),
    ]:
        part = await site.get(sound, headers=headers)
        assert (part.status, part.headers.get("Content-Range"), await part.read()) == expected, headers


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
    response = await site.get(URL(path, encoded=True))
    assert response.status == 404
    assert MARKER not in await response.text()
