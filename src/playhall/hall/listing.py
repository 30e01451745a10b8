"""The rooms that the lobby shows."""

from collections.abc import Iterable, Mapping
from typing import Any

from playhall.core.members.roster import Members
from playhall.hall.rooms.hosted import HostedRoom
from playhall.storage.interface import RoomKey

LISTED_ROOMS_MAX = 50  # For each game.

Listing = dict[str, list[dict[str, Any]]]  # By game.


def list_rooms(games: Iterable[str], loaded: Mapping[RoomKey, HostedRoom]) -> Listing:
    listed: Listing = {name: [] for name in games}
    for key, room in loaded.items():
        machine, rooms = room.machine, listed[key.game]
        if machine and machine.members.listed and room.outbox.sessions and len(rooms) < LISTED_ROOMS_MAX:
            rooms.append(describe_room(key.name, machine.members))
    return listed


def merge_listings(own: Listing, others: list[Listing]) -> Listing:
    """By name, so that the lobby looks the same from each node, and a room that moves shows once."""
    merged = {}
    for game in own:
        named = {room["name"]: room for listing in (*others, own) for room in listing.get(game, ())}
        merged[game] = [named[name] for name in sorted(named)[:LISTED_ROOMS_MAX]]
    return merged


def describe_room(name: str, members: Members) -> dict[str, Any]:
    online = {player: member for player, member in members.people.items() if member.online}
    seated = [online[player] for player in members.seats if player in online]
    return {
        "name": name,
        "phase": members.phase,
        "players": [{"name": member.name, "color": member.color} for member in seated],
        "watchers": len(online) - len(seated),
    }
