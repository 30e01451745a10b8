"""What lies on a table: boards, pieces, cards and dice.

A colour is a name ("red", "orange", "yellow", "green", "teal", "blue", "purple", "brown", "black", "grey",
"white"), "#rrggbb", or a player's id for that player's own.
"""

from collections.abc import Iterable
from enum import Enum
from typing import Literal, TypeAlias, get_args

from playhall.core.declare.render import Element
from playhall.ui.content import Content, Press, Pressable

Suit: TypeAlias = Literal["clubs", "diamonds", "hearts", "spades"]
Outline: TypeAlias = Literal["circle", "ring", "square", "triangle", "hexagon", "cross", "star", "crown"]
_SUITS = get_args(Suit)
_SHAPES = (*get_args(Outline), *_SUITS)


def _plain(word: object) -> object:
    """An enum is sent as its value."""
    return word.value if isinstance(word, Enum) else word


class Cell(Pressable):
    """A place on a board. `label` names it for screen readers and tests, and `marked` highlights it."""

    content: Content = None
    on_click: Press = None
    color: str = ""
    label: str = ""
    marked: bool = False
    disabled: bool = False


class _Grid(Element, tag="Grid", omit_defaults=False):
    children: tuple[Cell, ...]
    columns: int
    style: str
    label: str


def Grid(
    cells: Iterable[Content],
    *,
    columns: int,
    style: Literal["tiles", "checkered", "hex", "rhombus"] = "tiles",
    label: str = "Board",
) -> Element:
    """A board, row by row. Of hexagons, "hex" shifts every second row, and "rhombus" each row further.

    None in place of a cell leaves a hole.
    """
    if columns < 1:
        raise ValueError(f"A grid needs at least one column, not {columns}.")
    row_by_row = [cell if type(cell) is Cell else _HOLE if cell is None else Cell(cell) for cell in cells]
    return _Grid(tuple(row_by_row), columns, style, label)


class _Hole(Cell, tag="Hole"): ...


_HOLE = _Hole()


class Piece(Element):
    """A round counter. When one leaves a cell and its like appears in another, it slides there."""

    color: str = "red"
    content: "str | int | Shape | None" = None
    label: str = ""


class Shape(Element):
    kind: Outline | Suit
    color: str = ""
    label: str = ""

    def __post_init__(self) -> None:
        if _plain(self.kind) not in _SHAPES:
            raise ValueError(f"There is no shape {self.kind!r:.60}. There are: {', '.join(_SHAPES)}.")


class Card(Pressable):
    """A playing card, or with a `color` and no suit, a card with a word. With no rank, its back.

    With a `count`, it tops a pile of that many.
    """

    rank: str | int | None = None
    suit: Suit | None = None
    on_click: Press = None
    color: str = ""
    count: int | None = None
    label: str = ""
    disabled: bool = False

    def __post_init__(self) -> None:
        if self.suit is not None and _plain(self.suit) not in _SUITS:
            raise ValueError(f"There is no suit {self.suit!r:.60}. There are: {', '.join(_SUITS)}.")
        Pressable.__post_init__(self)


class _Hand(Element, tag="Hand", omit_defaults=False):
    children: tuple[Card, ...]
    small: bool
    label: str


def Hand(cards: Iterable[Card], *, small: bool = False, label: str = "Your hand") -> Element:
    """Overlapping cards. Those that can be played stand out. `small` suits the backs of a rival's."""
    return _Hand(tuple(cards), small, label)


class Die(Pressable):
    """Pips up to six, and a number above. With no value it is hidden."""

    value: int | None = None
    on_click: Press = None
    color: str = ""
    marked: bool = False
    label: str = ""
    disabled: bool = False
