"""Who plays with whom. It is the same on one server and in a cluster, and knows nothing of either."""

from bisect import bisect_left
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from playhall.core.declare.queues import QueueRule
from playhall.core.members.membership import Profile

WINDOW_AT_FIRST = 100  # Points of rating, either way.
WINDOW_PER_SECOND = 100
ANYONE_AFTER_SECONDS = 5.0
FIRST_IN_FIRST_OUT = QueueRule()


class Ticket(NamedTuple):
    """One player's wish for a game."""

    place: int  # No other ticket has it, and an earlier ticket has a lower one.
    profile: Profile
    since: float  # On the clock that `match` is given.
    stood_up: bool = False  # A rival never came to their last match.
    rating: int = 0  # Read only for a queue that prefers near ones.


Group = tuple[Ticket, ...]


def in_turn(tickets: Sequence[Ticket]) -> list[Ticket]:
    return sorted(tickets, key=lambda ticket: not ticket.stood_up)


def match(
    tickets: Sequence[Ticket],
    now: float,
    *,
    seats: int,
    seats_max: int | None = None,
    rule: QueueRule = FIRST_IN_FIRST_OUT,
) -> list[Group]:
    """The groups that get a room now, each in the order of its seats. Players are served `in_turn`.

    `tickets` are one queue's, oldest first. It is asked at each change, and several times a second while
    anyone waits, so a rule may depend on how long they have waited.
    """
    line = in_turn(tickets)
    full = seats if rule.fill_seconds is None else seats_max or seats

    def will_do(group: Group) -> bool:
        waited = now - min(ticket.since for ticket in group)
        return len(group) == full or (len(group) >= seats and waited >= (rule.fill_seconds or 0))

    if not rule.near_ratings:
        return list(filter(will_do, (tuple(line[at : at + full]) for at in range(0, len(line), full))))
    groups, free = [], sorted((ticket.rating, turn) for turn, ticket in enumerate(line))
    for turn, ticket in enumerate(line):
        at = bisect_left(free, (ticket.rating, turn))
        if free[at : at + 1] == [(ticket.rating, turn)]:
            near = _nearest(free, at, full, _window(now - ticket.since))
            if will_do(group := tuple(line[other] for other in sorted(other for _, other in near))):
                groups.append(group)
                for each in near:
                    del free[bisect_left(free, each)]
    return groups


def _window(waited: float) -> float:
    # Another node's ticket may be a moment ahead of this one's clock.
    return inf if waited >= ANYONE_AFTER_SECONDS else WINDOW_AT_FIRST + WINDOW_PER_SECOND * max(waited, 0)


def _nearest(free: list[tuple[int, int]], at: int, count: int, window: float) -> list[tuple[int, int]]:
    """`free[at]` and its neighbours within the window. Each is a rating and a turn."""
    own, others = free[at], free[at + 1 : at + count]
    end = at
    while end > 0 and at - end < count:  # Downwards a rating at a time, since the first in turn lead each.
        start = bisect_left(free, (free[end - 1][0], 0))
        others += free[start : min(end, start + count)]
        end = start
    others.sort(key=lambda other: (abs(other[0] - own[0]), other[1]))
    return [own, *(other for other in others[: count - 1] if abs(other[0] - own[0]) <= window)]
