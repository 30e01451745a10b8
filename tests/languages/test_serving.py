"""Which language a page has, and whose translation wins."""

import json
import re

import pytest

from playhall import Game
from playhall.games import tictactoe
from playhall.settings import BadSetting, Settings
from tests.support.application import application


async def visit(site, path="/", **headers):
    """The page's language, and the translations that it loads."""
    page = await (
        await site.get(path, headers={name.replace("_", "-"): text for name, text in headers.items()})
    ).text()
    tag, script = re.search(r'<html lang="(.*?)"', page)[1], re.search(r'src="(languages/.*?)"', page)
    if script is None:
        return tag, None
    answer = await site.get(f"/{script[1]}")
    assert "immutable" in answer.headers["Cache-Control"]
    return tag, dict(json.loads((await answer.text()).partition("=")[2].removesuffix(";"))["entries"])


def write(path, translations):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f'msgid "{key}"\nmsgstr "{text}"\n\n' for key, text in translations.items()))


async def test_the_address_decides_then_the_switch_then_the_browser():
    async with application([tictactoe.game]) as site:
        assert await visit(site) == await visit(site, Accept_Language="en-GB,de;q=0.9") == ("en", None)
        for wish, tag in {"fr, de;q=0.4, ES-419;q=0.5": "es", "es;q=0,ja": "en", ";;,*,q=": "en"}.items():
            assert (await visit(site, Accept_Language=wish))[0] == tag
        switched = {"Accept_Language": "es", "Cookie": "playhall_language=de"}
        assert (await visit(site, **switched))[1]["Public rooms"] == "Öffentliche Räume"
        assert await visit(site, "/?lang=EN", **switched) == ("en", None)
        assert (await visit(site, "/?lang=%22%3E", **switched))[0] == "de"
        assert (await site.get("/languages/0/fr.js")).status == 404


async def test_a_host_overrides_a_game_and_a_game_overrides_us_on_its_own_pages(tmp_path):
    write(tmp_path / "quiz/es.po", {"Chat": "Charla", "Leave": "Irse", "Quiz": "Concurso"})
    write(tmp_path / "host/es.po", {"Leave": "Marcharse", "Chat": ""})
    write(tmp_path / "host/en.po", {"Leave": "Go home"})
    games = [Game("quiz", seats=2, locales=tmp_path / "quiz"), tictactoe.game]
    async with application(games, locales=tmp_path / "host") as site:
        for path, chat in {"/play/quiz/den": "Charla", "/play/tictactoe/den": "Chat", "/": "Chat"}.items():
            _, found = await visit(site, path, Accept_Language="es")
            assert (found["Chat"], found["Leave"], found["Invite"]) == (chat, "Marcharse", "Invitar")
        assert found["Quiz"] == "Concurso"
        assert await visit(site) == ("en", {"Leave": "Go home"})


async def test_a_host_names_the_languages_and_the_first_is_the_default():
    async with application([tictactoe.game], language=["DE, en"]) as site:
        assert [(await visit(site, Accept_Language=wish))[0] for wish in ("es", "en-US")] == ["de", "en"]


async def test_a_games_damaged_catalogue_is_logged_and_the_rest_is_served(tmp_path, caplog):
    (tmp_path / "es.po").write_text("Chat = Charla\n")
    async with application([Game("quiz", seats=2, locales=tmp_path)]) as site:
        assert (await visit(site, "/play/quiz/den?lang=es"))[1]["Invite"] == "Invitar"
    assert "es.po, line 1" in caplog.text


def test_a_hosts_mistakes_stop_the_start(tmp_path):
    with pytest.raises(BadSetting, match="tag such as es"):
        Settings(language=["Spanish"])
    with pytest.raises(BadSetting, match="has none"):
        Settings(locales=tmp_path)
    (tmp_path / "es.po").write_text("Chat = Charla\n")
    with pytest.raises(BadSetting, match=r"es\.po, line 1"):
        Settings(locales=tmp_path)
