from math import dist, hypot

import pytest

from playhall import Refused
from playhall.games.scavenger import game
from playhall.games.scavenger.carrying import SHUN_SECONDS, Drop
from playhall.games.scavenger.island import ISLAND, step_towards
from playhall.games.scavenger.state import bag, current_round, ground, position, scores, wishes
from playhall.games.scavenger.supply import all_items
from playhall.games.scavenger.walking import Move
from tests.scavenger.walks import fetch, island, junk_for, step, visit_chest, walk


def carrying_junk(*names):
    room, ada, *others = island(*names)
    item = junk_for(room, ada)[0]
    fetch(room, ada, item)
    return room, item, ada, *others


def beside(room, player, spot, gap):
    """Stand that far from a spot, on the side that one comes from."""
    walk(room, player, step_towards(spot, position(room, player.id), gap))


def test_fifteen_items_of_fifteen_shapes_lie_out_of_reach_at_the_start():
    room, ada = island("ada", careful=True)
    lying = room[ground].items.values()
    assert len({entry.item.shape for entry in lying}) == len(lying) == 15
    assert all(dist(entry.spot, position(room, "ada")) > ISLAND.reach for entry in lying)
    assert len(set(ada[wishes].items)) == 3


def test_even_sixty_items_have_different_names():
    room, _ = island("ada", item_count=60)
    assert len({item.name for item in all_items(room)}) == 60


def test_stepping_on_an_item_moves_it_to_the_bag_and_standing_beside_it_does_not():
    room, ada = island("ada", item_count=5)
    lying = min(room[ground].items.values(), key=lambda entry: dist(entry.spot, position(room, "ada")))
    beside(room, ada, lying.spot, ISLAND.reach + 5)
    assert ada[bag].items == ()
    step(room, ada, lying.spot)
    assert ada[bag].items == (lying.item,)
    assert lying.item.id not in ada.state["ground"]["items"]


def test_claiming_to_be_on_a_far_item_does_not_pick_it_up():
    room, ada = island("ada")
    far = max(room[ground].items.values(), key=lambda entry: dist(entry.spot, position(room, "ada")))
    ada.send(Move(*far.spot))
    assert far.item.id in room[ground].items


def test_one_long_step_over_an_item_picks_it_up():
    room, ada = island("ada", item_count=5)
    lying = min(room[ground].items.values(), key=lambda entry: dist(entry.spot, position(room, "ada")))
    beside(room, ada, lying.spot, 140)
    room.advance(1)
    x, z = position(room, "ada")
    ada.send(Move(2 * lying.spot[0] - x, 2 * lying.spot[1] - z))
    assert dist(position(room, "ada"), lying.spot) > ISLAND.reach
    assert lying.item in ada[bag].items


def test_of_two_who_reach_an_item_at_the_same_instant_one_gets_it():
    room, ada, bo = island("ada", "bo", item_count=5)
    lying = room[ground].items["i0"]
    for player in (ada, bo):
        beside(room, player, lying.spot, 140)
    room.advance(1)
    for player in (bo, ada):
        player.send(Move(*lying.spot))
    assert position(room, "ada") == position(room, "bo") == lying.spot
    assert (lying.item in bo[bag].items, lying.item in ada[bag].items) == (True, False)


def test_a_full_bag_takes_nothing_until_a_drop_makes_room():
    room, ada = island("ada")
    *three, fourth = junk_for(room, ada)[:4]
    for item in three:
        fetch(room, ada, item)
    walk(room, ada, room[ground].items[fourth.id].spot)
    assert ada[bag].items == tuple(three)
    ada.send(Drop(three[0].id, 90))
    assert ada[bag].items == (*three[1:], fourth)


@pytest.mark.parametrize(("heading", "east", "south"), [(0, 0, -1), (90, 1, 0), (180, 0, 1), (270, -1, 0)])
def test_a_dropped_item_lands_in_front(heading, east, south):
    room, item, ada = carrying_junk("ada")
    walk(room, ada, (0, 320))
    ada.send(Drop(item.id, heading))
    assert dist(room[ground].items[item.id].spot, (east * ISLAND.throw, 320 + south * ISLAND.throw)) < 4


