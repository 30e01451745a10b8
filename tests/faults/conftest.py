import asyncio

import pytest

from tests.faults.fakes import FakeClockLoop


@pytest.fixture
def run():
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        yield runner.run
