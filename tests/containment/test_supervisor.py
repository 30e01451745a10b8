"""When the supervisor takes a node for hung."""

import time
from unittest.mock import Mock

import pytest

from playhall.server.process.nodes import WATCH_SECONDS, _Started


@pytest.mark.parametrize(
    ("pauses", "killed"),
    [
        pytest.param([WATCH_SECONDS] * 60, True, id="silent for twelve seconds"),
        pytest.param([0.0001] * 1000, False, id="looks in quick succession, while another node dies"),
        pytest.param([3600] * 3, False, id="the whole machine is paused"),
    ],
)
def test_a_node_is_killed_only_after_real_silence(monkeypatch, pauses, killed):
    clock, process = Mock(return_value=0.0), Mock()
    with monkeypatch.context() as patched:
        patched.setattr(time, "monotonic", clock)
        node = _Started(process, bytearray(1))
        for pause in pauses:
            clock.return_value += pause
            node.kill_if_hung(0, 11)
    assert process.kill.call_count == killed
