"""Playhall's side of the benchmarks still runs. No speed is asserted."""

import json
import runpy
import subprocess
from random import Random
from types import SimpleNamespace

import pytest

from bench import agents, results, stored
from bench.loads import Load
from bench.report import report
from bench.servers import HERE, Failed

SMALL = {"rooms": 2, "warm_seconds": 0}


@pytest.mark.parametrize(
    "load",
    [
        Load(members=3, **SMALL),
        Load(file="turns_listed_drawn", **SMALL),
        Load(game="ledger", cells=100, rate=200, beside="solving", **SMALL),
        Load("crowd", "crowd", members=20, rate=400, **SMALL),
        Load("snowballs", "snowballs", members=3, rate=180, **SMALL),
    ],
    ids=lambda load: load.file or load.game,
)
def test_the_generator_plays_and_agrees_with_what_it_receives(load):
    figures = load("playhall", 0.5)
    assert figures["commands"] > 0
    assert figures["bytes_per_player_second"] > 0


def test_colyseus_is_given_the_same_snowballs():
    motion, random = runpy.run_path(str(HERE.parent / "examples/snowballs/motion.py")), Random(1)
    counts = ("face_x", "face_y", "dizzy", "reload", "flight", "ball_x", "ball_y", "ball_dx", "ball_dy")
    start = dict.fromkeys(counts, 0) | {"x": 370, "y": 220, "slide_x": 300, "slide_y": -90}
    ways = [{name: random.randint(-10, 10) for name in ("dx", "dy", "aim_x", "aim_y")} for _ in range(60)]
    inputs = [way | {"throw": True} for way in ways for _ in range(25)]
    body, expected = SimpleNamespace(**start), []
    for steer in inputs:
        motion["step"](body, SimpleNamespace(**steer), 1 / 30)
        expected.append([dict(vars(body)), motion["in_sight"](body.x, body.y, 600, 300)])
    script = """
        import { readFileSync } from "node:fs";
        import { inSight, step } from "./peers/motion.js";
        const [body, inputs] = JSON.parse(readFileSync(0));
        const go = (steer) => (step(body, steer, 1 / 30), [{ ...body }, inSight(body.x, body.y, 600, 300)]);
        console.log(JSON.stringify(inputs.map(go)));
    """
    command, given = ["node", "--input-type=module", "-e", script], json.dumps([start, inputs]).encode()
    assert json.loads(subprocess.check_output(command, cwd=HERE, input=given)) == expected


def test_the_generator_plays_inside_a_site():
    assert Load(mounted=True, **SMALL)("playhall", 0.5)["commands"] > 0


def test_a_refused_command_fails_the_run():
    with pytest.raises(Failed, match="bad_arguments"):
        Load(cells=100, **SMALL)("playhall", 30)


def test_a_run_beside_jobs_that_do_not_run_is_turned_down():
    with pytest.raises(Failed, match="hardly ran"):
        Load(beside="crowd", workers_cpu_min=0.05, **SMALL)("playhall", 0)


def test_a_filled_data_folder_opens():
    with stored.folders:
        assert stored.Startup(rooms=10)("playhall", 0)["ms"] > 0
        assert stored.Opening(actions=1000)("playhall", 0)["ms"] > 0


def test_a_store_of_many_results_is_read_beside_play(tmp_path):
    assert min(results.run(tmp_path, 60, 0).values()) > 0


def test_each_environment_is_played():
    assert all(rates[0] > 0 for rates in agents.training(0.01, 1).values())


def test_the_report_gives_medians_spreads_ratios_and_verdicts():
    def runs(*rates, **more):
        return [{"commands_per_cpu_second": rate, **more} for rate in rates]

    results = {
        ("turns", "playhall"): runs(1000, 3000, 1200),
        ("turns", "colyseus"): runs(800, generator_bound=True),
        ("turns", "boardgame"): runs(300),
    }
    text = report(results, 1, 3)
    assert "| 1,200 (1,000–3,000) | 800† | 300 | 1.50×, 4.0× |" in text
    assert "≥ 1× Colyseus: met; ≥ 6× boardgame.io: **missed**" in text
    assert "† The load generator was the bottleneck" in text
