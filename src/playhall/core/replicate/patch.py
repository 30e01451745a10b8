"""Patches between two states. Reducers share what they leave alone, so identity prunes the walk."""

from collections.abc import Mapping, Sequence
from itertools import compress, count, repeat
from operator import eq, is_, is_not, ne
from typing import Any, TypeAlias

from msgspec import UNSET, Struct

from playhall.core.declare.codec import encode, to_json
from playhall.core.declare.frozen_map import Map, changed_keys

Path: TypeAlias = tuple[str | int, ...]
Operation: TypeAlias = tuple[Any, ...]  # (path,), (path, value) or (path, index, count, items)

_SCALARS = frozenset({str, int, float, bool, type(None)})
_ABSENT = object()
_fields: dict[type, tuple[tuple[str, str], ...]] = {}


def diff(old: Any, new: Any, path: Path, patch: list[Operation], by_value: bool = False) -> None:
    """Append the operations that turn the JSON of `old` into the JSON of `new`.

    `by_value` is for a value that was built afresh, and so shares nothing: equality prunes the walk too.
    """
    kind = type(new)
    if kind in _SCALARS:
        if kind is not type(old) or old != new:
            patch.append((path, new))
    elif kind is type(old) and (fields := _fields[kind] if kind in _fields else _learn_fields(kind)):
        for attribute, key in fields:
            before, after = getattr(old, attribute), getattr(new, attribute)
            if before is not after and not (by_value and before == after):
                diff(before, after, (*path, key), patch, by_value)
    elif isinstance(new, (tuple, list)) and isinstance(old, (tuple, list)):
        _diff_sequence(old, new, path, patch, by_value)
    elif isinstance(new, dict) and isinstance(old, dict):
        _diff_mapping(old, new, changed_keys(old, new), path, patch, by_value)
    elif isinstance(new, Map) and isinstance(old, Map):
        keys = new.keys_changed_from(old)
        if len(keys) > 8 and len(keys) * 16 > len(new):  # Copying both is then quicker than looking each up.
            old, new = old.to_dict(), new.to_dict()
        _diff_mapping(old, new, keys, path, patch, by_value)
    elif encode(old) != encode(new):
        patch.append((path, new))


def _learn_fields(kind: Any) -> tuple[tuple[str, str], ...]:
    """Attribute and JSON names of a struct that encodes as an object with all its fields."""
    config = kind.__struct_config__ if issubclass(kind, Struct) else None
    whole = config is not None and not (config.array_like or config.omit_defaults)
    whole = whole and not any(default is UNSET for default in kind.__struct_defaults__)
    names = zip(kind.__struct_fields__, kind.__struct_encode_fields__, strict=True) if whole else ()
    _fields[kind] = tuple(names)
    return _fields[kind]


def _diff_mapping(
    old: Mapping[Any, Any],
    new: Mapping[Any, Any],
    keys: list[Any],
    path: Path,
    patch: list[Operation],
    by_value: bool,
) -> None:
    start = len(patch)
    for key in keys:
        at = (*path, key if type(key) is str else _json_key(key))
        before, after = old.get(key, _ABSENT), new.get(key, _ABSENT)
        if after is _ABSENT:
            if before is not _ABSENT:
                patch.insert(start, (at,))  # First, since 1 and "1" are the same key in JSON.
        elif before is _ABSENT:
            patch.append((at, after))
        elif not (by_value and before == after):
            diff(before, after, at, patch, by_value)


def _json_key(key: object) -> str:
    return str(key) if type(key) is int else next(iter(to_json({key: 0})))


def _diff_sequence(
    old: Sequence[Any], new: Sequence[Any], path: Path, patch: list[Operation], by_value: bool
) -> None:
    shorter = min(len(old), len(new))
    if not shorter:
        if old or new:
            patch.append((path, 0, len(old), new))
        return
    moved = [index for index in range(shorter) if old[index] is not new[index]]
    if by_value:
        moved = [index for index in moved if old[index] != new[index]]
    if len(moved) > 2 and (dropped := _dropped_from_front(old, new, by_value)):
        kept = len(old) - dropped
        patch.append((path, 0, dropped, ()))
        if len(new) > kept:
            patch.append((path, kept, 0, new[kept:]))
    elif len(old) == len(new):
        if _is_shorter_whole(old, new, moved):
            patch.append((path, new))
        else:
            for index in moved:
                diff(old[index], new[index], (*path, index), patch, by_value)
    else:
        head = moved[0] if moved else shorter
        tail = next(compress(count(), map(ne if by_value else is_not, reversed(old), reversed(new))), shorter)
        tail = min(tail, shorter - head)
        patch.append((path, head, len(old) - head - tail, new[head : len(new) - tail]))


def _is_shorter_whole(old: Sequence[Any], new: Sequence[Any], moved: list[int]) -> bool:
    """Each operation repeats its path, so a row of plain values is often shorter sent whole."""
    changes = 0
    for index in moved:
        if type(new[index]) not in _SCALARS:
            return False
        changes += old[index] != new[index]
    if changes < 2 or changes * 6 <= len(new):
        return False
    return len(moved) == len(new) or _SCALARS.issuperset(map(type, new))


def _dropped_from_front(old: Sequence[Any], new: Sequence[Any], by_value: bool) -> int:
    """How many items a sliding window, such as a chat history, lost; 0 if it is not one."""
    same, other = (eq, ne) if by_value else (is_, is_not)
    dropped = next(compress(count(), map(same, old, repeat(new[0]))), 0)
    fits = len(old) - dropped <= len(new) and not any(map(other, old[dropped:], new))
    # Two rows of a board can be equal by chance, and sending all the rest again would be longer.
    return dropped if fits and not (by_value and dropped * 2 > len(old)) else 0


def apply_patch(state: Any, patch: Sequence[Sequence[Any]]) -> Any:
    """The patched copy of a JSON state. The original is left as it was."""
    for path, *operands in patch:
        state = _apply(state, path, operands)
    return state


def _apply(node: Any, path: Sequence[Any], operands: list[Any]) -> Any:
    if not path:
        if len(operands) == 1:
            return operands[0]
        index, removed, items = operands
        return [*node[:index], *items, *node[index + removed :]]
    key, copy = path[0], node.copy()
    if len(path) == 1 and not operands:
        del copy[key]
    elif len(path) == 1 and len(operands) == 1:
        copy[key] = operands[0]
    else:
        copy[key] = _apply(node[key], path[1:], operands)
    return copy
