"""Keeps the island stocked with items, and every wish list full."""

from collections.abc import Collection

from playhall import Actions, Reader, Room
from playhall.games.scavenger.island import ISLAND, Spot, roomy_spot
from playhall.games.scavenger.items import Item, invent
from playhall.games.scavenger.state import Appeared, Wished, bag, ground, position, wishes

WISH_COUNT = 3


def all_items(room: Reader) -> list[Item]:
    carried = (item for held in room[bag].values() for item in held.items)
    return [*(lying.item for lying in room[ground].items.values()), *carried]


def occupied(room: Reader) -> list[Spot]:
    standing = (position(room, player) for player in room.seats)
    return [*(lying.spot for lying in room[ground].items.values()), *standing]


def scatter(room: Room, count: int, unlike: Collection[Item] = ()) -> Actions:
    """Put new items on the ground, a walk away from the chest."""
    for _ in range(count):
        item = invent(room.random, room[ground].made, all_items(room), unlike)
        yield Appeared(item, roomy_spot(room.random, occupied(room), 550, ISLAND.radius - 120))


def fill_wishes(room: Room) -> Actions:
    """Replace wishes for items that are gone. A new wish is for one on the ground, so it betrays no bag."""
    existing = set(all_items(room))
    lying = [entry.item for entry in room[ground].items.values()]
    for player in room.seats:
        old = room[wishes, player].items
        kept = [item if item in existing else None for item in old] + [None] * (WISH_COUNT - len(old))
        if None not in kept:
            continue
        choices = [item for item in lying if item not in old]
        room.random.shuffle(choices)
        # Each new wish takes the place of the old one, so the list does not jump about.
        new = tuple(item or choices.pop() for item in kept if item or choices)
        if new != old:
            yield Wished(player, new)
