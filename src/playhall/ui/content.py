"""What elements hold, and what a press does.

A view is built for each viewer after each move, so elements are structs that do next to nothing in Python.
One that holds others has all its fields on the wire, which lets a patch reach inside it. The rest leave
their defaults out, and are sent whole.
"""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, TypeAlias

from msgspec.structs import force_setattr

from playhall.core.declare.declarations import Command, Frozen
from playhall.core.declare.render import Element

Content: TypeAlias = Element | str | int | float | Enum | None
Child: TypeAlias = "Content | Iterable[Child]"

_set: Any = force_setattr
_CONTENT = (Element, str, int, float, Enum)
_PLAIN = frozenset({str, int, type(None)})


class Pick(Frozen, omit_defaults=True):
    """One step of a move: a value of one of the command's fields, or only of the `field` that is named.

    The browser narrows the legal moves by each pick, in the order of the fields, and sends the one left.
    """

    command: type[Command]
    value: object
    field: str = ""

    def __post_init__(self) -> None:
        name = command_name(self.command, "ui.Pick", (self.field,) if self.field else ())
        if self.field:
            _set(self, "field", wire_name(self.command, self.field))
        _set(self, "command", name)


Press: TypeAlias = Command | Pick | None


def command_name(kind: Any, user: str, fields: Iterable[str]) -> str:
    if not (isinstance(kind, type) and issubclass(kind, Command)):
        raise TypeError(f"{user} takes a command's class first, as in {user}(Move, ...), not {kind!r:.60}.")
    for field in fields:
        if field not in kind.__struct_fields__:
            known = ", ".join(kind.__struct_fields__)
            raise TypeError(f"{kind.__name__} has no field `{field}`. Its fields are: {known}.")
    return kind.__name__


def wire_name(kind: Any, field: str) -> str:
    name: str = kind.__struct_encode_fields__[kind.__struct_fields__.index(field)]
    return name


class Pressable(Element):
    """An element with an `on_click`, and perhaps `content`."""

    def __post_init__(self: Any) -> None:
        press, content = self.on_click, getattr(self, "content", None)
        if type(content) not in _PLAIN and not isinstance(content, _CONTENT):
            raise _not_content(content)
        if press is None or type(press) is Pick:
            return
        if isinstance(press, Command):
            _set(self, "on_click", (type(press).__name__, press))  # Its JSON lacks its name.
        else:
            given = f"the class {press.__name__}" if isinstance(press, type) else f"{press!r:.60}"
            raise TypeError(f"on_click takes a command, such as Place(4), or a ui.Pick. This is {given}.")


def flatten(children: Iterable[Any]) -> tuple[Content, ...]:
    """None and booleans keep their place as empty text, so that what follows them is not sent again."""
    found: list[Content] = []
    for child in children:
        if child is None or type(child) is bool:
            found.append("")
        elif isinstance(child, _CONTENT):
            found.append(child)
        elif isinstance(child, Iterable) and not isinstance(child, Mapping):
            found += flatten(child) or ("",)
        else:
            raise _not_content(child)
    return tuple(found)


def _not_content(value: object) -> TypeError:
    if callable(value):
        return TypeError(f"Call it to make an element: {getattr(value, '__name__', value)}(...).")
    return TypeError(f"{value!r:.60} cannot be drawn. Give an element of playhall.ui, text or a number.")