def test_whoever_drops_an_item_walks_over_it_and_can_return_for_it_later():
    room, item, ada = carrying_junk("ada")
    walk(room, ada, (0, 320))
    ada.send(Drop(item.id, 90))
    walk(room, ada, (320, 320))
    assert item not in ada[bag].items
    room.advance(SHUN_SECONDS)
    walk(room, ada, (0, 320))
    assert item in ada[bag].items


def test_dropped_towards_the_sea_it_lands_on_the_island_and_stays_there():
    room, item, ada = carrying_junk("ada")
    walk(room, ada, (0, ISLAND.radius))
    ada.send(Drop(item.id, 180))
    assert hypot(*room[ground].items[item.id].spot) <= ISLAND.radius
    room.advance(10)
    walk(room, ada, (0, ISLAND.radius - 200))
    assert item not in ada[bag].items


def test_a_rival_may_snatch_a_dropped_item_at_once():
    room, item, ada, bo = carrying_junk("ada", "bo")
    walk(room, ada, (0, 320))
    walk(room, bo, (300, 320))
    ada.send(Drop(item.id, 90))
    step(room, bo, (0, 320))
    assert item in bo[bag].items


def test_only_what_is_in_ones_own_bag_can_be_dropped():
    _, item, _, bo = carrying_junk("ada", "bo")
    for name in (item.id, "i1", "nothing"):
        with pytest.raises(Refused, match="not_carried"):
            bo.send(Drop(name, 0))


@pytest.mark.parametrize(("count", "points"), [(1, 1), (2, 3), (3, 6)])
def test_wishes_brought_together_score_more_and_are_replaced(count, points):
    room, ada = island("ada")
    brought = ada[wishes].items[:count]
    for item in brought:
        # Round by the shore, so as not to pass the chest with the first ones.
        spot = room[ground].items[item.id].spot
        (x, z), (goal_x, goal_z) = position(room, "ada"), spot
        if ada[bag].items and x * goal_x + z * goal_z < 0:
            held = ada[bag].items
            walk(room, ada, (-z, x) if x * goal_z > z * goal_x else (z, -x))
            for junk in set(ada[bag].items) - set(held):
                ada.send(Drop(junk.id, 0))
        fetch(room, ada, item)
    visit_chest(room, ada)
    assert room[current_round].points == {"ada": points}
    assert scores.of(room, "ada") == points
    assert not {*brought} & {*all_items(room), *ada[wishes].items}
    assert (len({item.shape for item in all_items(room)}), len(ada[wishes].items)) == (15, 3)


def test_the_chest_takes_no_junk():
    room, item, ada = carrying_junk("ada")
    visit_chest(room, ada)
    assert item in ada[bag].items
    assert room[current_round].points == {}


def test_a_hoarded_wish_stays_and_one_that_a_rival_delivers_is_replaced():
    room, ada, bo = island("ada", "bo", item_count=5)
    shared = next(item for item in ada[wishes].items if item in bo[wishes].items)
    before = bo[wishes].items
    fetch(room, ada, shared)
    assert bo[wishes].items == before
    visit_chest(room, ada)
    assert [new == old for new, old in zip(bo[wishes].items, before, strict=True)] == [
        old != shared for old in before
    ]


def test_a_short_absence_keeps_the_bag_and_a_long_one_spills_it():
    room, item, ada, _ = carrying_junk("ada", "bo")
    ada.disconnect()
    room.advance(game.grace_seconds - 1)
    ada.connect()
    assert ada[bag].items == (item,)
    spot = position(room, "ada")
    ada.disconnect()
    room.advance(game.grace_seconds)
    assert dist(room[ground].items[item.id].spot, spot) <= ISLAND.throw + 2
    assert "ada" not in {*room[bag], *room[wishes]}
