"""Who plays with whom. It is the same on one server and in a cluster, and knows nothing of either."""

from collections.abc import Sequence
from typing import NamedTuple

from playhall.core.members.membership import Profile


class Ticket(NamedTuple):
    """One player's wish for a game."""

    place: int  # No other ticket has it, and an earlier ticket has a lower one.
    profile: Profile
    since: float  # On the clock that `match` is given.


Group = tuple[Ticket, ...]


def match(tickets: Sequence[Ticket], now: float, *, seats: int) -> list[Group]:
    """The groups that get a room now, each in the order of its seats: first in, first out.

    `tickets` are one queue's, oldest first. It is asked at each change, and several times a second while
    anyone waits, so a rule may depend on how long they have waited.
    """
    return [tuple(tickets[start : start + seats]) for start in range(0, len(tickets) - seats + 1, seats)]
