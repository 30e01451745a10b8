"""An immutable, ordered mapping that can name its changes without looking at every key."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cache
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_GONE: Any = object()
_EDITS_MIN = 8


class Map(Mapping[K, V]):
    """Use it for collections of more than a few dozen entries: `set` and `delete` return a new map.

    Versions share one base dict and keep their recent edits beside it, so a change
    costs about the square root of the size. A hash trie would be cheaper still, but its order
    varies between processes, and replay needs the same order every time.
    """

    __slots__ = ("_base", "_edits", "_last_edit", "_size")
    plain_type: ClassVar[Any] = dict

    def __init__(self, items: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._base: dict[K, V] = dict(items)
        self._edits: dict[K, V] = {}
        self._size = len(self._base)
        self._last_edit: tuple[object, K] | None = None  # The edits of the map before this, and the key set.

    if not TYPE_CHECKING:  # Type checkers keep Mapping's precise signatures for these two.

        def __class_getitem__(cls, parameters):
            return _typed(parameters)

        def get(self, key, default=None):
            value = self._edits[key] if key in self._edits else self._base.get(key, _GONE)
            return default if value is _GONE else value

    def set(self, key: K, value: V) -> Self:
        edits = self._edits
        count = len(edits)
        # A key that comes back after deletion goes to the end, as it would in a dict.
        if (count > _EDITS_MIN and count * count > self._size) or edits.get(key) is _GONE:
            base, edits = self.to_dict(), {}
        else:
            base, edits = self._base, edits.copy()
        size = self._size + (key not in edits and key not in base)
        edits[key] = value
        edited = object.__new__(type(self))
        edited._base, edited._edits, edited._size = base, edits, size
        edited._last_edit = self._edits, key
        return edited

    def delete(self, key: K) -> Self:
        """The map without that key, which need not be present."""
        if key not in self:
            return self
        edited: Self = self.set(key, _GONE)
        edited._size -= 1
        return edited

    def keys_changed_from(self, old: Self) -> list[K]:
        """Every key that was added, removed, or now holds a different object, and possibly a few more."""
        if self._last_edit is not None and self._last_edit[0] is old._edits:
            return [self._last_edit[1]]
        if self._base is old._base:
            mine, theirs = self._edits, old._edits
            changed = [key for key, value in mine.items() if theirs.get(key, mine) is not value]
            return changed + [key for key in theirs if key not in mine]
        return changed_keys(old.to_dict(), self.to_dict())

    def to_dict(self) -> dict[K, V]:
        plain = {**self._base, **self._edits}
        if len(plain) != self._size:
            for key, value in self._edits.items():
                if value is _GONE:
                    del plain[key]
        return plain

    def __getitem__(self, key: K) -> V:
        value = self._edits[key] if key in self._edits else self._base[key]
        if value is _GONE:
            raise KeyError(key)
        return value

    def __contains__(self, key: Any) -> bool:
        return self._edits[key] is not _GONE if key in self._edits else key in self._base

    def __iter__(self) -> Iterator[K]:
        return iter(self.to_dict())

    def items(self) -> ItemsView[K, V]:
        return self.to_dict().items()

    def values(self) -> ValuesView[V]:
        return self.to_dict().values()

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Map):
            return self.to_dict() == other
        return self._size == other._size and all(
            self.get(key, _GONE) == other.get(key, _GONE) for key in self.keys_changed_from(other)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Map, (self.to_dict(),)

    def __repr__(self) -> str:
        return f"Map({self.to_dict()!r})"


def changed_keys(old: dict[K, V], new: dict[K, V]) -> list[K]:
    changed = [key for key, value in new.items() if old.get(key, _GONE) is not value]
    return changed + [key for key in old if key not in new]


@cache
def _typed(parameters: tuple[Any, Any]) -> type:
    """`Map[K, V]` as a class of its own, because msgspec's schema hook drops type parameters."""
    return type("Map", (Map,), {"__slots__": (), "plain_type": GenericAlias(dict, parameters)})
