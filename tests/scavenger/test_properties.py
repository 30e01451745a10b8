"""Any mix of steps, drops, absences and crashes keeps every item exactly once, and every secret."""

import json
import re
from collections import Counter
from contextlib import suppress
from math import hypot

from hypothesis import given, settings
from hypothesis import strategies as st

from playhall import Refused
from playhall.core.declare.codec import to_json
from playhall.core.members.membership import Expel
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.island import CHEST, ISLAND
from playhall.games.scavenger.rounds import Hunt
from playhall.games.scavenger.state import bag, ground, position, wishes
from playhall.games.scavenger.supply import all_items
from playhall.games.scavenger.walking import Move
from tests.scavenger.walks import island

NAMES = ("ada", "bo", "cy")
ITEM_COUNT = 6
COMMON = ["fetch", "fetch", "fetch", "wish", "wish", "wish", "chest", "chest", "drop", "drop"]
RARE = ["offline", "leave", "kick", "crash", "wait"]
DEEDS = st.tuples(st.sampled_from(COMMON + RARE), st.sampled_from(NAMES), st.integers(0, 359))


def run_to(room, player, spot):
    for _ in range(10):
        room.advance(0.6)
        player.send(Move(*spot))


def perform(room, deed, player, number):
    if not player.online:
        player.connect()
    lying = list(room[ground].items.values())
    wished = [entry for entry in lying if entry.item in player[wishes].items]
    match deed:
        case "fetch" if lying:
            run_to(room, player, lying[number % len(lying)].spot)
        case "wish" if wished:
            run_to(room, player, wished[0].spot)
        case "chest":
            run_to(room, player, CHEST)
        case "drop":
            items = player[bag].items or all_items(room)
            player.send(Drop(items[number % len(items)].id, number))
        case "offline":
            player.disconnect()
        case "leave":
            player.leave()
        case "kick":
            room.send(Expel(player.id, 1))
        case "crash":
            room.restart()
        case "wait":
            room.advance(number / 4)
            player.send(Hunt())


def check_items(room):
    """The items in play are those that this round's log made, less those that it put in the chest."""
    expected = Counter()
    for entry in room.log:
        for action in json.loads(entry)["actions"]:
            if action["name"] == "RoundBegan":
                expected.clear()
            elif action["name"] == "Appeared":
                expected[action["args"]["item"]["id"]] += 1
            elif action["name"] == "Delivered":
                expected.subtract(item["id"] for item in action["args"]["items"])
    assert Counter(item.id for item in all_items(room)) == expected
    assert expected.total() == len(+expected) == ITEM_COUNT
    assert {*room[bag], *room[wishes]} <= set(room.seats)
    assert all(len(held.items) <= ISLAND.bag_size for held in room[bag].values())
    spots = [lying.spot for lying in room[ground].items.values()]
    assert all(hypot(*spot) <= ISLAND.radius for spot in [*spots, *(position(room, p) for p in room.seats)])
    for listed in room[wishes].values():
        assert set(listed.items) <= set(all_items(room))


def messages(received):
    text, decoder, at = received.decode(), json.JSONDecoder(), 0
    while at < len(text):
        message, at = decoder.raw_decode(text, at)
        yield message


def check_secrets(player):
    """An item is named only as lying on the ground, or in what concerns this player alone."""
    for message in messages(player.received):
        if "patch" not in message:
            parts = [value for name, value in message.items() if name not in ("ground", "bag", "wishes")]
        else:
            parts = [change for change in message["patch"] if change[0][0] not in ("ground", "bag", "wishes")]
            parts += [
                action
                for action in message["actions"]
                if action["name"] != "Appeared" and action.get("args", {}).get("player") != player.id
            ]
        assert not re.search(r'"i\d+"|"shape"', json.dumps(parts)), message


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 1000), deeds=st.lists(DEEDS, min_size=20, max_size=40))
def test_no_item_is_duplicated_lost_or_betrayed(seed, deeds):
    room, *players = island(*NAMES, seed=seed, item_count=ITEM_COUNT, round_time=120)
    watcher = room.join("watcher", watch=True)
    for deed, name, number in deeds:
        with suppress(Refused):
            perform(room, deed, room.players[name], number)
        check_items(room)
        for player in filter(lambda player: player.online, players):
            assert player.state["bag"] == to_json(room[bag, player.id])
            assert player.state["wishes"] == to_json(room[wishes, player.id])
            assert player.state["ground"] == to_json(room[ground])
    for player in (*players, watcher):
        check_secrets(player)
