"""The `playhall` command in a process of its own, forked from one that has done its imports.

Imports are most of a start's cost, and the tests start it over a hundred times.
"""

import contextlib
import multiprocessing.connection
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

PATIENCE_SECONDS = 120
_SEARCH_PATH = sys.path.copy()  # Before the tests' games add their folders.
# Typer loads pydantic on first use. A name that cannot be imported is skipped.
_PRELOADED = """playhall.cli.serve playhall.cli.check playhall.cli.dev playhall.cli.rooms
    playhall.cluster.joining playhall.games.robots playhall.games.scavenger playhall.games.tictactoe
    uvloop pydantic.type_adapter pydantic.functional_validators pydantic.types"""

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(_PRELOADED.split())
# An exit status can be read only once, and each start looks for those of all other processes.
_reading_statuses = threading.Lock()


class Forked:
    """Like `subprocess.Popen` of `python -m playhall`. It appends its output to the files at two paths."""

    def __init__(self, arguments, stdout, stderr, *, env, cwd="."):
        self.args = list(map(str, arguments))
        plan = (self.args, stdout, stderr, dict(env), os.path.abspath(cwd), _SEARCH_PATH)
        self._process = _forks.Process(target=_become_command, args=plan, daemon=True)
        with _reading_statuses:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _reading_statuses:
            return self._process.exitcode

    def wait(self, timeout=None):
        if not multiprocessing.connection.wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _become_command(arguments, stdout, stderr, env, cwd, search_path):
    multiprocessing.current_process().daemon = False  # A daemon may start no workers.
    for descriptor, path in enumerate((stdout, stderr), 1):
        with open(path, "ab") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:] = [cwd, *search_path]
    sys.argv[1:] = arguments
    runpy.run_module("playhall", run_name="__main__", alter_sys=True)


def playhall(*arguments, cwd="."):
    """Run the command to its end, as `subprocess.run` does when it captures text."""
    with tempfile.TemporaryDirectory() as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        process = Forked(arguments, stdout, stderr, env=os.environ, cwd=cwd)
        try:
            status = process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
        return subprocess.CompletedProcess(process.args, status, stdout.read_text(), stderr.read_text())
