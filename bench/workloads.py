"""What is run, which figures are reported, and what each should reach."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from bench import assets
from bench.loads import Figures, Load
from bench.servers import BOARDGAME, COLYSEUS, CONTENDERS, PLAYHALL, open_files_max
from bench.stored import Opening, Startup


class Workload(NamedTuple):
    run: Callable[[str, float], Figures]
    contenders: tuple[str, ...] = (PLAYHALL,)
    rounds_max: int | None = None  # For a steady figure that is slow to take.


@dataclass
class Row:
    title: str
    workload: str
    figure: str
    limit: float | None = None  # The most that Playhall's figure may be.
    ratios: dict[str, float] = field(default_factory=dict)  # Limits as multiples of a peer's figure.
    higher_is_better: bool = False


class Curve(NamedTuple):
    title: str
    figure: str
    workloads: dict[int, str]  # By size.


def _spread_out(players: int) -> Load:
    """Rooms of two, with a move every two seconds in each."""
    return Load(rooms=players // 2, rate=players // 4)


def _snowballs(rooms: int) -> Workload:
    load = Load("snowballs", "snowballs", rooms=rooms, members=8, rate=rooms * 8 * 30)
    return Workload(load, (PLAYHALL, COLYSEUS))


# As near to 20,000 as the limit on a process's open files allows.
MOST_PLAYERS = min(20_000, max(10_000, (open_files_max() - 200) // 200 * 200))

WORKLOADS = {
    "turns": Workload(Load(), CONTENDERS),
    "paced": Workload(Load(rate=2000), CONTENDERS),
    "solving": Workload(Load(rate=2000, beside="solving", workers_cpu_min=0.05)),
    "crowd": Workload(Load("crowd", "crowd", rooms=10, members=50, rate=5000), (PLAYHALL, COLYSEUS)),
    "snowballs-20": _snowballs(20),
    "snowballs-30": _snowballs(30),
    "idle": Workload(Load("idle", rooms=2500), CONTENDERS, 2),
    "many": Workload(_spread_out(10_000), (PLAYHALL, COLYSEUS), 2),
    "most": Workload(_spread_out(MOST_PLAYERS), rounds_max=2),
    "mounted-turns": Workload(Load(mounted=True)),
    "mounted-crowd": Workload(Load("crowd", "crowd", rooms=10, members=50, rate=5000, mounted=True)),
    "mounted-idle": Workload(Load("idle", rooms=2500, mounted=True), rounds_max=2),
    "startup": Workload(Startup(100_000)),
    "opening": Workload(Opening(1_000_000)),
    "assets": Workload(assets.download, rounds_max=1),
}

ROWS = [
    Row(
        "turns: commands per CPU-second",
        "turns",
        "commands_per_cpu_second",
        ratios={COLYSEUS: 1, BOARDGAME: 6},
        higher_is_better=True,
    ),
    Row("turns at 2,000 a second: median, ms", "paced", "p50_ms"),
    Row("turns at 2,000 a second: p99, ms", "paced", "p99_ms", 10),
    Row("turns at 2,000 a second: CPU, %", "paced", "cpu_percent", ratios={COLYSEUS: 1.25}),
    Row("the same while the solver works: p99, ms", "solving", "p99_ms", 20),
    Row("the solver's share of that core, %", "solving", "workers_cpu_percent", higher_is_better=True),
    Row("crowd: CPU, %", "crowd", "cpu_percent", ratios={COLYSEUS: 0.85}),
    Row("crowd: bytes per player per second", "crowd", "bytes_per_player_second", ratios={COLYSEUS: 3.5}),
    Row("crowd: updates per player per second", "crowd", "updates_per_player_second"),
    Row("snowballs: CPU, %", "snowballs-20", "cpu_percent", ratios={COLYSEUS: 1.5}),
    Row(
        "snowballs: bytes per player per second",
        "snowballs-20",
        "bytes_per_player_second",
        ratios={COLYSEUS: 1.5},
    ),
    Row("snowballs: steps per player per second", "snowballs-20", "updates_per_player_second"),
    Row("snowballs: rivals in sight", "snowballs-20", "rivals_in_sight"),
    Row("snowballs: a step is late by, median, ms", "snowballs-20", "p50_ms"),
    Row("snowballs: a step is late by, p99, ms", "snowballs-20", "p99_ms"),
    Row("snowballs: from one step to the next, p99, ms", "snowballs-20", "gap_p99_ms"),
    Row("snowballs, 240 players: CPU, %", "snowballs-30", "cpu_percent"),
    Row("snowballs, 240 players: a step is late by, p99, ms", "snowballs-30", "p99_ms"),
    Row("snowballs: players to a full core", "snowballs-30", "players_per_core", higher_is_better=True),
    Row("idle: KiB per connection", "idle", "kib_per_connection", ratios={COLYSEUS: 0.25}),
    Row("idle: CPU, %", "idle", "cpu_percent", 2),
    Row("10,000 players: p99, ms", "many", "p99_ms", 50),
    Row("10,000 players: CPU, %", "many", "cpu_percent"),
    Row(f"{MOST_PLAYERS:,} players: p99, ms", "most", "p99_ms", 50),
    Row(f"{MOST_PLAYERS:,} players: CPU, %", "most", "cpu_percent"),
    Row(
        "inside a site, turns: commands per CPU-second",
        "mounted-turns",
        "commands_per_cpu_second",
        higher_is_better=True,
    ),
    Row("inside a site, crowd: CPU, %", "mounted-crowd", "cpu_percent"),
    Row("inside a site, idle: KiB per connection", "mounted-idle", "kib_per_connection"),
    Row("ready with 100,000 stored rooms, ms", "startup", "ms", 1000),
    Row("opening a room of 1,000,000 actions, ms", "opening", "ms", 100),
    Row("scripts and styles of the lobby and Robots, kB", "assets", "kb", 150),
]


def _curve(
    name: str, title: str, figure: str, sizes: tuple[int, ...], make: Callable[[int], Load | Opening]
) -> Curve:
    WORKLOADS.update({f"growth-{name}-{size}": Workload(make(size), rounds_max=1) for size in sizes})
    return Curve(title, figure, {size: f"growth-{name}-{size}" for size in sizes})


_COST = "microseconds_per_command"
CURVES = [
    _curve(
        "rooms", "rooms: CPU µs per command", _COST, (50, 500, 5000), lambda n: Load(rooms=n, warm_seconds=1)
    ),
    _curve(
        "members",
        "members of a room: CPU µs per command",
        _COST,
        (2, 20, 200),
        lambda n: Load(rooms=20, members=n, warm_seconds=1),
    ),
    _curve(
        "state",
        "entries in the state: CPU µs per command",
        _COST,
        (1000, 10_000, 100_000),
        lambda n: Load(game="ledger", rooms=20, cells=n, warm_seconds=1),
    ),
    _curve("log", "actions in the log: ms to open", "ms", (10_000, 100_000, 1_000_000), Opening),
]
