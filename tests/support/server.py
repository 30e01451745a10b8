"""A real `playhall serve` process on a free loopback port."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

from tests.support.command import Forked, playhall

STARTUP_SECONDS = 60


def eventually(check, seconds=30, every=0.02):
    """Wait for a condition that nothing announces, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return value


class Server:
    """`start` again after `kill` or `stop` uses the same port and data folder.

    It is forked unless `python` names an interpreter. Forks share their memory and their hash seed.
    """

    def __init__(self, folder: Path, *arguments, command="serve", env=None, python=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.arguments = [command, *map(str, arguments)]
        self.python = python
        self.env = env or {}
        self.port = 0
        self.process = None
        self._log = folder / "server.log"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        """All that it has printed and logged, over every start."""
        return self._log.read_text() if self._log.exists() else ""

    def start(self):
        earlier = len(self.output)
        arguments = [*self.arguments, "--port", str(self.port), "--data", self.data]
        env = os.environ | self.env
        if self.python is None:
            self.process = Forked(arguments, self._log, self._log, env=env)
        else:
            command = [self.python, "-m", "playhall", *arguments]
            with self._log.open("a") as log:
                self.process = subprocess.Popen(command, stdout=log, stderr=log, env=env)

        def address():
            assert self.process.poll() is None, f"the server exited:\n{self.output[earlier:]}"
            return re.search(r"at http://\S+:(\d+)/", self.output[earlier:])

        self.port = int(eventually(address, STARTUP_SECONDS)[1])
        return self

    def run(self, *arguments, status=0):
        """Run another subcommand on this server's data folder, and return what it printed."""
        done = playhall(*arguments, "--data", self.data)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """SIGTERM, and the exit status."""
        if self.process is None:
            return None
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(20)
        finally:
            self.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
