"""The ground and its geometry. Lengths are whole centimetres from the chest; x runs east and z south."""

from collections.abc import Iterable
from math import cos, dist, hypot, sin, sqrt, tau
from random import Random
from typing import TypeAlias

from playhall import State

Spot: TypeAlias = tuple[int, int]

CHEST: Spot = (0, 0)
_SPOT_TRIES = 24


class Obstacle(State):
    spot: Spot
    radius: int  # How near to its centre a player can stand.


class Island(State):
    """A slice that no action changes, so that the rules and the view share one set of numbers."""

    radius: int = 1800
    speed: int = 600  # Per second.
    reach: int = 95
    chest_reach: int = 250
    throw: int = 170
    bag_size: int = 3
    points: tuple[int, ...] = (1, 3, 6)  # For one, two and three wishes brought at once.
    chest: Obstacle = Obstacle(CHEST, 125)
    trees: tuple[Obstacle, ...] = tuple(
        Obstacle(spot, 75)
        for spot in ((-980, -620), (420, -1180), (1220, -260), (880, 960), (-1180, 640), (-380, -1380))
    )


ISLAND = Island()
_OBSTACLES = (ISLAND.chest, *ISLAND.trees)


def nearest_free(x: float, z: float) -> Spot:
    """The nearest spot that is on the island and in no tree or chest."""
    out = hypot(x, z)
    if out > ISLAND.radius:
        # Truncating moves towards the centre, where rounding could step over the shore.
        return int(x * ISLAND.radius / out), int(z * ISLAND.radius / out)
    for obstacle in _OBSTACLES:
        (centre_x, centre_z), radius = obstacle.spot, obstacle.radius
        gap = hypot(x - centre_x, z - centre_z)
        if gap < radius - 1:
            east, south = ((x - centre_x) / gap, (z - centre_z) / gap) if gap else (0, 1)
            return round(centre_x + east * radius), round(centre_z + south * radius)
    return int(x), int(z)


def step_towards(start: Spot, goal: Spot, length: float) -> Spot:
    """Where a straight walk of at most that length ends."""
    gap = dist(start, goal)
    share = 1.0 if gap <= length else length / gap
    return nearest_free(start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share)


def distance_from_path(spot: Spot, start: Spot, end: Spot) -> float:
    east, south = end[0] - start[0], end[1] - start[1]
    x, z = spot[0] - start[0], spot[1] - start[1]
    share = min(1, max(0, (x * east + z * south) / (east * east + south * south or 1)))
    return hypot(x - east * share, z - south * share)


def roomy_spot(random: Random, taken: Iterable[Spot], nearest: int, farthest: int) -> Spot:
    """A random spot within those distances from the chest, with space around it if there is any."""
    # The camera looks north, so a tree hides what lies behind it.
    others = [*taken, *((tree.spot[0], tree.spot[1] - 150) for tree in ISLAND.trees)]

    def draw() -> Spot:
        out, angle = sqrt(random.uniform(nearest**2, farthest**2)), random.uniform(0, tau)
        return nearest_free(out * cos(angle), out * sin(angle))

    def space(spot: Spot) -> float:
        return min(ISLAND.reach * 4, *(dist(spot, other) for other in others))

    return max((draw() for _ in range(_SPOT_TRIES)), key=space)
