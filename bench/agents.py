"""Training beside PettingZoo's own game, and the strength of the search bot: python -m bench.agents"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from importlib.util import find_spec
from random import Random
from typing import Any

import pettingzoo

from playhall.agents import pettingzoo_env
from playhall.games.tictactoe import game as tictactoe
from tests.agents import four, noughts

PEER = "PettingZoo's tictactoe_v3"


def moves_per_cpu_second(env: Any, seconds: float) -> float:
    """Whole games by the usual loop, with an observation for each move and the resets counted in."""
    random, moves = Random(0), 0
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(random.choice(observation["action_mask"].nonzero()[0].tolist()))
                moves += 1
    return moves / spent


def open_spiel_moves_per_cpu_second(seconds: float) -> float:
    import open_spiel.python.games.tic_tac_toe  # noqa: F401
    import pyspiel

    game, random, moves = pyspiel.load_game("python_tic_tac_toe"), Random(0), 0
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves / spent


def training(seconds: float, rounds: int) -> dict[str, list[float]]:
    envs = {
        PEER: pettingzoo.make("aec", "classic/tictactoe_v3"),
        "The same without its wrappers": pettingzoo.make("aec", "classic/tictactoe_v3").unwrapped,
        "Bundled tic-tac-toe": pettingzoo_env(tictactoe),
        "Tic-tac-toe whose moves are found by trying": pettingzoo_env(noughts.game),
    }
    rates = defaultdict(list)
    for env in envs.values():
        moves_per_cpu_second(env, seconds / 10)
    for _ in range(rounds):
        for name, env in envs.items():
            rates[name].append(moves_per_cpu_second(env, seconds))
        if find_spec("pyspiel"):
            rates["OpenSpiel's Python game, with no observations"].append(
                open_spiel_moves_per_cpu_second(seconds)
            )
    return rates


def search_wins(games: int) -> int:
    arena = [
        "arena",
        four.__file__,
        "search",
        "random",
        "--games",
        str(games),
        "--think-seconds",
        "0.2",
        "--json",
    ]
    done = subprocess.run([sys.executable, "-m", "playhall", *arena], capture_output=True, check=True)
    return json.loads(done.stdout)["wins"]["search"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.agents", description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each round (default: 0.5)")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--games", type=int, default=40, help="of Connect Four (default: 40)")
    options = parser.parse_args()
    rates = training(options.seconds, options.rounds)
    print("| Random games of | Moves per CPU-second | ÷ PettingZoo |\n|---|---|---|")
    for name, each in rates.items():
        median = statistics.median(each)
        ratio = median / statistics.median(rates[PEER])
        print(f"| {name} | {median:,.0f} ({min(each):,.0f}–{max(each):,.0f}) | {ratio:.2f}× |")
    if options.games:
        print(
            f"\nAt Connect Four, search beat random in {search_wins(options.games)} of {options.games} games."
        )
