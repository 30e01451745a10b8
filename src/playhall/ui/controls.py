"""Buttons and forms, and what comes from the game's own files."""

from collections.abc import Mapping
from typing import Literal

from playhall.core.declare.declarations import Command
from playhall.core.declare.render import Element
from playhall.ui.content import Content, Press, Pressable, command_name, wire_name


class Button(Pressable):
    """It is enabled while its command is legal. `label` is its name for screen readers and tests."""

    content: Content
    on_click: Press
    kind: Literal["primary", "plain", "quiet"] = "plain"
    label: str = ""
    disabled: bool = False
    confirm: str = ""  # A question to ask first.


class Image(Pressable):
    """A picture from the `assets` folder. `label` says what it shows, and `width` is in pixels."""

    file: str
    label: str
    width: int | None = None
    on_click: Press = None


class _Form(Element, tag="Form"):
    command: str
    submit: str
    labels: dict[str, str]
    given: dict[str, object]
    disabled: bool = False


class _Component(Element, tag="Component", omit_defaults=False):
    file: str
    props: dict[str, object]


def Form(
    command: type[Command],
    submit: str = "Send",
    *,
    labels: Mapping[str, str] | None = None,
    given: Mapping[str, object] | None = None,
    disabled: bool = False,
) -> Element:
    """An input for each of the command's fields, except those whose values are `given`."""
    labels, given = labels or {}, given or {}
    return _Form(
        command_name(command, "ui.Form", (*labels, *given)),
        submit,
        {wire_name(command, field): label for field, label in labels.items()},
        {wire_name(command, field): value for field, value in given.items()},
        disabled,
    )


def Component(file: str, /, **props: object) -> Element:
    """The React component that a module in the `assets` folder exports as its default."""
    return _Component(file, props)
