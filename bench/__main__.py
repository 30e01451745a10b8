"""Runs Playhall and its peers in turns, and prints their figures as Markdown. Needs Linux and two cores."""

import argparse
import sys
from collections import defaultdict

from playwright.sync_api import Error as BrowserError

from bench import stored
from bench.loads import Load
from bench.report import Results, number, report
from bench.servers import BASELINE, CONTENDERS, PYTHONS, Failed
from bench.workloads import CURVES, ROWS, WORKLOADS


def main() -> int:
    groups = list(dict.fromkeys(name.split("-")[0] for name in WORKLOADS))
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"default: all of {', '.join(groups)}")
    parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=CONTENDERS)
    parser.add_argument("--seconds", type=float, default=3, help="measured time of a run (default: 3)")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each contender (default: 3)")
    parser.add_argument("--baseline", metavar="PYTHON", help="also run the Playhall that this Python has")
    options = parser.parse_args()
    if options.baseline:
        PYTHONS[BASELINE] = options.baseline
    if options.seconds <= 0 or options.rounds < 1:
        parser.error("--seconds and --rounds must be above 0")
    chosen = []
    for wanted in options.workloads or groups:
        matching = [name for name in WORKLOADS if f"{name}-".startswith(f"{wanted}-")]
        chosen += matching or parser.error(
            f"there is no workload {wanted!r}; choose from {', '.join(groups)}"
        )

    results: Results = defaultdict(list)
    failures = 0
    with stored.folders:
        for name in dict.fromkeys(chosen):
            workload = WORKLOADS[name]
            contenders = [contender for contender in workload.contenders if contender in options.contenders]
            if options.baseline and isinstance(workload.run, Load) and not workload.run.mounted:
                contenders.append(BASELINE)
            for _ in range(min(options.rounds, workload.rounds_max or options.rounds)):
                failures += sum(not _run(name, c, options.seconds, results) for c in contenders)
                contenders = contenders[1:] + contenders[:1]  # Nobody always goes first.
    print(report(results, options.seconds, options.rounds))
    if failures:
        print(f"\n{failures} of the runs failed, and are not in these figures.")
    return bool(failures)


def _run(name: str, contender: str, seconds: float, results: Results) -> bool:
    try:
        figures = WORKLOADS[name].run(contender, seconds)
    except (Failed, BrowserError) as failure:
        print(f"{name}, {contender}: {failure}", file=sys.stderr)
        return False
    results[name, contender].append(figures)
    shown = [row.figure for row in ROWS if row.workload == name]
    shown += [curve.figure for curve in CURVES if name in curve.workloads.values()]
    shown += [figure for figure in ("cpu_percent", "generator_cpu") if figure in figures]
    line = ", ".join(f"{figure} {number(figures[figure])}" for figure in dict.fromkeys(shown))
    print(f"{name}, {contender}: {line}", file=sys.stderr)
    return True


if __name__ == "__main__":
    sys.exit(main())
