import gc
import os
import secrets
import signal
from contextlib import ExitStack
from itertools import count

import aiohttp
import pytest

from playhall.cli import YOUNG_OBJECTS_MAX
from tests.support.server import Server
from tests.support.services import Postgres

# No test dials the internet, and reading its certificates takes a sixth of each server's start.
os.environ["SSL_CERT_FILE"] = os.devnull
gc.set_threshold(YOUNG_OBJECTS_MAX)  # As in a server.
# A shell's background job ignores Ctrl-C, and so would the commands that tests press it in.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=100, help="How many fault simulations to run.")
    parser.addoption("--first-seed", type=int, default=0, help="The seed of the first fault simulation.")
    parser.addoption("--kills", type=int, default=3, help="How often to kill a server under load.")


def pytest_collection_finish():
    gc.freeze()  # Modules and tests stay for good, so later collections need not walk them.


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server with the bundled games, shared by tests that keep to rooms of their own."""
    with Server(tmp_path_factory.mktemp("shared")) as shared:
        yield shared


@pytest.fixture
def start_server(tmp_path):
    """Start a server of this test's own, with these arguments for `playhall serve`."""
    numbers = count()
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(
            Server(tmp_path / f"server{next(numbers)}", *arguments, **options)
        )


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture
def room_name():
    return f"room-{secrets.token_hex(6)}"


@pytest.fixture
async def http():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session
