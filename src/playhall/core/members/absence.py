"""`game.when_offline`: a room's own terms for those who are away, which follow from its settings."""

from collections.abc import Callable
from math import inf

from playhall.core.declare.context import Reader, Room
from playhall.core.declare.declarations import Actions
from playhall.core.members.roster import Configured, Created, PlayhallAbsenceAllowed


def absence_rule(
    hold_seats: bool | Callable[[Reader], object], grace_seconds: Callable[[Reader], float] | None
) -> Callable[[Room, Created | Configured], Actions]:
    """The answers go into the members, so that pages and retention know them too."""

    def when_offline(room: Room, action: Created | Configured) -> Actions:
        holds = bool(hold_seats(room)) if callable(hold_seats) else hold_seats
        seconds = None if grace_seconds is None else float(grace_seconds(room))
        if seconds is not None and not 0 <= seconds < inf:
            raise ValueError(
                f"`grace_seconds` gave {seconds}. It is from 0 up; for no end, use `hold_seats`."
            )
        if (holds, seconds) != (room.members.holds_seats, room.members.grace_seconds):
            yield PlayhallAbsenceAllowed(holds, seconds)

    return when_offline
