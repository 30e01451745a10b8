"""The figures as Markdown: one block, ready for docs/performance.md."""

import json
import os
import platform
import re
import sqlite3
import subprocess
from pathlib import Path
from statistics import median

from bench.loads import Figures
from bench.servers import BASELINE, BOARDGAME, COLYSEUS, CONTENDERS, HERE, PLAYHALL, TITLES
from bench.workloads import CURVES, ROWS, Row
from playhall.core.run import machine

Results = dict[tuple[str, str], list[Figures]]  # By workload and contender.

STRAINED = "†"


def report(results: Results, seconds: float, rounds: int) -> str:
    rows = [_cells(row, results) for row in ROWS if any(results.get((row.workload, c)) for c in CONTENDERS)]
    curves = [
        [curve.title, *(f"{size:,}: {_summary(runs, curve.figure)}" for size, runs in points.items())]
        for curve in CURVES
        if all((points := {n: results.get((w, PLAYHALL), []) for n, w in curve.workloads.items()}).values())
    ]
    blocks = [
        f"{_machine()} Up to {rounds} rounds of {seconds:g} s. Medians (lowest–highest).",
        _table(["Measure", *TITLES.values(), "Playhall ÷ peer", "Target"], rows),
        _table(["Measure", "Playhall", "Baseline", "Playhall ÷ baseline"], _beside_baseline(results)),
        _table(["Growth with", "Size", "× 10", "× 100"], curves),
    ]
    if any(STRAINED in block for block in blocks):
        blocks.append(f"{STRAINED} The load generator was the bottleneck in at least one round.")
    return "\n\n".join(filter(None, blocks))


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def _cells(row: Row, results: Results) -> list[str]:
    runs = {contender: results.get((row.workload, contender), []) for contender in CONTENDERS}
    medians = {name: median(run[row.figure] for run in own) for name, own in runs.items() if own}
    ours = medians.get(PLAYHALL)
    peers = [peer for peer in (COLYSEUS, BOARDGAME) if ours is not None and medians.get(peer)]
    ratios = {peer: medians[PLAYHALL] / medians[peer] for peer in peers}
    targets = [_target(row, f"{row.limit:,g}", ours, row.limit)] if row.limit else []
    for peer, limit in row.ratios.items():
        targets.append(_target(row, f"{limit:g}× {TITLES[peer]}", ratios.get(peer), limit))
    return [
        row.title,
        *(_summary(own, row.figure) for own in runs.values()),
        ", ".join(f"{number(ratio)}×" for ratio in ratios.values()),
        "; ".join(targets),
    ]


def _beside_baseline(results: Results) -> list[list[str]]:
    rows = []
    for row in ROWS:
        both = [results.get((row.workload, contender), []) for contender in (PLAYHALL, BASELINE)]
        if all(both):
            ours, theirs = (median(run[row.figure] for run in runs) for runs in both)
            ratio = f"{number(ours / theirs)}×" if theirs else ""
            rows.append([row.title, *(_summary(runs, row.figure) for runs in both), ratio])
    return rows


def _target(row: Row, label: str, value: float | None, limit: float) -> str:
    sign = "≥" if row.higher_is_better else "≤"
    if value is None:
        return f"{sign} {label}"
    met = value >= limit if row.higher_is_better else value <= limit
    return f"{sign} {label}: {'met' if met else '**missed**'}"


def _summary(runs: list[Figures], figure: str) -> str:
    values = sorted(run[figure] for run in runs)
    if not values:
        return ""
    spread = f" ({number(values[0])}–{number(values[-1])})" if len(values) > 1 else ""
    return number(median(values)) + spread + STRAINED * any(run.get("generator_bound") for run in runs)


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows] if rows else []
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _machine() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    node = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout.strip("v\n")
    uncompiled = " with Playhall **uncompiled**" * machine.__file__.endswith(".py")
    peers = json.loads((HERE / "package.json").read_text())["dependencies"]
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}. "
        f"Python {platform.python_version()}{uncompiled}, SQLite {sqlite3.sqlite_version}, Node {node}, "
        f"Colyseus {peers['@colyseus/core']}, boardgame.io {peers['boardgame.io']}."
    )
