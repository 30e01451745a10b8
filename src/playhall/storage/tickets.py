"""Where the tickets of those who wait for a game stand. Profiles and terms are opaque JSON here.

A ticket is free, then claimed by the node that is storing a room for it, and then has that room.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, Protocol


class NewTicket(NamedTuple):
    number: int  # The node's own, for the connection that waits.
    player: str
    profile: bytes
    terms: bytes


class StoredTicket(NamedTuple):
    place: int
    number: int | None  # None if the player waits on another node.
    profile: bytes
    terms: bytes
    claimed: bool
    room: str | None


class TicketStore(Protocol):
    """One node's handle on all queues. Each method is atomic, and may raise `StorageError`.

    When a node leaves the cluster, its tickets go and its claims are freed.
    """

    def now(self) -> float:
        """Seconds, on a clock that all nodes share."""

    async def report(self, queue: str, new: Sequence[NewTicket], waiting: Collection[int]) -> None:
        """Add tickets, and drop this node's whose numbers are not `waiting`.

        A player has one ticket in a queue. A new one takes over its place, its claim and its room.
        """

    async def read(self, queue: str) -> list[StoredTicket]:
        """All tickets, by place. Those of this node that have a room are handed out once, and dropped."""

    async def claim(self, queue: str, groups: Sequence[Sequence[int]]) -> list[int]:
        """Claim each group of places whose tickets are all still free, and return those groups' indices."""

    async def settle(self, queue: str, rooms: Mapping[str, Sequence[int]]) -> None:
        """Give each room to its places, if all their tickets remain, and free all of this node's claims."""


@dataclass(slots=True)
class _Row:
    place: int
    node: int
    ticket: NewTicket
    claimant: int | None = None
    room: str | None = None


@dataclass
class Lines:
    """The tickets of every queue, by player and in the order of their places."""

    queues: dict[str, dict[str, _Row]] = field(default_factory=dict)
    places: "count[int]" = field(default_factory=count)


class MemoryTickets:
    """A single server's store. Handles that are given the same `lines` share them, as nodes do."""

    def __init__(self, now: Callable[[], float], node: int = 0, lines: Lines | None = None) -> None:
        self._now = now
        self._node = node
        self._lines = lines or Lines()

    def now(self) -> float:
        return self._now()

    async def report(self, queue: str, new: Sequence[NewTicket], waiting: Collection[int]) -> None:
        line, kept = self._line(queue), set(waiting)
        for ticket in new:
            if row := line.get(ticket.player):
                row.node, row.ticket = self._node, ticket
            else:
                line[ticket.player] = _Row(next(self._lines.places), self._node, ticket)
        self._drop_own(queue, lambda row: row.ticket.number not in kept)

    async def read(self, queue: str) -> list[StoredTicket]:
        tickets = [
            StoredTicket(
                row.place,
                row.ticket.number if row.node == self._node else None,
                row.ticket.profile,
                row.ticket.terms,
                row.claimant is not None,
                row.room,
            )
            for row in self._line(queue).values()
        ]
        self._drop_own(queue, lambda row: row.room is not None)
        return tickets

    async def claim(self, queue: str, groups: Sequence[Sequence[int]]) -> list[int]:
        rows = self._line(queue).values()
        free = {row.place: row for row in rows if row.claimant is None and row.room is None}
        won = [index for index, places in enumerate(groups) if all(place in free for place in places)]
        for index in won:
            for place in groups[index]:
                free[place].claimant = self._node
        return won

    async def settle(self, queue: str, rooms: Mapping[str, Sequence[int]]) -> None:
        claimed = {row.place: row for row in self._line(queue).values() if row.claimant == self._node}
        for room, places in rooms.items():
            if all(place in claimed for place in places):
                for place in places:
                    claimed[place].room = room
        for row in claimed.values():
            row.claimant = None

    def _line(self, queue: str) -> dict[str, _Row]:
        return self._lines.queues.setdefault(queue, {})

    def _drop_own(self, queue: str, unwanted: Callable[[_Row], bool]) -> None:
        line = self._line(queue)
        for player in [player for player, row in line.items() if row.node == self._node and unwanted(row)]:
            del line[player]
