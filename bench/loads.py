"""One run of the load generator against one server."""

import json
import subprocess
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TypeAlias, TypeVar

from bench.servers import (
    GENERATOR_CORE,
    HERE,
    PLAYHALL,
    PYTHONS,
    Failed,
    game_file,
    open_files_max,
    pinned,
    serving,
)

T = TypeVar("T")
Figures: TypeAlias = dict[str, float]

GENERATOR_CPU_MAX = 0.9
GENERATOR_LATE_MS_MAX = 10
SET_UP_SECONDS_MAX = 120
_SPARE_FILES = 100


@dataclass(frozen=True)
class Load:
    play: str = "turns"  # A function of load/plays.js.
    game: str = "turns"
    file: str | None = None  # In games/, if it is not named after the game.
    rooms: int = 200
    members: int = 2
    rate: int = 0  # Commands a second over all rooms; 0 is as fast as they are answered.
    cells: int = 9
    beside: str | None = None  # A game of which one more room is open.
    workers_cpu_min: float = 0  # The share of a core that its jobs must get for the run to count.
    mounted: bool = False  # Inside a FastAPI site, in place of `playhall serve`.
    warm_seconds: float = 3.0  # Node's compiler needs them.

    def __call__(self, contender: str, seconds: float) -> Figures:
        players = self.rooms * self.members
        if players + _SPARE_FILES > open_files_max():
            raise Failed(f"{players:,} players need more open files than the limit of {open_files_max():,}.")
        arguments: list[object] = [game_file(name) for name in (self.file or self.game, self.beside) if name]
        if self.game == "ledger":
            arguments.append(f"--set=ledger.cells={self.cells}")
        if self.game == "snowballs":
            arguments += ["--set=snowballs.seconds=900", "--set=snowballs.hits=99"]
        with serving(contender, arguments, mounted=self.mounted) as server:
            empty_bytes = server.memory_bytes()
            protocol = PLAYHALL if contender in PYTHONS else contender
            run, (before, _), (after, full_bytes) = self.generate(
                protocol, server.port, seconds, lambda: (server.cpu_seconds(), server.memory_bytes())
            )
        workers = after[1] - before[1]
        cpu, seconds = after[0] - before[0] + workers, run["seconds"]
        if self.workers_cpu_min and workers < self.workers_cpu_min * seconds:
            raise Failed(f"The jobs of `{self.beside}` hardly ran, so the latency says nothing about them.")
        # Sending late spoils a latency, but not a cost.
        late = self.play != "crowd" and run["generator_late_ms"] > GENERATOR_LATE_MS_MAX
        strained = late or run["generator_cpu"] > GENERATOR_CPU_MAX
        return run | {
            "cpu_percent": 100 * cpu / seconds,
            "workers_cpu_percent": 100 * workers / seconds,
            "commands_per_cpu_second": run["commands"] / max(cpu, 0.01),
            "microseconds_per_command": 1e6 * cpu / max(run["commands"], 1),
            "bytes_per_player_second": run["bytes"] / players / seconds,
            "updates_per_player_second": run["updates"] / players / seconds,
            "players_per_core": players * seconds / max(cpu, 0.01),
            "kib_per_connection": (full_bytes - empty_bytes) / players / 1024,
            "generator_bound": strained,
        }

    def generate(
        self, protocol: str, port: int, seconds: float, sample: Callable[[], T]
    ) -> tuple[Figures, T, T]:
        """The generator's figures, and a sample from each end of the measured time."""
        plan = asdict(self) | {"protocol": protocol, "port": port, "seconds": seconds}
        command = ["node", HERE / "load" / "main.js", json.dumps(plan)]
        with pinned(command, GENERATOR_CORE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as generator:
            watchdog = threading.Timer(SET_UP_SECONDS_MAX + seconds, generator.kill)
            watchdog.start()
            try:
                _await_line(generator, "start")
                before = sample()
                _await_line(generator, "stop")
                after = sample()
                return json.loads(_await_line(generator, "{")), before, after
            finally:
                watchdog.cancel()
                generator.kill()


def _await_line(generator: subprocess.Popen[str], start: str) -> str:
    assert generator.stdout is not None
    line = generator.stdout.readline()
    if not line.startswith(start):
        raise Failed(f"The load generator stopped:\n{line}{generator.stdout.read()[-2000:]}")
    return line
