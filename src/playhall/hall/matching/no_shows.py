"""Whether a player was left waiting by their last match, which puts them at the front of the queue."""

from collections.abc import Mapping

from playhall.calls import remote
from playhall.core.declare.declarations import PlayerId
from playhall.hall.rooms.hosted import HostedRoom
from playhall.storage.interface import RoomKey


class NoShows:
    """It is asked on the node that holds the room. The player has only just left, so that is in memory."""

    def __init__(self, rooms: Mapping[RoomKey, HostedRoom]) -> None:
        self._rooms = rooms

    @remote
    async def was_stood_up(self, game: str, room: str, player: PlayerId) -> bool:
        hosted = self._rooms.get(RoomKey(game, room))
        if hosted is None or (machine := hosted.machine) is None:
            return False
        members = machine.members
        # A reserved seat is offline from the room's first moment until its player comes.
        came = [seat for seat in members.seats if members.people[seat].offline_at != 0]
        others = sum(members.people[seat].online for seat in came if seat != player)
        short = others + 1 < max(2, machine.game.seats[0])
        return members.matched and members.round == 0 and player in came and short
