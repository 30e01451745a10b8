"""The update that one transition brings each viewer."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import DISPLAY, PlayerId
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import AnySlice, RoomState
from playhall.core.declare.values import BadValue, may_hold_odd_number, unsendable
from playhall.core.replicate.patch import Operation, diff
from playhall.core.replicate.views import Views
from playhall.core.run.reduction import NOBODY, Changed, Effect, owner_for
from playhall.core.run.transition import Transition, Updates

_Patches = dict[PlayerId, list[Operation]]


class HeardAction(Struct, gc=False):
    """An action as a viewer hears it: without `args` when its fields are withheld."""

    name: str
    args: dict[str, Any] | UnsetType = UNSET


class Update(Struct, tag_field="t", tag="update", gc=False):
    at: float
    actions: list[HeardAction]
    patch: list[tuple[Any, ...]]


class Replicator:
    """Turns one room's transitions into bytes for its viewers, and holds transient changes for the tick."""

    def __init__(self, rules: Rules, views: Views) -> None:
        self._rules = rules
        self._views = views
        self._unticked: RoomState = {}  # Transient slices that have changed, as viewers last saw them.
        self._untold: list[Effect] = []
        self._derived_from: RoomState | None = None  # The state for which `views` has every viewer's values.

    def fork(self, views: Views) -> "Replicator":
        twin = Replicator(self._rules, views)
        twin._unticked, twin._untold = self._unticked.copy(), self._untold.copy()
        return twin

    def shown(self, state: RoomState) -> RoomState:
        """The state as far as viewers have been told of it."""
        return state | self._unticked if self._unticked else state

    def hold(self, before: RoomState, changed: Changed, effects: list[Effect]) -> None:
        """Keep transient changes back until `release`."""
        for name in changed:
            self._unticked.setdefault(name, before[name])
        self._untold += effects

    def release(self, state: RoomState, at: float) -> Transition:
        """All that was held back, as one transition."""
        changed = {name: self._rules.slices[name] for name in self._unticked}
        transition = Transition(at, self.shown(state), state, changed, self._untold)
        self._unticked, self._untold = {}, []
        return transition

    def updates(self, transition: Transition, viewer: PlayerId | None = None) -> Updates:
        """For the people in the room, or for one `viewer` of a replay. Raises if a value cannot be sent."""
        before, after = transition.before, transition.after
        patch: list[Operation] = []
        own: _Patches = {}
        for name, piece in transition.changed.items():
            if piece.visibility == "common":
                diff(before[name], after[name], (name,), patch)
            elif piece.visibility == "private" and piece.team_of is None:
                for player in after[name].keys_changed_from(before[name]):
                    old, new = piece.copy_in(before, player), piece.copy_in(after, player)
                    diff(old, new, (name,), own.setdefault(player, []))
        for piece in self._rules.team_slices:
            _diff_teams(piece, before, after, own)
        if self._rules.party:
            own[DISPLAY] = []  # Whatever an action was led to put under its name.
        if self._rules.derived:
            self._diff_derived(transition, viewer, patch, own)
        for effect in transition.effects:
            if effect.told or effect.readers:
                for player in (*(effect.told or ()), *(effect.readers or ())):
                    own.setdefault(player, [])
        personal = {}
        for player, operations in own.items():
            hearer = None if player == DISPLAY else player
            personal[player] = _encode_update(transition, hearer, patch + operations)
        updates = Updates(_encode_update(transition, None, patch), personal)
        _note_slips(updates, patch)
        for player, operations in own.items():
            if operations and may_hold_odd_number(personal[player]):
                _note_slips(updates, operations)
        for effect in transition.effects:
            if updates.slip is None and effect.told != NOBODY and effect.readers != NOBODY:
                updates.slip = unsendable(effect.action, (effect.name,))
        return updates

    def _diff_derived(
        self, transition: Transition, viewer: PlayerId | None, patch: list[Operation], own: _Patches
    ) -> None:
        # Derived from what viewers have been told, so a transient change shows with its tick.
        views, before, after = self._views, self.shown(transition.before), transition.after
        for name, value in before.items():
            if value is not after[name] and name not in transition.changed:
                after = after | {name: value}
        if self._derived_from is not None and _is_same(before, self._derived_from):
            before = self._derived_from  # Which `views` knows at a glance.
        self._derived_from = after
        were, people = before["members"].people, after["members"].people
        viewers = [viewer]
        if viewer is None:  # Whoever has just come gets a welcome.
            viewers = [
                who for who, member in people.items() if who in were and not (member.bot and were[who].bot)
            ]
            if self._rules.party:
                viewers.append(DISPLAY)
        places = [
            (name, who)
            for name, piece in self._rules.derived.items()
            for who in ([None] if piece.given == "room" else viewers)
        ]
        # All old values first, since one slice may read another, and only its latest value is kept.
        olds = [views.derived(before, name, who) for name, who in places]
        views.now = transition.at
        last_old = last_new = None
        operations: list[Operation] = []
        for index, (name, who) in enumerate(places):
            old, new = olds[index], views.derived(after, name, who)
            if new is not old:
                if old is not last_old or new is not last_new:  # Viewers who see alike share their values.
                    last_old, last_new, operations = old, new, []
                    diff(old, new, (name,), operations, True)
                (patch if who is None else own.setdefault(who, [])).extend(operations)
        if people is not were:
            views.keep_only(people)


def _is_same(one: RoomState, other: RoomState) -> bool:
    for name, value in one.items():  # noqa: SIM110  # A loop compiles to less than a generator.
        if other.get(name) is not value:
            return False
    return True


def _note_slips(updates: Updates, patch: list[Operation]) -> None:
    for operation in patch:
        slip = unsendable(operation[-1], operation[0]) if len(operation) > 1 else None
        if slip is not None and type(updates.slip) is not BadValue:
            updates.slip = slip


def _diff_teams(piece: AnySlice[Any], before: RoomState, after: RoomState, own: _Patches) -> None:
    # Any stored slice may decide who is in which team, so each member's copy is looked up afresh.
    for player in dict.fromkeys((*before["members"].people, *after["members"].people)):
        old = piece.copy_in(before, owner_for(before, piece, player))
        new = piece.copy_in(after, owner_for(after, piece, player))
        if old is not new and old != new:
            diff(old, new, (piece.name,), own.setdefault(player, []))


def _encode_update(transition: Transition, player: PlayerId | None, patch: list[Operation]) -> bytes | None:
    heard = []
    for effect in transition.effects:
        if effect.told is None or player in effect.told:
            # The action encodes as the object that `args` declares.
            args: Any = effect.action if effect.readers is None or player in effect.readers else UNSET
            heard.append(HeardAction(effect.name, args))
    return encode(Update(transition.at, heard, patch)) if heard or patch else None
