"""What a view in Python adds to a move: `turns` on a real server, with and without one, in turns."""

import argparse
from statistics import median

from bench.loads import Load
from bench.report import number
from bench.servers import PLAYHALL

# Each game, and the one that it is the same as, but for the view.
PAIRS = {
    "Legal moves listed in both": ("turns_listed", "turns_listed_drawn"),
    "Legal moves listed for the view alone": ("turns", "turns_listed_drawn"),
    "Legal moves found by trying, for the view alone": ("turns", "turns_drawn"),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.views", description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="measured time of a run (default: 3)")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each game (default: 3)")
    options = parser.parse_args()
    costs: dict[str, list[float]] = {game: [] for pair in PAIRS.values() for game in pair}
    for _ in range(options.rounds):
        for game, runs in costs.items():
            runs.append(
                Load(file=game, warm_seconds=0.5)(PLAYHALL, options.seconds)["microseconds_per_command"]
            )
    print("| CPU µs per move | No view | A view in Python | Ratio |\n|---|---|---|---|")
    for title, (plain, drawn) in PAIRS.items():
        without, with_view = median(costs[plain]), median(costs[drawn])
        print(f"| {title} | {number(without)} | {number(with_view)} | {number(with_view / without)}× |")


if __name__ == "__main__":
    main()
