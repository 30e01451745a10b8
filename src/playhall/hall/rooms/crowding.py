"""Who makes way when a newcomer finds a room full, so that one address cannot keep everyone else out.

Until someone needs the space, an address may fill a whole room: it may be a school.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from playhall.core.declare.declarations import PlayerId, Refused, require
from playhall.core.declare.game import Game
from playhall.core.members.membership import why_no_seat
from playhall.core.members.roster import Members
from playhall.hall.admission import LOOPBACK
from playhall.hall.session import RoomSession

PLACES_KEPT = 8  # An address with no more than this loses none while its people are online.
CROWDED_OUT = Refused("crowded_out", "Many here are from your network, so your place went to someone else.")
TOO_MANY_TABS = Refused("too_many_tabs", "This room is open in too many of your tabs. This was the oldest.")
TOO_MANY_DISPLAYS = Refused("too_many_displays", "This room is on too many displays. Close one of them.")


class Crowd:
    """Where one room's members came from. That is kept in memory only."""

    __slots__ = ("_addresses", "_game", "_members_max", "making_way")

    def __init__(self, game: Game, members_max: int) -> None:
        self._game = game
        self._members_max = members_max
        self._addresses: dict[PlayerId, str] = {}
        self.making_way: PlayerId | None = None  # From `make_way` until `note_arrival`.

    def make_way(self, session: RoomSession, members: Members) -> PlayerId | None:
        """The member who must leave for this visitor, if any. Raises `Refused` if the room stays full."""
        if session.player in members.people:
            return None
        address = session.peer.address
        self.making_way = None if session.watch else self._for_a_seat(members, address)
        if self.making_way is None and len(members.people) >= self._members_max:
            self.making_way = self._for_a_place(members, address)
            require(self.making_way, "room_full", "This room is full.")
        return self.making_way

    def note_arrival(self, session: RoomSession, members: Members) -> None:
        """Whether it was let in or not."""
        self.making_way, people = None, members.people
        if session.player in people and session.peer.address != LOOPBACK:
            self._addresses[session.player] = session.peer.address
        if len(self._addresses) > 2 * len(people):
            self._addresses = {player: at for player, at in self._addresses.items() if player in people}

    def _for_a_seat(self, members: Members, address: str) -> PlayerId | None:
        """Seats are given up only in listed rooms, and only where the newcomer could then sit down."""
        game = self._game
        if members.listed and why_no_seat(game, members) and not why_no_seat(game, members, freed=1):
            return _from_largest_share(members, members.seats, self._addresses, address)
        return None

    def _for_a_place(self, members: Members, address: str) -> PlayerId | None:
        seated, addresses = set(members.seats), self._addresses
        watchers = [player for player in members.people if player not in seated]
        candidates = members.people if members.listed else watchers
        neighbours = (player for player in watchers if addresses.get(player) == address)
        return _from_largest_share(members, candidates, addresses, address) or _longest_gone(
            members, neighbours
        )


def _from_largest_share(
    members: Members, players: Iterable[PlayerId], addresses: Mapping[PlayerId, str], newcomer_address: str
) -> PlayerId | None:
    """Someone from the address that has most of these, if it has at least two more than the newcomer's."""
    address_of = {player: addresses.get(player, LOOPBACK) for player in players}
    shares = Counter(address for address in address_of.values() if address != LOOPBACK)
    for address, count in shares.most_common():
        if count < shares[newcomer_address] + 2:
            break
        crowd = [
            player for player, own in address_of.items() if own == address and _may_be_moved(members, player)
        ]
        if gone := _longest_gone(members, crowd):
            return gone
        if crowd and count > PLACES_KEPT:
            return crowd[-1]
    return None


def _longest_gone(members: Members, players: Iterable[PlayerId]) -> PlayerId | None:
    gone = (
        (since, player)
        for player in players
        if (since := members.people[player].offline_at) is not None and _may_be_moved(members, player)
    )
    return min(gone, default=(0.0, None))[1]


def _may_be_moved(members: Members, player: PlayerId) -> bool:
    return not members.people[player].owner and player != members.creator
