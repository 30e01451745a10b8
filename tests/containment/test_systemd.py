"""What a server says to systemd, which replaces one that hangs."""

import os
import socket
import tempfile
from configparser import ConfigParser
from pathlib import Path

from tests.support import unruly
from tests.support.server import Server


def test_systemd_hears_that_the_server_is_ready_and_alive(tmp_path):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := os.path.join(folder, "notify"))
        systemd.settimeout(60)
        with Server(tmp_path, unruly.__file__, env={"NOTIFY_SOCKET": address}):
            assert [systemd.recv(100) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


def test_the_unit_listens_for_that_and_never_gives_up():
    unit = ConfigParser(strict=False)
    unit.read(Path(__file__).parents[2] / "deploy/playhall.service")
    assert (unit["Service"]["Type"], unit["Service"]["Restart"]) == ("notify", "always")
    assert int(unit["Service"]["WatchdogSec"]) > 0 and unit["Unit"]["StartLimitIntervalSec"] == "0"
