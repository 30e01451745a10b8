import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.helpers import CHROMIUM_FLAGS, WAIT_MS, Players, find_chromium

expect.set_options(timeout=WAIT_MS)


# Playwright holds this thread's event loop, so it must stop before the async tests of other folders run.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def player(browser):
    """`player(url, name="Ada", phone=True)` is a new person's page. A console error fails the test."""
    players = Players(browser)
    yield players
    players.close()
