"""The settings that put a host's name on the pages, and open them to other sites."""

import re
from html import unescape

import pytest

from playhall import Game
from playhall.client import Client
from playhall.games import tictactoe
from playhall.settings import BadSetting, Settings
from tests.support.application import application
from tests.support.wire import Wire


def preview_of(html):
    return {key: unescape(text) for key, text in re.findall(r'property="og:(\w+)" content="([^"]*)"', html)}


async def test_an_invitation_unfurls_with_the_games_title_and_picture(tmp_path):
    for name in ("view.js", "preview.png"):
        (tmp_path / name).write_text(name)
    quiz = Game("quiz", seats=2, title='Pub "Quiz"', summary="Ten <questions>.", view=tmp_path / "view.js")
    async with application([quiz, tictactoe.game], site_name="The Crown", tagline="Since 1702.") as site:
        headers = {"Host": "example.com", "X-Forwarded-Proto": "https"}
        preview = preview_of(await (await site.get("/play/quiz/den", headers=headers)).text())
        assert (preview["title"], preview["description"]) == ('Pub "Quiz"', "Ten <questions>.")
        picture = await site.get(preview["image"].removeprefix("https://example.com"))
        assert (preview["site_name"], await picture.text()) == ("The Crown", "preview.png")
        front = preview_of(await (await site.get("/")).text())
        assert (front["title"], front["description"], "image" in front) == ("The Crown", "Since 1702.", False)


@pytest.mark.parametrize(
    ("host", "scheme"), [("example.com:8443", "https"), ("Example.com:8443, gate.internal", "HTTPS, http")]
)
async def test_links_name_the_host_that_a_proxy_forwards(http, start_server, tmp_path, host, scheme):
    (tmp_path / "logo.png").write_text("logo")
    server = start_server("tictactoe", "--logo", tmp_path / "logo.png")
    headers = {"X-Forwarded-Host": host, "X-Forwarded-Proto": scheme}
    page = await (await http.get(server.url, headers=headers)).text()
    assert preview_of(page)["image"].startswith("https://example.com:8443/")
    async with Client(server.url, name="Ann") as ann:
        await ann.create_room("tictactoe")
        headers["Authorization"] = f"Bearer {ann.token}"
    made = await (await http.post(f"{server.url}/v1/me/devices", json={}, headers=headers)).json()
    assert made["link"] == f"https://example.com:8443/carry-on#code={made['code']}"


async def test_fetching_an_invitation_takes_no_seat_and_makes_no_room(http, start_server):
    server = start_server("tictactoe")
    host = await Wire.join(http, server, "tictactoe", "den")
    for path in ("/play/tictactoe/den", "/play/tictactoe/other", "/new/tictactoe", "/play/tictactoe"):
        assert preview_of(await (await http.get(server.url + path)).text())["title"] == "Tic-tac-toe"
    friend = await Wire.join(http, server, "tictactoe", "den")
    assert friend.state["members"]["seats"] == [host.you, friend.you]
    assert len(re.findall('"game"', server.run("rooms", "list", "--json"))) == 1


async def test_only_named_origins_may_read_answers_and_by_default_none():
    async def allowed(site, origin):
        asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        asking["Access-Control-Request-Headers"] = "authorization, content-type"
        preflight = await site.options("/v1/rooms/tictactoe", headers=asking)
        refusal = await site.get("/v1/games/chess/schema", headers={"Origin": origin})
        assert "Access-Control-Allow-Credentials" not in refusal.headers
        assert preflight.ok == ("Access-Control-Allow-Origin" in refusal.headers)
        return preflight.ok

    async with application([tictactoe.game]) as site:
        assert not await allowed(site, "https://a.example")
    async with application(
        [tictactoe.game], allow_origin=["HTTPS://A.example:443/, https://*.b.example"]
    ) as site:
        assert await allowed(site, "https://a.example") and await allowed(site, "https://www.b.example")
        for other in ("http://a.example", "https://a.example.org", "https://abb.example", "null"):
            assert not await allowed(site, other)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("frame_origin", [each])
            for each in ("a.example", "https://a.example/games", "https://a;b", "'self'")
        ),
        *(("accent_color", each) for each in ("red", "#12345", "#fff}")),
        ("site_name", " \r\n"),
        ("logo", "missing.png"),
        ("style_sheet", __file__),
    ],
)
def test_a_wrong_value_names_its_flag(name, value):
    with pytest.raises(BadSetting, match=f"--{name.replace('_', '-')} takes"):
        Settings(**{name: value})
