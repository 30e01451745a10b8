"""From a save to the change in an open page of `playhall dev`: python -m bench.reload"""

import asyncio
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from bench.inspector import store
from playhall.testing import TestRoom
from tests.browser.helpers import CHROMIUM_FLAGS, find_chromium
from tests.devtools.editing import Workshop
from tests.devtools.pile.game import Add, game

SAVES = 4
SECONDS_BETWEEN_SAVES = 1.5


def time_saves(page: Page, dev: Workshop, file: str, source: str, shown: list[str]) -> str:
    times = []
    for number, text in enumerate(shown, 1):
        time.sleep(SECONDS_BETWEEN_SAVES)
        started = time.perf_counter()
        dev.edit(file, source.format(number), source.format(number + 1))
        page.wait_for_function("text => document.body.innerText.includes(text)", arg=text)
        times.append(1000 * (time.perf_counter() - started))
    return f"median {statistics.median(times):.0f} ms, most {max(times):.0f} ms"


def measure(page: Page, commands: int) -> None:
    room = TestRoom(game, careful=False)
    ada = room.join("ada")
    for _ in range(commands):
        ada.send(Add(1))
    with TemporaryDirectory() as folder:
        dev = Workshop(Path(folder))
        dev.edit("view.js", "The pile", "Pile 1")
        with ThreadPoolExecutor() as thread:  # Playwright holds this thread's event loop.
            thread.submit(asyncio.run, store(dev.data, game.name, room.log)).result()
        with dev:
            page.goto(f"{dev.url}/play/pile/long")
            numbers = range(2, SAVES + 2)
            rules = time_saves(
                page, dev, "game.py", "amount * {}", [f"Total {commands * n}" for n in numbers]
            )
            view = time_saves(page, dev, "view.js", "Pile {}", [f"Pile {n}" for n in numbers])
    print(f"{commands} commands in the log: a reducer {rules}; the view {view}")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        for count in (100, 10_000):
            measure(browser.new_page(), count)
