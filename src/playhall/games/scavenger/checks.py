"""For `playhall check scavenger`."""

from math import dist

from playhall import Context, Room, replace
from playhall.games.scavenger import game
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.island import CHEST
from playhall.games.scavenger.rounds import Hunt
from playhall.games.scavenger.state import (
    Delivered,
    RoundBegan,
    Wished,
    bag,
    current_round,
    ground,
    position,
    wishes,
)
from playhall.games.scavenger.walking import Move
from playhall.testing import Checks, Moves

checks = Checks(game, settings=[{"round_time": 15, "item_count": 5}])


def other_wishes(room: Room, wished: Wished) -> Wished:
    lying = [entry.item for entry in room[ground].items.values()]
    return replace(wished, items=tuple(room.random.sample(lying, min(len(lying), len(wished.items)))))


checks.secret(
    Wished,
    "items",
    # With next to nothing on the ground, anyone can tell what a new wish must be.
    hidden_from=lambda room, wished, viewer: viewer != wished.player and len(room[ground].items) > 3,
    until=(Delivered, RoundBegan),
    vary=other_wishes,
)


@checks.move
def fetch(room: Context) -> Moves:
    """Walk to the chest with a wish, or else to the nearest wish. Now and then, drop something."""
    carried, wanted = room[bag, room.player].items, room[wishes, room.player].items
    if carried and room.random.random() < 0.2:
        yield Drop(room.random.choice(carried).id, room.random.randrange(360))
        return
    start = position(room, room.player)
    spots = [entry.spot for entry in room[ground].items.values() if entry.item in wanted]
    if set(carried) & set(wanted):
        spots = [CHEST]
    if spots:
        goal = min(spots, key=lambda spot: dist(spot, start))
        for _ in range(5):
            if position(room, room.player) != goal:
                yield 0.6
                yield Move(*goal)


@checks.move
def sit_out_a_round(room: Context) -> Moves:
    """A round in which nobody picks anything up brings the room to rest."""
    now = room[current_round]
    if now.deadline is not None and not now.played and room.random.random() < 0.4:
        yield now.deadline - room.now + 1
        yield Hunt()
