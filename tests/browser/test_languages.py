"""Players of several languages, and a tour of every page in the pseudo-language.

That language has no plain letters and is a third longer, so text that nobody marked stands out, and text that
has no room is cut. PLAYHALL_TOUR_LANGUAGE=de takes the tour in a real language, for screenshots.
"""

import os
import re
import time
from datetime import datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playhall.languages.folders import PSEUDO
from tests.browser.helpers import ROOT, UNHURRIED, assert_accessible, heading, screenshot
from tests.browser.test_robots import by_keys
from tests.browser.test_robots_daily import Wire
from tests.browser.test_scavenger import CALM, WEAK_GRAPHICS
from tests.languages.translating import copy_snap, extract, translate
from tests.robots.playing import CODE, PUZZLE, roundabout, shortest
from tests.support.server import Server

TOUR = os.environ.get("PLAYHALL_TOUR_LANGUAGE", PSEUDO)
WORDING = Path(__file__).with_name("wording.js").read_text(encoding="utf-8").rstrip().removesuffix(";")
# In the page, since a slow machine would miss the few seconds before it returns to the queue.
PRESS_ON_SIGHT = """(label) => new MutationObserver((_, watcher) => {
    const found = [...document.querySelectorAll("button")].find((button) => button.textContent === label);
    if (found) { watcher.disconnect(); found.click(); }
}).observe(document.body, { childList: true, subtree: true })"""
ADA, BO = "Ада", "Бо"
# What is the same in every language: the site's name, addresses, what is typed, and what `Intl` writes.
UNTRANSLATED = re.compile(
    r"Playhall|UID|\S*127\.0\.0\.1\S*|^[A-Z]{3} [A-Z]{3}$|^now$|^\d+ \w+ ago$|“\w+”|<\w+>|\band\b"
    r"|\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    snap = copy_snap(tmp_path_factory.mktemp("snap"))
    extract(snap, "--language", "es")
    spanish = {
        "{count} card is left.": ("Queda {count} carta.", "Quedan {count} cartas.", "Quedan {count} cartas."),
        "Draw": "Robar",
        "Stake": "Apuesta",
        "{name} draws.": "{name} roba.",
        "Bet something.": "Apuesta algo.",
        "You do not have {stake} chips.": "No tienes {stake} fichas.",
    }
    translate(snap / "locales/es.po", spanish)
    # A Monday, whose daily puzzle is the quickest to deal and to solve.
    (folder / "ahead").write_text(str(datetime.fromisoformat("2031-05-12T09:00Z").timestamp() - time.time()))
    games = ("tictactoe", ROOT / "tests/browser/set_clock.py", "scavenger", snap)
    long = ("scavenger.round_time=900", "robots.poll_time=300", "robots.countdown_time=900")
    slow = (*UNHURRIED, *(f"--set={setting}" for setting in long))
    with Server(folder, *games, *slow, env={"CLOCK_AHEAD_FILE": str(folder / "ahead")}) as running:
        yield running


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def say(page, text):
    page.locator(".ph-composer > input").fill(text)
    page.locator(".ph-composer > input").press("Enter")


def log(page):
    return page.get_by_role("log")


def test_a_spanish_and_an_english_player_share_a_poll(site, player):
    ann, fetched, frames = player(name="Ann"), [], []
    ann.on("request", lambda request: fetched.append(request.url))
    ann.goto(f"{site.url}/play/robots/plaza")
    expect(log(ann)).to_contain_text("Ann joined.")
    sol = player(name="Sol", phone=True, locale="es-MX")
    sol.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    sol.goto(ann.url)
    expect(log(sol)).to_contain_text("Ann ha entrado.")
    expect(sol.locator("html")).to_have_attribute("lang", "es")

    say(sol, "/poll countdown_time 9000")
    expect(log(sol)).to_contain_text("“9000” no es un número entero de 1 a 3600.")
    say(sol, "/poll difficulty hard")
    expect(sol.get_by_role("region", name="Votación de Sol")).to_contain_text(
        "¿Cambiar «dificultad» a difícil?"
    )
    expect(ann.get_by_role("region", name="Poll by Sol")).to_contain_text("Set difficulty to hard?")
    assert_accessible(sol)
    screenshot(sol, "languages-poll", full_page=True)
    button(ann, "Yes 1").click()
    expect(log(ann)).to_contain_text("Poll passed, 2 to 0: Set difficulty to hard.")
    expect(log(sol)).to_contain_text("Aprobado por 2 a 0: Cambiar «dificultad» a difícil.")
    assert '"text":"Poll passed, 2 to 0: Set difficulty to hard."' in "".join(frames)
    assert not [url for url in fetched if "/languages/" in url]

    site.kill()
    site.start()
    ann.get_by_role("button", name="Ann: change name and colour").click()
    ann.get_by_label("Language").select_option(label="Deutsch")
    expect(log(ann)).to_contain_text("Angenommen mit 2 zu 0: „Schwierigkeit“ auf schwer setzen.")
    ann.goto(site.url)
    expect(heading(ann, "Öffentliche Räume")).to_be_visible()
    ann.get_by_label("Sprache").select_option(label="English")
    expect(heading(ann, "Public rooms")).to_be_visible()
    player.allow_errors(r"WebSocket connection to .* failed|net::ERR_")


def test_an_authors_view_refusals_and_lines_have_plurals_and_numbers(site, player):
    sol = player(f"{site.url}/play/snap/mesa", name="Sol", locale="es")
    button(sol, "Estoy a punto").click()
    expect(sol.get_by_text("Quedan 2 cartas.")).to_be_visible()
    expect(sol.get_by_text("Take a card")).to_be_visible()  # Nobody has translated it yet.
    for stake, refusal in (("0", "Apuesta algo."), ("25000", "No tienes 25.000 fichas.")):
        sol.get_by_label("Apuesta").fill(stake)
        sol.keyboard.press("Enter")
        expect(sol.locator(".ph-toasts")).to_contain_text(refusal)
    button(sol, "Robar").click()
    expect(sol.get_by_text("Queda 1 carta.")).to_be_visible()
    expect(log(sol)).to_contain_text("Sol roba.")


def faults_of(page):
    found = page.evaluate(WORDING)
    unmarked = [
        text for text in found["texts"] if re.search("[A-Za-z]{2}", UNTRANSLATED.sub("", text.strip()))
    ]
    return {("unmarked", text) for text in unmarked if TOUR == PSEUDO} | {
        ("clipped", text) for text in found["clipped"]
    }


class Tour:
    """Visitors on phones. What is wrong is collected, so that one run tells all."""

    def __init__(self, site, player):
        self._site, self._player, self.faults = site, player, {}

    def visitor(self, path, name=ADA, **options):
        return self._player(
            path and self._site.url + path, name=name, locale=TOUR, **{"phone": True} | options
        )

    def word(self, page, english):
        page.wait_for_function("globalThis.playhallLanguage")
        return (
            page.evaluate("key => new Map(playhallLanguage.entries).get(key)", english)
            or english.split("\x04")[-1]
        )

    def press(self, page, english):
        button(page, self.word(page, english)).first.click()

    def look(self, page, name, once_there_is):
        expect(page.locator(once_there_is).first).to_be_visible()
        screenshot(page, f"{TOUR}-{name}", full_page=not page.locator("dialog").count())
        for fault in faults_of(page):
            self.faults.setdefault(fault, name)

    def look_in_dialog(self, page, name, opener):
        self.press(page, opener)
        self.look(page, name, "dialog")
        page.keyboard.press("Escape")


@pytest.fixture
def tour(site, player):
    tour = Tour(site, player)
    yield tour
    assert not tour.faults, "\n".join(f"{page}: {kind}: {text}" for (kind, text), page in tour.faults.items())


def test_the_tour_would_notice(player):
    page = player(phone=True)
    page.set_content("""<div id="app"><p>Ƒíñé</p><p title="Forgotten">Plain</p>
        <p style="width: 20px; overflow: hidden">Çüţţţţţ</p>
        <button style="width: 30px">Šþíļļéð</button></div>""")
    unmarked = {("unmarked", "Forgotten"), ("unmarked", "Plain")} if TOUR == PSEUDO else set()
    assert faults_of(page) == {*unmarked, ("clipped", "Çüţţţţţ"), ("clipped", "Šþíļļéð")}


def test_tour_of_the_lobby_a_game_and_what_it_leaves(tour, site, player):
    ada = tour.visitor("/")
    tour.look(ada, "lobby", ".ph-game-tile")
    ada.goto(f"{site.url}/play/tictactoe")
    tour.look(ada, "queue", f"text={tour.word(ada, 'You are first in line')}")
    bo = tour.visitor("/play/tictactoe", BO, dark=True)
    tour.look(bo, "tictactoe", ".ttt-grid")
    tour.look_in_dialog(bo, "leave", "Leave")
    bo.locator(".ph-header-tools button:has(.ph-avatar)").click()
    tour.look(bo, "profile", "dialog")
    bo.keyboard.press("Escape")
    expect(ada.locator(".ttt-grid")).to_be_visible()
    first, second = (ada, bo) if ada.locator(".ttt-ghost").count() else (bo, ada)
    second.evaluate(PRESS_ON_SIGHT, tour.word(second, "Stop"))
    for turn, cell in enumerate((0, 3, 1, 4, 2)):
        (second if turn % 2 else first).locator(".ttt-square").nth(cell).click()
    tour.look(second, "tictactoe-over", ".ttt-won")
    room = second.url.rsplit("/", 1)[1]
    for name, path, part in (
        ("replay", f"/replay/tictactoe/{room}/game/1", ".ttt-grid"),
        ("waiting", "/play/tictactoe/patio", ".ph-invite-link"),
        ("lobby-again", "/", ".ph-game-tile"),
        ("leaderboard", "/leaderboard/tictactoe", ".ph-standings"),
        ("record", "/me", "main .ph-badge"),
    ):
        second.goto(site.url + path)
        tour.look(second, name, part)
    tour.look_in_dialog(second, "erase", "Erase my record")
    tour.press(second, "Get a link")
    tour.look(second, "device", "dialog img")
    player.allow_errors("status of 404")
    for number, path in enumerate(
        ("/carry-on#code=abc", "/nowhere", "/play/chess", "/play/robots/a", "/replay/tictactoe/no/game/1")
    ):
        second.goto(site.url + path)
        tour.look(second, f"notice-{number}", "main h2")


def test_tour_of_robots(tour, site):
    ada = tour.visitor(f"/new/robots?puzzle={CODE}")
    tour.look(ada, "robots", ".rr-piece")
    tour.look_in_dialog(ada, "robots-rules", "Rules")
    tour.look_in_dialog(ada, "robots-settings", "Settings")
    bo = tour.visitor(ada.url.removeprefix(site.url), BO, phone=False)
    expect(bo.locator(".rr-piece")).to_have_count(5)
    by_keys(bo, shortest(PUZZLE))
    tour.look(bo, "robots-lead", ".rr-standings")
    say(ada, "/help")
    tour.look(ada, "robots-help", ".ph-chat-private")
    say(bo, "/poll countdown_time 30")
    tour.look(ada, "robots-poll", ".ph-poll")

    ada.goto(f"{site.url}/new/robots?practice=true&puzzle={CODE}")
    for count in (1, 2, 3):
        ada.locator(".rr-hint").click()
        expect(ada.locator(".rr-practice li")).to_have_count(count)
    tour.look(ada, "robots-hints", ".rr-practice")
    ada.keyboard.press("Escape")  # The last hint made a move.
    by_keys(ada, roundabout(PUZZLE, 2))
    tour.look(ada, "robots-review", ".rr-detour button")
    ada.locator(".rr-detour button").last.click()
    tour.look(ada, "robots-retry", ".rr-pad")

    wire = Wire(ada)
    ada.goto(f"{site.url}/new/robots?daily=true")
    tour.look(ada, "robots-daily", ".rr-piece")
    by_keys(ada, shortest(wire.puzzle()))
    tour.look(ada, "robots-daily-solved", ".rr-plot")


def test_tour_of_scavenger(tour, site):
    ada = tour.visitor(None, **CALM)
    ada.add_init_script(WEAK_GRAPHICS)
    ada.goto(f"{site.url}/play/scavenger/isla")
    ada.locator(".scav-bag > button").click()
    tour.look(ada, "scavenger", ".scav-bag .ph-panel")
    tour.look_in_dialog(ada, "scavenger-rules", "How to play")
    tour.press(ada, "Scores and chat")
    tour.look(ada, "scavenger-chat", ".scav-sheet")


def test_tour_of_a_view_in_python_and_its_display(tour):
    ada = tour.visitor("/play/snap/fiesta")
    tour.look(ada, "party-waiting", "[data-testid=code]")
    display = tour.visitor("/play/snap/fiesta?display", phone=False)
    tour.look(display, "party-display", "[data-testid=code]")
    tour.press(ada, "I am ready")
    tour.look(ada, "python-view", ".ph-ui-grid")
    for drawn in (1, 2):
        tour.press(ada, "card\x04Draw")
        expect(ada.locator(".ph-chat-system")).to_have_count(1 + drawn)
    tour.look(ada, "python-view-over", ".ph-ui-turn .ph-icon")
    tour.look(display, "party-display-over", ".ph-ui-turn .ph-icon")
