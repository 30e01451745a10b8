"""The rooms that the lobby shows."""

from typing import TYPE_CHECKING, Any

from playhall.core.members.roster import Members

if TYPE_CHECKING:
    from playhall.hall.hall import Hall

LISTED_ROOMS_MAX = 50  # For each game.

Listing = dict[str, list[dict[str, Any]]]  # By game.


def list_rooms(hall: "Hall") -> Listing:
    listed: Listing = {name: [] for name in hall.games}
    for key, room in hall.rooms.items():
        machine, rooms = room.machine, listed[key.game]
        if machine and machine.members.listed and room.outbox.sessions and len(rooms) < LISTED_ROOMS_MAX:
            rooms.append(describe_room(key.name, machine.members))
    return listed


def describe_room(name: str, members: Members) -> dict[str, Any]:
    online = {player: member for player, member in members.people.items() if member.online}
    seated = [online[player] for player in members.seats if player in online]
    return {
        "name": name,
        "phase": members.phase,
        "players": [{"name": member.name, "color": member.color} for member in seated],
        "watchers": len(online) - len(seated),
    }
