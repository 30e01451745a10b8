"""A site with Playhall mounted in it, in a real ASGI server's process."""

import contextlib
import os
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

from tests.support.server import STARTUP_SECONDS, eventually
from tests.support.services import free_port

ROOT = Path(__file__).parents[2]


class Site:
    """`app` is such as "examples.accounts.app:app", or with no `server` a script that takes a port.

    `url` is Playhall's, and `origin` the site's.
    """

    def __init__(self, folder, app, server="uvicorn", **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/games"
        self.data = folder / "data"
        where = {"uvicorn": [f"--port={self.port}"], "hypercorn": [f"--bind=127.0.0.1:{self.port}"]}
        program = ["-m", server, app, *where[server]] if server else [app, str(self.port)]
        self._command = [sys.executable, *program]
        # The inherited path holds the libraries of `make test-lowest`.
        search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        self._env = os.environ | {"PYTHONPATH": search_path} | variables
        self._log = folder / "site.log"

    @property
    def output(self):
        return self._log.read_text()

    def start(self):
        def is_listening():
            assert self.process.poll() is None, f"the site exited:\n{self.output}"
            with (
                contextlib.closing(HTTPConnection("127.0.0.1", self.port)) as probe,
                contextlib.suppress(OSError),
            ):
                probe.request("GET", "/games/healthz")
                return probe.getresponse().status == 200
            return False

        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command,
                cwd=self._log.parent,
                env=self._env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(is_listening, STARTUP_SECONDS)
        return self

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # With its workers.
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
