"""What a command, timer or tick did to a room."""

from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import BadValue
from playhall.core.run.reduction import Changed, Effect


class Updates:
    """The encoded updates of one transition. None stands for no message."""

    __slots__ = ("common", "personal", "slip")

    def __init__(self, common: bytes | None, personal: dict[PlayerId, bytes | None]) -> None:
        self.common = common  # For every viewer who has no personal one.
        self.personal = personal
        self.slip: BadValue | None = None  # A number in them that a viewer would get wrong.

    def to(self, player: PlayerId | None) -> bytes | None:
        return self.common if player is None else self.personal.get(player, self.common)


NO_UPDATES = Updates(None, {})


class Transition:
    """`entry` must be stored before any of `updates` is sent. A fork and a replay have no updates."""

    __slots__ = ("after", "at", "before", "changed", "effects", "entry", "updates")

    def __init__(
        self, at: float, before: RoomState, after: RoomState, changed: Changed, effects: list[Effect]
    ) -> None:
        self.at = at
        self.before = before
        self.after = after
        self.changed = changed
        self.effects = effects
        self.entry: bytes | None = None
        self.updates = NO_UPDATES
