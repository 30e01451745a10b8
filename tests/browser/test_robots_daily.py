"""The daily puzzle on a phone, on a server whose clock the test sets."""

import json
import re
import time
from contextlib import suppress
from datetime import datetime

import msgspec
import pytest
from playwright.sync_api import Error, expect
from websockets.sync.client import connect

from playhall.games.robots.board import COLORS
from playhall.games.robots.codes import write_code
from playhall.games.robots.puzzle import Move, Puzzle, play, solve_puzzle
from playhall.games.robots.solver import DIRECTIONS
from tests.browser.helpers import CONNECTION_ERRORS, ROOT, assert_accessible, heading, screenshot
from tests.browser.test_robots import SMALL_PHONE, button, by_buttons, expect_robots
from tests.robots.playing import shortest
from tests.support.server import Server, eventually

A_MOVE_OR_SEED = re.compile(r'"(up|down|left|right)"|[0-9a-f]{64}')


@pytest.fixture
def set_clock(tmp_path):
    def set_to(moment):
        (tmp_path / "next").write_text(str(datetime.fromisoformat(f"{moment}Z").timestamp() - time.time()))
        (tmp_path / "next").replace(tmp_path / "ahead")

    set_to("2031-05-13T09:00")
    return set_to


@pytest.fixture
def server(tmp_path, set_clock):
    env = {"CLOCK_AHEAD_FILE": str(tmp_path / "ahead")}
    with Server(tmp_path, ROOT / "tests/browser/set_clock.py", env=env) as running:
        yield running


class Wire:
    """All that a page is sent, but for scripts, styles and the game's schema, which never change."""

    def __init__(self, page):
        self.texts = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: self.texts.append(text)))
        page.on("requestfinished", self._keep)

    def _keep(self, request):
        if request.resource_type in ("fetch", "document") and not request.url.endswith("/schema"):
            with suppress(Error):  # Chromium drops a body when the page moves on.
                self.texts.append(request.response().text())

    def puzzle(self):
        text = next(text for text in reversed(self.texts) if '"walls"' in text)
        found, _ = json.JSONDecoder().raw_decode(text[text.rindex('{"board":') :])
        return msgspec.convert(found, Puzzle)


def detour(puzzle):
    """A solution whose first move leaves every shortest way. Each run has another puzzle."""
    firsts = (Move(color, way) for color in COLORS for way in DIRECTIONS)
    lines = ((first, *(solve_puzzle(puzzle, 60, 12, after=[first]).moves or ())) for first in firsts)
    least = len(shortest(puzzle))
    return next(line for line in lines if len(line) > least and play(puzzle, line).moves == line)


def open_daily(player, server, **options):
    page = player(phone=True, **options)
    wire = Wire(page)
    page.goto(server.url)
    button(page, "Daily puzzle").tap()
    expect(page.locator(".rr-piece")).to_have_count(5)
    return page, wire


def classic_messages(page):
    address = page.url.replace("http", "ws").replace("/play/", "/ws/")
    with connect(address, proxy=None) as socket:
        texts = [socket.recv(30)]
        socket.send(json.dumps({"action": "get_user", "content": ""}))
        while "daily puzzle" not in texts[-1]:
            texts.append(socket.recv(30))
    return texts


