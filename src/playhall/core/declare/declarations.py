"""The base types that a game's state, commands and actions are declared with."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple, TypeAlias, dataclass_transform

import msgspec
from msgspec import field as field

PlayerId: TypeAlias = str
DISPLAY = "$display"  # Stands where a viewer's id does, for a shared screen. No member has it.

if TYPE_CHECKING:
    # Type checkers verify each field of a dataclass, which they do not do for msgspec's `replace`.
    from dataclasses import replace as replace

    @dataclass_transform(frozen_default=True, field_specifiers=(field,))
    class Frozen:
        __struct_fields__: tuple[str, ...]

        def __init_subclass__(cls, **options: object) -> None: ...  # msgspec's, such as `tag` and `order`.

else:
    from msgspec.structs import replace as replace

    class Frozen(msgspec.Struct, frozen=True, forbid_unknown_fields=True, gc=False):
        pass


class State(Frozen):
    """A slice of state, or a value inside one. A slice's fields all need defaults."""


class Command(Frozen):
    """What a client asks for. It may be refused."""


class ServerCommand(Frozen):
    """A command that only the server sends, such as the answer of a job."""


class Action(Frozen):
    """A fact. Its class name is what the log stores, so renaming it takes an upcaster."""


ALL: Final = "all"
Addressees: TypeAlias = Literal["all"] | tuple[PlayerId, ...]


class Addressed(NamedTuple):
    to: Addressees
    action: Action


class Replacement(NamedTuple):
    """A new value for a transient slice, from its `set`."""

    name: str
    owner: PlayerId | None  # Whose copy of a private slice; None for the whole slice.
    value: Any


Actions: TypeAlias = Iterator[Action | Addressed | Replacement]


def to(players: PlayerId | Iterable[PlayerId], action: Action) -> Addressed:
    """Address an action, with its fields, to one player, to several, or to `ALL`."""
    if isinstance(players, Action):
        raise TypeError(f"The players come first: to(player, {type(players).__name__}(...)).")
    if players is ALL:
        return Addressed(ALL, action)
    named = (players,) if isinstance(players, str) else tuple(players)
    if not all(isinstance(player, str) for player in named):
        raise TypeError(f"to() takes player ids or ALL, not {named!r}.")
    return Addressed(named, action)


class Refused(Exception):
    """A command's refusal: a stable code for programs and a sentence for the player."""

    def __init__(self, code: str, message: str) -> None:
        if not (isinstance(code, str) and isinstance(message, str)):
            raise TypeError("A refusal's code and message must both be strings.")
        super().__init__(code, message)
        self.code = code
        self.message = str(message)
        self.marked = message  # The same, but still marked if it came from `t`.

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def require(condition: object, code: str, message: str) -> None:
    """Refuse the command unless the condition holds."""
    if not condition:
        raise Refused(code, message)


class DeclarationError(Exception):
    """A mistake in how a game is declared. The message names the remedy."""
