"""Every value of a command's type, where there are few enough to list."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from playhall.core.declare.codec import from_json
from playhall.core.declare.declarations import Command, Refused

C = TypeVar("C", bound=Command)


class _TooMany(Exception):
    pass


def every_command(kind: type[C], count_max: int) -> tuple[C, ...] | None:
    """Each command of that type, in a fixed order. None if there are more, as with a string or a float."""
    try:
        return tuple(_valid(_Lister(count_max).values(inspect.type_info(kind)), kind))
    except _TooMany:
        return None


def _valid(plain: list[Any], kind: type[C]) -> Iterator[C]:
    for args in plain:
        with suppress(msgspec.ValidationError, Refused):  # From the command's own `__post_init__`.
            yield from_json(args, kind)


class _Lister:
    """Lists JSON values. Each list is counted before it is made."""

    def __init__(self, count_max: int) -> None:
        self._count_max = count_max
        self._within: set[type] = set()

    def values(self, info: inspect.Type) -> list[Any]:
        match info:
            case inspect.Metadata():
                return self.values(info.type)
            case inspect.NoneType():
                return [None]
            case inspect.BoolType():
                return [False, True]
            case inspect.LiteralType():
                return self._few(list(info.values))
            case inspect.EnumType():
                return self._few([member.value for member in info.cls])
            case inspect.IntType():
                return self._integers(info)
            case inspect.UnionType():
                return self._few([value for option in info.types for value in self.values(option)])
            case inspect.TupleType():
                return self._rows([self.values(item) for item in info.item_types])
            case inspect.VarTupleType() | inspect.ListType() if info.max_length is not None:
                return self._sequences(self.values(info.item_type), info.min_length or 0, info.max_length)
            case inspect.StructType() if info.cls not in self._within:
                return self._structs(info)
        raise _TooMany

    def _integers(self, info: inspect.IntType) -> list[int]:
        low = info.ge if info.gt is None else info.gt + 1
        high = info.le if info.lt is None else info.lt - 1
        step = info.multiple_of or 1
        if low is None or high is None or (high - low) // step > self._count_max:
            raise _TooMany
        return self._few(list(range(low + -low % step, high + 1, step)))

    def _sequences(self, items: list[Any], shortest: int, longest: int) -> list[Any]:
        if longest > self._count_max:
            raise _TooMany
        found: list[Any] = []
        for length in range(shortest, longest + 1):
            found = self._few(found + self._rows([items] * length))
        return found

    def _structs(self, info: inspect.StructType) -> list[Any]:
        self._within.add(info.cls)
        columns = {info.tag_field: [info.tag]} if info.tag_field else {}
        columns |= {field.encode_name: self.values(field.type) for field in info.fields}
        self._within.remove(info.cls)
        rows = self._rows(list(columns.values()))
        return rows if info.array_like else [dict(zip(columns, row, strict=True)) for row in rows]

    def _rows(self, columns: list[list[Any]]) -> list[Any]:
        if prod(map(len, columns)) > self._count_max:
            raise _TooMany
        return list(product(*columns))

    def _few(self, values: list[Any]) -> list[Any]:
        if len(values) > self._count_max:
            raise _TooMany
        return values
