import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.helpers import CHROMIUM_FLAGS, ROOT, UNHURRIED, WAIT_MS, Players, find_chromium
from tests.devtools.editing import TOKEN
from tests.support.server import Server

expect.set_options(timeout=WAIT_MS)


# Playwright holds this thread's event loop, so it must stop before the async tests of other folders run.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    games = (
        "tictactoe",
        "robots",
        "scavenger",
        ROOT / "examples/liars_dice",
        ROOT / "tests/social/parlour.py",
        ROOT / "tests/social/sides.py",
        ROOT / "tests/browser/notebook",
    )
    island = ("--set", "scavenger.round_time=900", "--set", "scavenger.item_count=8")
    folder = tmp_path_factory.mktemp("browsers")
    with Server(folder, *games, *UNHURRIED, *island, "--inspector-token", TOKEN) as running:
        yield running


@pytest.fixture
def server(shared_server):
    """One for all the browser tests. They run one at a time, so a test may use its queue or kill it."""
    return shared_server if shared_server.process.poll() is None else shared_server.start()


@pytest.fixture
def player(browser):
    """`player(url, name="Ada", phone=True)` is a new person's page. A console error fails the test."""
    players = Players(browser)
    yield players
    players.close()