def test_solving_improving_the_board_and_midnight(player, server, set_clock):
    ada, to_ada = open_daily(player, server, name="Ada", permissions=["clipboard-read", "clipboard-write"])
    puzzle = to_ada.puzzle()
    best, longer = shortest(puzzle), detour(puzzle)
    expect(ada.locator(".rr-day-board")).to_contain_text("Nobody is on this board yet.")
    screenshot(ada, "daily-1-open", full_page=True)
    assert_accessible(ada)
    by_buttons(ada, longer)
    expect(heading(ada, f"Solved in {len(longer)}!")).to_be_visible()
    expect(ada.locator(".rr-bar")).to_contain_text("Place 1 of 1")

    bob, to_bob = open_daily(player, server, name="Bob", dark=True, viewport=SMALL_PHONE)
    assert to_bob.puzzle() == puzzle
    by_buttons(bob, longer)
    expect(bob.locator(".rr-bar")).to_contain_text(" of 2")
    screenshot(bob, "daily-2-dark", full_page=True)
    assert_accessible(bob)

    set_clock("2031-05-13T11:30")
    expect(ada.locator(".rr-your-day")).to_contain_text("puzzle in 12 h")
    button(ada, "Try for fewer").tap()
    expect(ada.get_by_role("timer")).to_have_text(re.compile(r"2:[23]\d:\d\d"))
    by_buttons(ada, best)
    rows = ada.locator(".rr-day-board tbody tr")
    expect(rows).to_have_text([re.compile(f"1Ada{len(best)}2:"), re.compile(f"2Bob{len(longer)}")])
    expect(ada.locator(".rr-plot .rr-yours")).to_contain_text(f"{len(best)} moves: 1 player")
    screenshot(ada, "daily-3-solved", full_page=True)
    assert_accessible(ada)
    ada.evaluate("delete Navigator.prototype.share")
    button(ada, "Share").tap()
    line = eventually(lambda: ada.evaluate("navigator.clipboard.readText()"))
    words, link = line.rsplit(" ", 1)
    assert re.fullmatch(r"🤖 Rickety Robots, Tue,? 13 May: solved in [\d:]+ · Place 1 of 2", words)
    assert link == f"{server.url}/new/robots?daily=true"

    guest = player(phone=True, dark=True)
    to_guest = Wire(guest)
    guest.goto(ada.url)
    expect(button(guest, "Start")).to_be_visible()
    screenshot(guest, "daily-4-cover")
    assert_accessible(guest)
    to_classic = classic_messages(ada)
    replays = f"{server.url}/v1/replays/robots/{ada.url.rpartition('/')[2]}"
    for part in ("round/0", "round/1", "game/1"):
        assert not guest.request.get(f"{replays}/{part}").ok
    assert not re.findall(".{0,80}(?:walls|update_board).{0,80}", "\n".join(to_guest.texts + to_classic))
    sent = "".join(to_ada.texts + to_bob.texts + to_guest.texts + to_classic)
    assert not A_MOVE_OR_SEED.search(sent) and write_code(puzzle) not in sent

    guest.goto(f"{server.url}/leaderboard/robots?day=2031-05-13")
    expect(guest.get_by_role("columnheader")).to_have_text(["Place", "Player", "Moves", "Time"])
    expect(guest.locator("tbody td:nth-child(4)")).to_have_text([re.compile(r"^\d+(:\d\d)+$")] * 2)
    expect(guest.locator("tbody td:nth-child(3)")).to_have_text([str(len(best)), str(len(longer))])
    screenshot(guest, "daily-leaderboard")
    assert_accessible(guest)
    button(guest, "Play").tap()
    expect_robots(guest, puzzle.robots)

    set_clock("2031-05-13T23:59:59")
    expect(bob.locator(".rr-bar")).to_contain_text(f"Shortest: {len(best)} moves. You took {len(longer)}.")
    expect(bob.locator(".rr-detour")).to_contain_text("No shortest way begins with your first move")
    expect(ada.locator(".rr-bar")).to_contain_text("You found it!")
    assert A_MOVE_OR_SEED.search("".join(to_ada.texts))
    screenshot(bob, "daily-5-midnight", full_page=True)
    assert_accessible(bob)
    button(ada, "Start today's puzzle").tap()
    expect(ada.locator(".rr-bar")).to_contain_text("14 May")
    assert to_ada.puzzle().board != puzzle.board
    by_buttons(ada, shortest(to_ada.puzzle()))
    expect(ada.locator(".rr-your-day .rr-streak")).to_have_text("2")
    expect(rows).to_have_count(1)

    button(ada, "Tue 13").tap()
    expect(ada.locator(".rr-bar")).to_contain_text("13 May")
    expect_robots(ada, puzzle.robots)
    button(ada, "Give up").tap()
    expect(button(ada, f"Shortest: {len(best)}")).to_be_visible()
    expect(rows).to_have_count(2)


def test_the_puzzle_and_the_clock_outlast_a_restart_and_a_new_room(player, server, set_clock):
    player.allow_errors(CONNECTION_ERRORS)
    ada, wire = open_daily(player, server, name="Ada")
    puzzle, first_room = wire.puzzle(), ada.url
    ada.goto("about:blank")
    server.kill()
    set_clock("2031-05-13T14:30")
    server.start()
    for address in (f"{server.url}/new/robots?daily=true", first_room):
        ada.goto(address)
        expect(ada.get_by_role("timer")).to_have_text(re.compile(r"5:[23]\d:\d\d"))
        assert wire.puzzle() == puzzle
