"""Who plays with whom. It is the same on one server and in a cluster, and knows nothing of either."""

from collections.abc import Sequence
from typing import NamedTuple

from playhall.core.members.membership import Profile


class Ticket(NamedTuple):
    """One player's wish for a game."""

    place: int  # No other ticket has it, and an earlier ticket has a lower one.
    profile: Profile
    since: float  # On the clock that `match` is given.
    stood_up: bool = False  # A rival never came to their last match.


Group = tuple[Ticket, ...]


def in_turn(tickets: Sequence[Ticket]) -> list[Ticket]:
    return sorted(tickets, key=lambda ticket: not ticket.stood_up)


def match(tickets: Sequence[Ticket], now: float, *, seats: int) -> list[Group]:
    """The groups that get a room now, each in the order of its seats: first in, first out.

    Those who were stood up go first.

    `tickets` are one queue's, oldest first. It is asked at each change, and several times a second while
    anyone waits, so a rule may depend on how long they have waited.
    """
    line = in_turn(tickets)
    return [tuple(line[start : start + seats]) for start in range(0, len(line) - seats + 1, seats)]
