"""What each action of a log changed, and whether other code makes the same of that log."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct

from playhall.core.declare.codec import encode, to_json
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import place_of
from playhall.core.replicate.patch import Operation, Path, apply_patch, diff
from playhall.core.run.entries import Entry, ReplayError
from playhall.core.run.machine import Machine
from playhall.core.run.reduction import Changed, reduce_action
from playhall.core.run.transition import Transition

ABSENT: Any = object()
_SHOWN_LENGTH_MAX = 120


class Change(NamedTuple):
    """One action's work on the whole state."""

    action: str
    before: RoomState
    after: RoomState
    patch: list[Operation]


class Difference(NamedTuple):
    seq: int
    action: str
    place: str
    was: str
    now: str

    def __str__(self) -> str:
        return (
            f"After {self.action} (log entry {self.seq}), {self.place} was {self.was} and is now {self.now}."
        )


def replaying_machine(game: Game) -> Machine:
    """A machine that only replays, and so never draws chance or runs a handler."""
    return Machine(game, Random(0), lambda message, error: None)


def stored_slices(game: Game, state: RoomState) -> RoomState:
    return {name: state[name] for name, piece in game.rules.slices.items() if not piece.transient}


def changes_of(machine: Machine, entry: Entry) -> tuple[Transition, list[Change]]:
    """Replay an entry, and tell its actions apart. Raises `ReplayError`."""
    transition = machine.replay(entry)
    changes, before = [], transition.before
    for logged, effect in zip(entry.actions, transition.effects, strict=True):
        after, changed = transition.after, transition.changed
        if len(transition.effects) > 1:
            after, changed = before.copy(), Changed()
            rule = machine.rules.actions_by_name[effect.name]
            try:
                reduce_action(after, rule, effect.action, logged.to, changed, check_purity=False)
            except Exception as error:
                raise ReplayError(f"{type(error).__name__}: {error}", entry.seq, effect.name) from error
        patch: list[Operation] = []
        for name, piece in changed.items():
            if not piece.transient:  # A sample is no action's work.
                diff(before[name], after[name], (name,), patch)
        changes.append(Change(effect.name, before, after, patch))
        before = after
    return transition, changes


def record(machine: Machine, entry: Entry) -> list[Raw]:
    """Replay an entry, and return a patch for each action. The first entry also sets the initial state."""
    return [Raw(patch) for _, _, patch in _patches(machine, entry)]


def _patches(machine: Machine, entry: Entry) -> Iterator[tuple[str, RoomState, bytes]]:
    transition, changes = changes_of(machine, entry)
    try:
        if entry.seq == 1:
            start = stored_slices(machine.game, transition.before if entry.base is None else transition.after)
            yield "the start", start, encode([((), start)])
        for change in changes:
            yield change.action, change.after, encode(change.patch)
    except (TypeError, ValueError) as error:
        raise ReplayError(f"A reducer made a state that is not JSON: {error}", entry.seq) from error


class Comparison:
    """Replays a log beside the patches that `record` made of it, perhaps with other code."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.recorded: Any = {}  # The state as the recording has it.

    def follow(self, entry: Entry, patches: list[Raw]) -> Difference | None:
        """The entry's first action whose outcome is not the recorded one. Raises `ReplayError`."""
        outcomes = list(_patches(self.machine, entry))
        if len(outcomes) != len(patches):
            raise ReplayError("Its changes do not match its actions.", entry.seq)
        for (action, state, patch), expected in zip(outcomes, patches, strict=True):
            operations = self.advance(entry, expected)
            if patch != bytes(expected) and (found := self._compare(state, operations, patch)):
                return Difference(entry.seq, action, *found)
        return None

    def advance(self, entry: Entry, patch: Raw) -> list[Any]:
        try:
            operations: list[Any] = msgspec.json.decode(patch, type=list[list[Any]])
            self.recorded = apply_patch(self.recorded, operations)
            if not isinstance(self.recorded, dict):
                raise TypeError
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise ReplayError("Its changes do not fit the state before it.", entry.seq) from None
        return operations

    def _compare(self, state: RoomState, operations: list[Any], patch: bytes) -> tuple[str, str, str] | None:
        paths = [operation[0] for operation in (*operations, *msgspec.json.decode(patch))]
        touched = {path[0] for path in paths if path} if all(paths) else self.recorded
        return first_difference(
            {name: self.recorded[name] for name in self.recorded if name in touched}, state
        )


def first_difference(recorded: dict[str, Any], state: RoomState) -> tuple[str, str, str] | None:
    """Place, old and new value. Slices and fields that the recording does not know of are no difference."""
    for name, was in recorded.items():
        for path, old, new in _differences(was, state.get(name, ABSENT), (name,)):
            return place_of(path), shown(old), shown(new)
    return None


def _differences(was: Any, now: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if isinstance(was, dict) and isinstance(now, Struct) and isinstance(plain := to_json(now), dict):
        fields = dict(zip(now.__struct_encode_fields__, msgspec.structs.astuple(now), strict=True))
        for key, old in was.items():
            yield from _differences(old, fields.get(key, plain.get(key, ABSENT)), (*path, key))
    elif isinstance(was, dict) and isinstance(now, Mapping):
        items = {next(iter(to_json({key: 0}))): value for key, value in now.items()}
        for key in was | items:
            yield from _differences(was.get(key, ABSENT), items.get(key, ABSENT), (*path, key))
    elif isinstance(was, list) and isinstance(now, tuple | list) and len(was) == len(now):
        for index, pair in enumerate(zip(was, now, strict=True)):
            yield from _differences(*pair, (*path, index))
    elif now is ABSENT or was != to_json(now):
        yield path, was, now


def value_at(state: RoomState, path: Path) -> Any:
    """The JSON at a path that a patch names, or `ABSENT`."""
    node = state
    for key in path:
        if not (isinstance(node, tuple | list) or (isinstance(node, Mapping) and key in node)):
            node = to_json(node)
        try:
            node = node[key]  # type: ignore[index]
        except (LookupError, TypeError):
            return ABSENT
    return node


def shown(value: Any) -> str:
    text = "absent" if value is ABSENT else encode(value).decode()
    return text if len(text) <= _SHOWN_LENGTH_MAX else text[: _SHOWN_LENGTH_MAX - 1] + "…"
