"""Values that JSON would not bring back the same, from storage or in a browser."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from math import isfinite
from typing import Any, TypeAlias

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import astuple

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.phrases import Marked

Path: TypeAlias = tuple[Any, ...]

EXACT_INTEGER_MAX = 2**53  # In a browser, where every number is a float.
_EXACT_INTEGER_MIN = -EXACT_INTEGER_MAX
_NUMBER_SHAPES = bytes.maketrans(b"123456789:[-", b"000000000,,,")
_LONG_INTEGER = b"," + b"0" * len(str(EXACT_INTEGER_MAX))
_PLAIN = frozenset({str, bool, type(None)})


class BadValue(ValueError):
    """The message names the field and the remedy."""


class RoundedInteger(BadValue):
    """It is stored exactly, and Python clients get it so. Only browsers do not."""


def place_of(path: Path) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")


def _parts(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, (tuple, list)):
        return enumerate(value)
    if isinstance(value, Struct):
        return zip(value.__struct_fields__, astuple(value), strict=False)
    if isinstance(value, Mapping):
        return value.items()
    if is_dataclass(value):
        return [(field.name, getattr(value, field.name)) for field in fields(value)]
    return ()


def _odd_number(value: Any) -> Path | None:
    """The way to a number that cannot be sent, then the number. An infinite one goes before a long one."""
    kind = type(value)
    if kind is int:
        return None if _EXACT_INTEGER_MIN <= value <= EXACT_INTEGER_MAX else (value,)
    if kind is float:
        return None if isfinite(value) else (value,)
    if kind in _PLAIN:
        return None
    # Every update comes this way, so the usual containers are walked without their keys.
    if kind is tuple:
        parts = value
    elif issubclass(kind, Struct):
        parts = astuple(value)
    elif isinstance(value, Enum):
        return _odd_number(value.value)
    else:
        parts = tuple([part for _, part in _parts(value)])
    worst, place = None, 0
    for index in range(len(parts)):
        found = _odd_number(parts[index])
        if found is not None and (worst is None or type(found[-1]) is float):
            worst, place = found, index
            if type(found[-1]) is float:
                break
    return worst and (list(_parts(value))[place][0], *worst)


def unsendable(value: Any, path: Path) -> BadValue | None:
    """The error for a number in the value that a viewer would get wrong."""
    found = _odd_number(value)
    if found is None:
        return None
    place, number = place_of(path + found[:-1]), found[-1]
    if type(number) is float:
        return BadValue(
            f"`{place}` is {number}, which JSON cannot hold. Cap the number, or use None for 'no limit'."
        )
    return RoundedInteger(
        f"`{place}` is a whole number beyond 2**53, which a browser rounds. "
        "Show it as a string or in smaller parts, or keep it in a server slice."
    )


def may_hold_odd_number(encoded: bytes | None) -> bool:
    """False if `unsendable` would find nothing in what was encoded. This is far quicker."""
    # Not `in`, which first tries its operand as an integer, at the cost of an exception.
    return encoded is not None and (
        encoded.find(b"null") >= 0 or encoded.translate(_NUMBER_SHAPES).find(_LONG_INTEGER) >= 0
    )


def encode_finite(value: Any, name: str) -> bytes:
    """Raises `BadValue` where `encode` would write null for inf or nan."""
    encoded = encode(value)
    if encoded.find(b"null") >= 0:
        slip = unsendable(value, (name,))
        if type(slip) is BadValue:
            raise slip
    return encoded


def read_exactly(kind: Any, stored: bytes | Raw) -> Any:
    """Python lets a `float` field hold an int, and msgspec would read that as a float. This does not."""
    value = decoder(kind)(stored)
    if encode(value) == bytes(stored):
        return value
    return _with_integers(value, msgspec.json.decode(stored))


def _with_integers(value: Any, plain: Any) -> Any:
    if type(value) is float:
        return plain if type(plain) is int else value
    if isinstance(value, Struct):
        if isinstance(plain, list):  # Declared with array_like, perhaps after a tag.
            tagged = value.__struct_config__.tag is not None
            plain = dict(zip(value.__struct_encode_fields__, plain[tagged:], strict=False))
        for name, key in zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True):
            if key in plain:
                msgspec.structs.force_setattr(value, name, _with_integers(getattr(value, name), plain[key]))
    elif isinstance(value, (tuple, list)) and len(value) == len(plain):
        items = list(map(_with_integers, value, plain))
        return type(value)(items) if type(value) in (tuple, list) else type(value)(*items)
    elif isinstance(value, Mapping) and len(value) == len(plain):
        # A TypedDict's keys may come in another order; those of other mappings may not be strings.
        parts = map(plain.get, value) if plain.keys() == value.keys() else plain.values()
        entries = dict(zip(value, map(_with_integers, value.values(), parts), strict=True))
        return Map(entries) if isinstance(value, Map) else entries
    elif is_dataclass(value):
        for name, part in _parts(value):
            object.__setattr__(value, name, _with_integers(part, plain.get(name)))
    return value


def stored_form(kind: Any, value: Any, name: str, exact: bool = True) -> bytes:
    """JSON that has been read back; if `exact`, as equal, types included. Raises `BadValue`."""
    stored = encode_finite(value, name)
    try:
        back = read_exactly(kind, stored)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        remedy = (
            "Divide with //, or use round()"
            if cause.startswith("Expected `int") and "got `float`" in cause
            else "Change the value"
        )
        raise BadValue(
            f"`{name}{path.rstrip('`')}` does not match its declaration. {cause}. "
            f"{remedy}, or change the field's type."
        ) from None
    found = _difference(value, back) if exact else None
    if found is not None:
        *path_to, was, now = found
        place, declared = place_of((name, *path_to)), type(now).__name__
        if type(was) is Marked:
            raise BadValue(
                f"`{place}` holds text from t(), and would be loaded without its mark. "
                "Store Phrase.of(text) in a field of the type Phrase, or call t() in the view."
            )
        if type(was) is type(now):
            raise BadValue(
                f"`{place}` is {was!r:.60}, and would be loaded as {now!r:.60}. Declare its type in full."
            )
        raise BadValue(
            f"`{place}` is of the type {type(was).__name__}, and would be loaded as {declared}. "
            f"Use {declared} there, or change the field's type."
        )
    return stored


def _difference(value: Any, back: Any) -> Path | None:
    """The way to the first place where they differ, and then what each holds there."""
    kind = type(value)
    if kind is not type(back) and not (isinstance(value, Map) and isinstance(back, Map)):
        return value, back
    if kind in _PLAIN or kind is int or kind is float:
        return None if value == back else (value, back)
    if isinstance(value, Mapping):
        found = _difference(list(value), list(back))
        if found is not None:
            return ("keys()", *found)
    mine, theirs = list(_parts(value)), list(_parts(back))
    if not mine or len(mine) != len(theirs):
        return None if value == back else (value, back)
    for (key, part), (_, other) in zip(mine, theirs, strict=True):
        found = None if part is other else _difference(part, other)
        if found is not None:
            return (key, *found)
    return None
