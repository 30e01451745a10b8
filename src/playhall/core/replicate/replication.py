"""What each viewer gets: their whole state, and the update that one step brings them."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import AnySlice, RoomState
from playhall.core.replicate.patch import Operation, diff
from playhall.core.run.reduction import Changed, Effect, owner_for

_Patches = dict[PlayerId, list[Operation]]


class HeardAction(Struct, gc=False):
    """An action as a viewer hears it: without `args` when its fields are withheld."""

    name: str
    args: dict[str, Any] | UnsetType = UNSET


class Update(Struct, tag_field="t", tag="update", gc=False):
    at: float
    actions: list[HeardAction]
    patch: list[tuple[Any, ...]]


def view_of(rules: Rules, state: RoomState, player: PlayerId | None) -> RoomState:
    """All that a viewer may see, built up from nothing. None is a stranger."""
    view = {}
    for name, piece in rules.slices.items():
        if piece.visibility == "common":
            view[name] = state[name]
        elif piece.visibility == "private":
            view[name] = piece.copy_in(state, owner_for(state, piece, player))
    return view


class Step:
    """What one command, timer or tick did. `entry` is what must be stored before any of it is sent."""

    __slots__ = ("after", "at", "before", "changed", "common", "effects", "entry", "personal")

    def __init__(
        self, at: float, before: RoomState, after: RoomState, changed: Changed, effects: list[Effect]
    ) -> None:
        self.at = at
        self.before = before
        self.after = after
        self.changed = changed
        self.effects = effects
        self.entry: bytes | None = None
        self.common: bytes | None = None  # The update for every viewer who has no personal one.
        self.personal: dict[PlayerId, bytes | None] = {}

    def update_for(self, player: PlayerId | None) -> bytes | None:
        """The viewer's update, once `encode_updates` has run; None if the step is nothing to them."""
        return self.common if player is None else self.personal.get(player, self.common)

    def encode_updates(self, rules: Rules) -> None:
        before, after = self.before, self.after
        patch: list[Operation] = []
        own: _Patches = {}
        for name, piece in self.changed.items():
            if piece.visibility == "common":
                diff(before[name], after[name], (name,), patch)
            elif piece.visibility == "private" and piece.team_of is None:
                for player in after[name].keys_changed_from(before[name]):
                    old, new = piece.copy_in(before, player), piece.copy_in(after, player)
                    diff(old, new, (name,), own.setdefault(player, []))
        for piece in rules.team_slices:
            self._diff_teams(piece, own)
        for effect in self.effects:
            if effect.told or effect.readers:
                for player in (*(effect.told or ()), *(effect.readers or ())):
                    own.setdefault(player, [])
        self.common = self._encode(None, patch)
        for player, operations in own.items():
            self.personal[player] = self._encode(player, patch + operations)

    def _diff_teams(self, piece: AnySlice[Any], own: _Patches) -> None:
        # Any stored slice may decide who is in which team, so each member's copy is looked up afresh.
        before, after = self.before, self.after
        for player in dict.fromkeys((*before["members"].people, *after["members"].people)):
            old = piece.copy_in(before, owner_for(before, piece, player))
            new = piece.copy_in(after, owner_for(after, piece, player))
            if old is not new and old != new:
                diff(old, new, (piece.name,), own.setdefault(player, []))

    def _encode(self, player: PlayerId | None, patch: list[Operation]) -> bytes | None:
        heard = []
        for effect in self.effects:
            if effect.told is None or player in effect.told:
                # The action encodes as the object that `args` declares.
                args: Any = effect.action if effect.readers is None or player in effect.readers else UNSET
                heard.append(HeardAction(effect.name, args))
        return encode(Update(self.at, heard, patch)) if heard or patch else None
