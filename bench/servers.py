"""The contenders: each a real server process on loopback, pinned to one core."""

import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
PLAYHALL, COLYSEUS, BOARDGAME = CONTENDERS = ("playhall", "colyseus", "boardgame")
TITLES = {PLAYHALL: "Playhall", COLYSEUS: "Colyseus", BOARDGAME: "boardgame.io"}
BASELINE = "baseline"  # Another install of Playhall, such as the last release.
PYTHONS = {PLAYHALL: sys.executable}
STARTUP_SECONDS_MAX = 60

_CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
SERVER_CORE, GENERATOR_CORE = _CORES[-1:], _CORES[:1]


class Failed(Exception):
    """A run that gave no figure."""


@dataclass
class Server:
    process: psutil.Process
    port: int
    startup_seconds: float

    def cpu_seconds(self) -> tuple[float, float]:
        """User and system time: the server's own with all its threads, and that of its children."""
        own, children = self.process.cpu_times(), 0.0
        for child in self.process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                children += sum(child.cpu_times()[:2])
        return own.user + own.system, children + own.children_user + own.children_system

    def memory_bytes(self) -> int:
        return self.process.memory_info().rss


def open_files_max() -> int:
    return resource.getrlimit(resource.RLIMIT_NOFILE)[1]


def pinned(command: Sequence[object], core: list[int], **options: object) -> subprocess.Popen[str]:
    def prepare() -> None:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (open_files_max(),) * 2)
        if core:
            os.sched_setaffinity(0, core)

    return subprocess.Popen(list(map(str, command)), preexec_fn=prepare, text=True, **options)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """On the checkout's disk: the system's temporary folder may be in memory, where a sync is free."""
    (HERE.parent / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=HERE.parent / "build") as folder:
        yield Path(folder)


def game_file(name: str) -> Path:
    example = HERE.parent / "examples" / name
    return example if example.is_dir() else HERE / "games" / f"{name}.py"


@contextmanager
def serving(
    contender: str, arguments: Sequence[object] = (), data: Path | None = None, mounted: bool = False
) -> Iterator[Server]:
    """A server that accepts connections. `arguments` are for `playhall serve`, or are games if `mounted`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with scratch_folder() as folder, (folder / "output").open("w+") as output:
        if mounted:
            command = [sys.executable, "-m", "bench.site", port, folder / "data", *arguments]
        elif contender in PYTHONS:
            command = [PYTHONS[contender], "-m", "playhall", "serve", *arguments]
            command += ["--commands-per-second=1000000"]
            command += ["--port", port, "--data", data or folder / "data"]
        else:
            command = ["node", HERE / "peers" / f"{contender}.js", port]
        environment = os.environ | {"NODE_ENV": "production", "PYTHONDONTWRITEBYTECODE": ""}
        started = time.perf_counter()
        process = pinned(command, SERVER_CORE, stdout=output, stderr=output, env=environment)
        try:
            while not _listens(port):
                if process.poll() is not None or time.perf_counter() - started > STARTUP_SECONDS_MAX:
                    raise Failed(f"{TITLES.get(contender, contender)} did not start.")
                time.sleep(0.005)
            yield Server(psutil.Process(process.pid), port, time.perf_counter() - started)
        except Failed as failure:
            output.seek(0)
            raise Failed(f"{failure}\nThe server said:\n{output.read()[-2000:]}") from None
        finally:
            _kill_with_children(process)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _kill_with_children(process: subprocess.Popen[str]) -> None:
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    process.kill()
    process.wait()
