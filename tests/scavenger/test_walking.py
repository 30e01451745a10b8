import json
from math import dist, hypot
from random import Random

import pytest

from playhall import Refused
from playhall.games.scavenger.island import CHEST, ISLAND, step_towards
from playhall.games.scavenger.state import bag, crowd, ground, paces, position
from playhall.games.scavenger.walking import SLACK_SECONDS, SPEED_MAX, Move
from tests.scavenger.walks import STEP, STEP_SECONDS, fetch, island, junk_for, step, walk

WEST, EAST = (-1500, 400), (1500, 400)


def strolling(*names):
    """A room between rounds, where nothing is picked up, with the first player in the west."""
    room, *players = island(*names, round_time=10)
    room.advance(11)
    walk(room, players[0], WEST)
    room.advance(1)
    return room, *players


def test_others_see_a_step_as_two_integers_and_the_log_samples_it_once_a_second():
    room, ada, bo = strolling("ada", "bo")
    logged, heard = len(room.log), len(bo.received)
    ada.send(Move(-1460, 430))
    update = json.loads(bo.received[heard:])
    assert (update["actions"], update["patch"]) == ([], [[["crowd", "at", "ada"], [-1460, 430]]])
    assert len(room.log) == logged
    began = room.now
    walk(room, ada, EAST)
    assert bo.state["crowd"]["at"]["ada"] == list(EAST)
    room.advance(1)
    entries = [json.loads(entry) for entry in room.log[logged:]]
    assert 3 <= len(entries) <= room.now - began and not any(entry["actions"] for entry in entries)
    room.restart()
    assert position(room, "ada") == EAST


def test_a_teleport_becomes_one_short_step_however_long_one_has_waited():
    room, ada = strolling("ada")
    room.advance(500)
    for _ in range(20):
        ada.send(Move(*EAST))
    assert dist(position(room, "ada"), WEST) == pytest.approx(SLACK_SECONDS * SPEED_MAX, abs=2)


@pytest.mark.parametrize("pause", [0.002, 0.1, 0.5])
def test_no_rate_of_sending_beats_the_speed_limit(pause):
    room, ada = strolling("ada")
    for _ in range(round(3 / pause)):
        ada.send(Move(*EAST))
        room.advance(pause)
    assert 2 * ISLAND.speed < dist(position(room, "ada"), WEST) <= (3 + SLACK_SECONDS) * SPEED_MAX


@pytest.mark.parametrize("seed", range(5))
def test_an_honest_player_is_never_held_back_by_300_ms_of_jitter(seed):
    room, ada = strolling("ada")
    random, claimed, set_off = Random(seed), WEST, room.now
    for count in range(1, 400):
        if count % 8 == 1:
            goal = random.randint(-2500, 2500), random.randint(-2500, 2500)
        claimed = step_towards(claimed, goal, STEP)
        arrival = set_off + count * STEP_SECONDS + random.choice([0, 0.3, random.uniform(0, 0.3)])
        room.advance(max(0, arrival - room.now))
        ada.send(Move(*claimed))
        assert dist(position(room, "ada"), claimed) < 2


def test_after_a_longer_stall_the_server_catches_up():
    room, ada = strolling("ada")
    room.advance(2)
    for _ in range(16):
        ada.send(Move(WEST[0] + 2 * ISLAND.speed, WEST[1]))
        room.advance(STEP_SECONDS)
    assert position(room, "ada") == (WEST[0] + 2 * ISLAND.speed, WEST[1])


def test_nobody_leaves_the_island():
    room, ada = strolling("ada")
    for _ in range(30):
        room.advance(STEP_SECONDS)
        ada.send(Move(-100_000, 70_000))
        assert hypot(*position(room, "ada")) <= ISLAND.radius
    assert hypot(*position(room, "ada")) > ISLAND.radius - 2


@pytest.mark.parametrize("obstacle", [ISLAND.chest, ISLAND.trees[0]])
def test_nobody_stands_in_the_chest_or_a_tree(obstacle):
    room, ada = strolling("ada")
    for _ in range(10):
        room.advance(1)
        ada.send(Move(*obstacle.spot))
    assert dist(position(room, "ada"), obstacle.spot) == pytest.approx(obstacle.radius, abs=2)


@pytest.mark.parametrize("args", ['{"x":1.5,"z":0}', '{"x":1e400,"z":0}', '{"x":100001,"z":0}', '{"x":1}'])
def test_a_malformed_move_is_refused(args):
    room, _ = island("ada")
    with pytest.raises(Refused, match="bad_arguments"):
        room.machine.command("ada", None, None, "Move", args.encode(), room.now)


def test_a_spectator_has_no_body():
    room, _ = island("ada")
    with pytest.raises(Refused, match="not_seated"):
        room.join("cy", watch=True).send(Move(0, 300))


def test_a_crash_puts_a_player_back_at_their_last_deed_and_not_at_the_chest():
    room, ada = island("ada")
    fetch(room, ada, max(junk_for(room, ada), key=lambda item: hypot(*room[ground].items[item.id].spot)))
    found_at, carried = position(room, "ada"), ada[bag]
    step(room, ada, CHEST)
    assert position(room, "ada") != found_at
    room.restart()
    assert (position(room, "ada"), ada[bag]) == (found_at, carried)
    ada.send(Move(*CHEST))
    assert dist(position(room, "ada"), found_at) <= SLACK_SECONDS * SPEED_MAX + 1


def test_going_offline_stores_the_place():
    room, ada = strolling("ada")
    ada.disconnect()
    room.restart()
    ada.connect()
    assert position(room, "ada") == WEST


def test_leaving_leaves_no_trace_of_movement():
    room, ada, bo = strolling("ada", "bo")
    ada.leave()
    assert "ada" not in {*room[crowd].at, *room[paces].earned_by, *bo.state["footprints"]["at"]}
