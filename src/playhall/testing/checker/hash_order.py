"""Finding rules that depend on the order of a set, which differs from one process to the next."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from io import StringIO

from playhall.core.declare.game import Game
from playhall.loading import load_game
from playhall.testing.checker.faults import as_test
from playhall.testing.checker.report import Problem, Recording
from playhall.testing.checker.run import Run, Stage
from playhall.testing.room import GameFault

# A set of two has the same order in all of these once in 16 times, and a larger one hardly ever.
_HASH_SEEDS = (1, 2, 3, 4, 5)


def order_problems(game: Game, recordings: list[Recording]) -> list[Problem]:
    """Play the recordings in processes with fixed hash seeds, so that a finding can be repeated."""
    if not recordings:
        return []
    request = pickle.dumps((game.source, recordings))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        by_process = list(pool.map(lambda seed: _play_elsewhere(request, seed), _HASH_SEEDS))
    for recording, games in zip(recordings, zip(*by_process, strict=True), strict=True):
        for index, marks in enumerate(zip(*games, strict=False)):
            if len(set(marks)) > 1:
                same_actions = len({actions for actions, _ in marks}) == 1
                what = (
                    "A reducer gives another state, so a restart would change a stored room"
                    if same_actions
                    else "A handler yields other actions, so a seeded test may fail now and then"
                )
                message = f"The last step differs between processes. {what}.\nUse sorted(...) on the set."
                steps = _steps(game, recording, index)
                return [Problem("unordered", message, recording.seed, steps, "", "unordered")]
    return []


def _steps(game: Game, recording: Recording, last: int) -> tuple[str, ...]:
    script = recording.script[: last + 1]
    return as_test(game, script, _replay(Stage(game), recording._replace(script=script)))


def _replay(stage: Stage, recording: Recording) -> Run:
    stage.answers = recording.answers
    run = Run(stage, check_purity=False)
    with suppress(GameFault):
        for move in recording.script:
            run.play(move)
    return run


def _play_elsewhere(request: bytes, hash_seed: int) -> list[list[tuple[int, int]]]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import answer; answer()"]
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    done = subprocess.run(command, input=request, env=environment, stdout=subprocess.PIPE, check=True)
    marks: list[list[tuple[int, int]]] = pickle.loads(done.stdout)
    return marks


def answer() -> None:
    source, recordings = pickle.load(sys.stdin.buffer)
    with redirect_stdout(StringIO()):  # The rules may print.
        stage = Stage(load_game(source))
        games = [[outcome.marks() for outcome in _replay(stage, each).outcomes] for each in recordings]
    pickle.dump(games, sys.stdout.buffer)
