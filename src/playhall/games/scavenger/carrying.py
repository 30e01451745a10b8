"""Picking items up, dropping them, and bringing them to the chest."""

from math import cos, dist, radians, sin, tau
from typing import Annotated

from playhall import Actions, Command, Context, Meta, PlayerId, Refused, Room, require
from playhall.games.scavenger.island import CHEST, ISLAND, Spot, distance_from_path, nearest_free
from playhall.games.scavenger.state import (
    Delivered,
    Dropped,
    Earned,
    Lying,
    PickedUp,
    Stood,
    bag,
    current_round,
    game,
    ground,
    position,
    scores,
    wishes,
)
from playhall.games.scavenger.supply import fill_wishes, scatter

SHUN_SECONDS = 2.0


class Drop(Command):
    item: Annotated[str, Meta(max_length=16)]
    heading: Annotated[int, Meta(ge=0, lt=360, description="Degrees clockwise from north")]


def rummage(room: Context, start: Spot, end: Spot) -> Actions:
    """Do what a player does in passing: pick up what they step on, and put their wishes in the chest."""
    player = room.player
    near = ISLAND.reach + dist(start, end)
    found = [
        lying
        for lying in room[ground].items.values()
        if dist(start, lying.spot) <= near
        and distance_from_path(lying.spot, start, end) <= ISLAND.reach
        and not _shuns(room, lying, start)
    ]
    at_chest = distance_from_path(CHEST, start, end) <= ISLAND.chest_reach
    if not (found or at_chest):
        return
    before, wanted = room[bag, player], room[wishes, player].items
    found.sort(key=lambda lying: (lying.item not in wanted, dist(start, lying.spot)))
    for lying in found[: ISLAND.bag_size - len(before.items)]:
        yield PickedUp(player, lying.item)
    carried = room[bag, player].items
    brought = tuple(item for item in carried if item in wanted) if at_chest else ()
    if brought:
        yield Delivered(player, brought)
        points = ISLAND.points[len(brought) - 1]
        yield Earned(player, points)
        yield scores.award(room, player, points)
        yield from scatter(room, len(brought), unlike=brought)
        yield from fill_wishes(room)
    if brought or carried != before.items:
        yield Stood(player, end)


def _shuns(room: Context, lying: Lying, start: Spot) -> bool:
    """Whoever dropped an item has to wait a moment, and then step on it afresh."""
    if lying.dropped_by != room.player:
        return False
    return room.now < lying.dropped_at + SHUN_SECONDS or dist(start, lying.spot) <= ISLAND.reach


@game.command
def drop(room: Context, command: Drop) -> Actions:
    require(room[current_round].phase == "hunting", "no_round", "Wait for the next round.")
    item = next((held for held in room[bag, room.player].items if held.id == command.item), None)
    if item is None:
        raise Refused("not_carried", "That is not in your bag.")
    spot = position(room, room.player)
    yield Dropped(room.player, item, _landing(room, spot, radians(command.heading)), room.now)
    yield Stood(room.player, spot)
    yield from fill_wishes(room)
    yield from rummage(room, spot, spot)


def spill(room: Room, player: PlayerId, spot: Spot) -> Actions:
    """Empty a bag around a spot."""
    for index, item in enumerate(room[bag, player].items):
        yield Dropped(player, item, _landing(room, spot, tau * index / ISLAND.bag_size), room.now)


def _landing(room: Room, spot: Spot, heading: float) -> Spot:
    """In front of the thrower, or a little to one side where that would hide another item."""
    (x, z), throw = spot, ISLAND.throw
    angles = (heading, heading + 0.7, heading - 0.7)
    landings = [nearest_free(x + throw * sin(angle), z - throw * cos(angle)) for angle in angles]
    lying = [entry.spot for entry in room[ground].items.values()]
    clear = (landing for landing in landings if all(dist(landing, other) > ISLAND.reach for other in lying))
    return next(clear, landings[0])
