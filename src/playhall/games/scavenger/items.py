"""The things to be found. Each is a tint and a shape, and the view has a model for every shape."""

from collections import Counter
from collections.abc import Collection
from random import Random
from typing import Literal, TypeAlias, get_args

from playhall import State

Shape: TypeAlias = Literal[
    "anchor", "apple", "bell", "book", "boot", "candle", "crown", "fish",
    "gem", "hat", "key", "mushroom", "potion", "teapot", "umbrella",
]  # fmt: skip
Tint: TypeAlias = Literal["ruby", "golden", "jade", "cobalt", "violet", "rosy"]


class Item(State):
    id: str  # Never used twice in a room.
    name: str
    shape: Shape
    tint: Tint


def invent(random: Random, serial: int, existing: Collection[Item], unlike: Collection[Item]) -> Item:
    """An item with a new name and the rarest shape, so that fifteen can be told apart without colour."""
    shapes, tints = Counter(item.shape for item in existing), Counter(item.tint for item in existing)
    shape: Shape = min(get_args(Shape), key=lambda shape: (shapes[shape], random.random()))
    used = {item.tint for item in (*existing, *unlike) if item.shape == shape}
    tint: Tint = min(get_args(Tint), key=lambda tint: (tint in used, tints[tint], random.random()))
    return Item(f"i{serial}", f"{tint} {shape}".title(), shape, tint)
