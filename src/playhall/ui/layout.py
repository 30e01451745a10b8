"""Elements that arrange others, and text."""

from typing import Literal, TypeAlias

from playhall.core.declare.render import Element
from playhall.ui.content import Child, Content, flatten

Align: TypeAlias = Literal["start", "center", "end", "spread"]
Tone: TypeAlias = Literal["plain", "muted", "good", "warn", "bad"]


class _Column(Element, tag="Column", omit_defaults=False):
    children: tuple[Content, ...]
    align: str


class _Row(_Column, tag="Row"): ...


class _Panel(Element, tag="Panel", omit_defaults=False):
    children: tuple[Content, ...]
    title: str


class _Prompt(_Panel, tag="Prompt"): ...


class _Felt(Element, tag="Felt", omit_defaults=False):
    children: tuple[Content, ...]


class _Sidebar(_Felt, tag="Sidebar"): ...


class _Text(Element, tag="Text"):
    children: tuple[Content, ...]
    size: str = "normal"
    tone: str = "plain"
    announce: bool = False


class _Heading(Element, tag="Heading"):
    children: tuple[Content, ...]


def Column(*children: Child, align: Literal["start", "center", "end"] = "center") -> Element:
    """One below the other. A list among the children is spread out, and None and False draw nothing."""
    return _Column(flatten(children), align)


def Row(*children: Child, align: Align = "center") -> Element:
    """Side by side, on more lines if the screen is narrow."""
    return _Row(flatten(children), align)


def Panel(*children: Child, title: str = "") -> Element:
    """A column on a raised surface."""
    return _Panel(flatten(children), title)


def Felt(*children: Child) -> Element:
    """A column on a card table's green cloth."""
    return _Felt(flatten(children))


def Sidebar(main: Element, *side: Child) -> Element:
    """The rest stands beside `main` on a wide screen, and below it on a phone."""
    return _Sidebar(flatten((main, side)))


def Prompt(title: str, *children: Child) -> Element:
    """Pops up while a move waits for one of the picks inside it, such as a promotion."""
    return _Prompt(flatten(children), title)


def Text(
    *parts: Child,
    size: Literal["small", "normal", "large", "huge"] = "normal",
    tone: Tone = "plain",
    announce: bool = False,
) -> Element:
    """A paragraph, which may hold players, dice and shapes. With `announce`, each change is read out."""
    return _Text(flatten(parts), size, tone, announce)


def Heading(*parts: Child) -> Element:
    return _Heading(flatten(parts))


class Badge(Element):
    """A word or a number in a pill."""

    text: str | int
    tone: Tone = "plain"
