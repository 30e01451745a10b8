"""What a game tells `playhall check`: how to play it well, and what must stay hidden."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from playhall.core.declare.context import Context, Reader, Room
from playhall.core.declare.declarations import Action, Command, DeclarationError, PlayerId
from playhall.core.declare.game import Game

Moves: TypeAlias = Iterator[Command | float]  # A number lets that many seconds pass.
Supplier: TypeAlias = Callable[[Context], Command | Moves | None]
SupplierT = TypeVar("SupplierT", bound=Supplier)
Carrier = TypeVar("Carrier", bound=Action | Command)


@dataclass(frozen=True, eq=False)
class Secret:
    kind: type[Any]
    fields: tuple[str, ...]
    hidden_from: Callable[[Reader, Any, PlayerId], object] | None
    until: tuple[type[Action], ...]
    vary: Callable[[Room, Any], Any] | None
    hint: Callable[[Reader, Any], object] | None = None

    def __str__(self) -> str:
        return f"{self.kind.__name__}.{'/'.join(self.fields)}"


class Checks:
    """Make one in `checks.py` beside the game. Rooms are also tried with each of `settings`."""

    def __init__(self, game: Game, *, settings: Sequence[Mapping[str, Any]] = ()) -> None:
        for values in settings:
            game.complete_settings(values)
        self.game = game
        self.settings = tuple(settings)
        self.suppliers: list[Supplier] = []
        self.secrets: list[Secret] = []

    def move(self, supply: SupplierT) -> SupplierT:
        """Offer better moves than random ones for `room.player`, who is seated in a game being played.

        The function may read the whole room. It returns a command or None, or yields several
        commands, with numbers between them for the seconds that should pass.
        """
        self.suppliers.append(supply)
        return supply

    def secret(
        self,
        kind: type[Carrier],
        *fields: str,
        hidden_from: Callable[[Reader, Carrier, PlayerId], object] | None = None,
        until: type[Action] | tuple[type[Action], ...] = (),
        vary: Callable[[Room, Carrier], Carrier] | None = None,
        hint: Callable[[Reader, Carrier], object] | None = None,
    ) -> None:
        """State that these fields of an action or command stay hidden until one of the `until` actions.

        They are hidden from all but the action's `player` or `team`, or the command's sender. Or, given
        `hidden_from(room, action, viewer)`, from each viewer until it is first false for them.
        `vary(room, action)` makes another that could have happened, if other games' values will not do.
        `hint(room, action)` is what everyone is meant to learn by now, such as a word's length.
        """
        rules, name = self.game.rules, kind.__name__
        ends = until if isinstance(until, tuple) else (until,)
        if kind not in rules.actions and all(rule.kind is not kind for rule in rules.commands.values()):
            raise DeclarationError(
                f"Name the action or command that brings the secret in. {name} is neither."
            )
        if not fields or not set(fields) <= set(kind.__struct_fields__):
            raise DeclarationError(f"Name the secret fields of {name}: {', '.join(kind.__struct_fields__)}.")
        if not all(end in rules.actions for end in ends):
            raise DeclarationError("`until` takes actions of this game. For a condition, use `hidden_from`.")
        if hint is not None and not callable(hint):
            raise DeclarationError("`hint` is a function: hint=lambda room, action: len(action.word).")
        self.secrets.append(Secret(kind, fields, hidden_from, ends, vary, hint))


def is_playhalls(kind: type) -> bool:
    return kind.__module__.startswith(("playhall.core.", "playhall.social."))
