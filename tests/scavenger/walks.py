"""Honest walking, and other shorthands for the tests of Scavenger's rules."""

from math import dist

from playhall.games.scavenger import game
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.island import CHEST, ISLAND, step_towards
from playhall.games.scavenger.state import bag, ground, position, wishes
from playhall.games.scavenger.walking import Move
from playhall.testing import TestRoom

STEP_SECONDS = 0.1
STEP = ISLAND.speed * STEP_SECONDS


def island(*names, seed=0, careful=False, **settings):
    room = TestRoom(game, seed=seed, settings={"round_time": 900, **settings}, careful=careful)
    return room, *(room.join(name) for name in names)


def step(room, player, goal):
    room.advance(STEP_SECONDS)
    player.send(Move(*step_towards(position(room, player.id), goal, STEP)))


def walk(room, player, goal, until=lambda: False):
    for _ in range(200):
        before = position(room, player.id)
        if until() or dist(before, goal) < 2:
            return
        step(room, player, goal)
        if position(room, player.id) == before:  # Dead against a tree or the chest.
            step(room, player, (before[0] + before[1] - goal[1], before[1] + goal[0] - before[0]))
    raise AssertionError(f"{player.id} never came to {goal}")


def fetch(room, player, item):
    """Walk to an item, and drop whatever else that picks up."""
    keep = (*player[bag].items, item)
    while item not in player[bag].items:
        count = len(player[bag].items)
        walk(room, player, room[ground].items[item.id].spot, lambda n=count: len(player[bag].items) > n)
        for junk in player[bag].items:
            if junk not in keep:
                player.send(Drop(junk.id, 0))


def visit_chest(room, player):
    walk(room, player, CHEST, lambda: dist(position(room, player.id), CHEST) < ISLAND.chest_reach - STEP)


def junk_for(room, player):
    return [lying.item for lying in room[ground].items.values() if lying.item not in player[wishes].items]
