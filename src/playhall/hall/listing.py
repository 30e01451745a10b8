"""The rooms that the lobby shows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nsmallest
from operator import itemgetter
from typing import Any

from playhall.core.members.membership import why_no_seat
from playhall.core.run.machine import Machine
from playhall.hall.rooms.hosted import HostedRoom
from playhall.storage.interface import RoomKey

LISTED_ROOMS_MAX = 50  # For each game.

Listing = dict[str, list[dict[str, Any]]]  # By game.


def list_rooms(games: Iterable[str], loaded: Mapping[RoomKey, HostedRoom]) -> Listing:
    """Public tables, then each address's first room, then each one's second, so that none fills the list."""
    ranked: dict[str, list[tuple[int, str, Machine]]] = {name: [] for name in games}
    counts: Counter[tuple[str, str]] = Counter()
    for key, room in loaded.items():
        machine = room.machine
        if machine and machine.members.listed and room.outbox.sessions:
            opener = key.game, next(iter(room.outbox.sessions)).peer.address
            counts[opener] += machine.members.owned
            ranked[key.game].append((counts[opener] if machine.members.owned else 0, key.name, machine))
    return {
        game: [describe_room(*room[1:]) for room in nsmallest(LISTED_ROOMS_MAX, rooms, key=itemgetter(0))]
        for game, rooms in ranked.items()
    }


def merge_listings(own: Listing, others: list[Listing]) -> Listing:
    """The head of each node's list, by name: the lobby looks the same from each, and no room shows twice."""
    merged = {}
    for game in own:
        lists = [listing.get(game, ()) for listing in (*others, own)]
        named = {room["name"]: room for rooms in lists for room in rooms}
        places = sorted((place, room["name"]) for rooms in lists for place, room in enumerate(rooms))
        chosen = list(dict.fromkeys(name for _, name in places))[:LISTED_ROOMS_MAX]
        merged[game] = [named[name] for name in sorted(chosen)]
    return merged


def describe_room(name: str, machine: Machine) -> dict[str, Any]:
    members, game = machine.members, machine.game
    online = {player: member for player, member in members.people.items() if member.online}
    seated = [online[player] for player in members.seats if player in online]
    return {
        "name": name,
        "phase": members.phase,
        "players": [{"name": member.name, "color": member.color} for member in seated],
        "watchers": len(online) - len(seated),
        "open": why_no_seat(game, members) is None and (members.phase != "finished" or game.rematch),
    }
