"""A real `playhall serve` process on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

STARTUP_SECONDS = 60


def eventually(check, seconds=30, every=0.02):
    """Wait for a condition that nothing announces, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return value


class Server:
    """`start` again after `kill` or `stop` uses the same port and data folder."""

    def __init__(self, folder: Path, *arguments, command="serve", env=None, python=sys.executable):
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.arguments = [python, "-m", "playhall", command, *map(str, arguments)]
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
        command = [*self.arguments, "--port", str(self.port), "--data", self.data]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | self.env)

        def address():
            assert self.process.poll() is None, f"the server exited:\n{self.output[earlier:]}"
            return re.search(r"at http://\S+:(\d+)/", self.output[earlier:])

        self.port = int(eventually(address, STARTUP_SECONDS)[1])
        return self

    def run(self, *arguments, status=0):
        """Run another subcommand on this server's data folder, and return what it printed."""
        command = [*self.arguments[:3], *map(str, arguments), "--data", self.data]
        done = subprocess.run(command, capture_output=True, text=True, timeout=STARTUP_SECONDS)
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
