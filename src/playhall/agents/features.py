"""Turning any value of a game's into a fixed number of numbers.

Types seldom say how long a tuple gets or which strings occur, so a layout is learnt from examples.
"""

from collections.abc import Mapping, MutableSequence
from enum import Enum
from typing import Any, TypeAlias

from msgspec import Struct, inspect
from msgspec.structs import astuple

from playhall.core.declare.declarations import PlayerId

Places: TypeAlias = Mapping[PlayerId, int]  # How many seats after the viewer's each player sits.

NUMBER_MAX = 3e38  # It fits in a float32.
_SYMBOLS_MAX = 1024


class _Symbols:
    """A slot for each player and for each value that was met, and a last one for any other."""

    def __init__(self) -> None:
        self.players = 0
        self.slots: dict[Any, int] = {}

    def learn(self, value: object, places: Places) -> None:
        if value in places:
            self.players = len(places)
        elif len(self.slots) < _SYMBOLS_MAX:
            self.slots[value] = 0

    def settle(self) -> int:
        self.slots = {value: slot for slot, value in enumerate(sorted(self.slots, key=repr), self.players)}
        self.other = self.players + len(self.slots)
        return self.other + 1 if self.other else 0

    def slot(self, value: Any, places: Places) -> int:
        slot = self.slots.get(value)
        if slot is None:
            slot = places.get(value)
            return slot if slot is not None and slot < self.players else self.other
        return slot


class Layout:
    """Of whatever may stand in one place. `learn` from examples, `settle`, and then `write`.

    A number or a boolean is itself. A string, an enum, a player or None is one-hot. A tuple is its length and
    its items, a dict a flag and a value for each key, and a struct a flag and its fields.
    """

    def __init__(self) -> None:
        self.width = 0
        self._is_number = False
        self._symbols, self._keys = _Symbols(), _Symbols()
        self._lengths: set[int] = set()
        self._length_max: int | None = None
        self._item: Layout | None = None
        self._value: Layout | None = None
        self._structs: dict[type, list[Layout]] = {}

    def learn(self, value: object, places: Places) -> None:
        if type(value) in (int, float, bool):
            self._is_number = True
        elif value is None or isinstance(value, str | Enum):
            self._symbols.learn(value, places)
        elif isinstance(value, tuple | list):
            self._lengths.add(len(value))
            for item in value:
                self._items().learn(item, places)
        elif isinstance(value, Struct):
            for field, part in zip(self._fields(type(value)), astuple(value), strict=True):
                field.learn(part, places)
        elif isinstance(value, Mapping):
            for key, part in value.items():
                self._keys.learn(key, places)
                self._values().learn(part, places)

    def _items(self) -> "Layout":
        self._item = self._item or Layout()
        return self._item

    def _values(self) -> "Layout":
        self._value = self._value or Layout()
        return self._value

    def _fields(self, kind: type) -> "list[Layout]":
        if kind not in self._structs:
            info = inspect.type_info(kind)
            assert isinstance(info, inspect.StructType)
            self._structs[kind] = [Layout().expect(field.type) for field in info.fields]
        return self._structs[kind]

    def expect(self, info: inspect.Type) -> "Layout":
        """Make room for what the type allows, which the examples may never show."""
        match info:
            case inspect.Metadata():
                self.expect(info.type)
            case inspect.UnionType():
                for option in info.types:
                    self.expect(option)
            case inspect.IntType() | inspect.FloatType() | inspect.BoolType():
                self._is_number = True
            case inspect.NoneType():
                self.learn(None, {})
            case inspect.LiteralType() | inspect.EnumType():
                for value in info.values if isinstance(info, inspect.LiteralType) else info.cls:
                    self.learn(value, {})
            case inspect.VarTupleType() | inspect.ListType():
                self._length_max = info.max_length
                self._items().expect(info.item_type)
            case inspect.DictType():
                self._values().expect(info.value_type)
        return self

    def settle(self) -> int:
        """Fix where each part goes, and return the width."""
        self._symbols_at = int(self._is_number)
        self._items_at = at = self._symbols_at + self._symbols.settle()
        self._capacity = 0
        if self._item is not None and self._lengths:
            self._capacity = longest = max(self._lengths)
            if len(self._lengths) > 1:  # Better play may make it longer than the examples did.
                self._capacity = min(2 * longest, self._length_max or 2 * longest)
            at += 1 + self._capacity * self._item.settle()
        self._entries_at = at
        if self._value is not None:
            at += self._keys.settle() * (1 + self._value.settle())
        self._entries_end = at
        self._placed: dict[type, tuple[int, list[tuple[Layout, int]]]] = {}
        for kind in sorted(self._structs, key=lambda kind: kind.__name__):
            self._placed[kind] = at, (fields := [])
            at += 1
            for field in self._structs[kind]:
                fields.append((field, at))
                at += field.settle()
        self.width = at
        # Most of a board is strings and None, whose slots are found without a call.
        self.direct = {value: self._symbols_at + slot for value, slot in self._symbols.slots.items()}
        return at

    def write(self, value: Any, places: Places, out: MutableSequence[float], at: int) -> None:
        """Into zeros. What has no place is left out, such as the first items of a tuple that is too long."""
        kind = type(value)
        if kind is int or kind is float or kind is bool:
            if self._is_number:
                out[at] = value if abs(value) < NUMBER_MAX else NUMBER_MAX if value > 0 else -NUMBER_MAX
        elif kind is str or value is None:
            if self._symbols.other:
                out[at + self._symbols_at + self._symbols.slot(value, places)] = 1
        elif kind in self._placed:
            flag, fields = self._placed[kind]
            out[at + flag] = 1
            for (field, offset), part in zip(fields, astuple(value), strict=False):
                if (part is None or type(part) is str) and part in field.direct:
                    out[at + offset + field.direct[part]] = 1
                else:
                    field.write(part, places, out, at + offset)
        elif kind is tuple or isinstance(value, (tuple, list)):
            if value and self._capacity and (item := self._item) is not None:
                at += self._items_at + 1
                out[at - 1] = len(value)
                direct, width = item.direct, item.width
                for part in value[-self._capacity :]:
                    if (part is None or type(part) is str) and part in direct:
                        out[at + direct[part]] = 1
                    else:
                        item.write(part, places, out, at)
                    at += width
        elif isinstance(value, Enum):
            if self._symbols.other:
                out[at + self._symbols_at + self._symbols.slot(value, places)] = 1
        elif self._entries_end > self._entries_at and isinstance(value, Mapping):
            assert self._value is not None
            for key, part in value.items():
                start = at + self._entries_at + self._keys.slot(key, places) * (1 + self._value.width)
                out[start] = 1
                self._value.write(part, places, out, start + 1)
