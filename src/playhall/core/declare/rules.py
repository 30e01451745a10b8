"""The tables that a game's declarations fill in, and the checks that reject a bad one at import."""

import inspect
import typing
from collections.abc import Awaitable, Callable, Iterable
from types import UnionType
from typing import Any, NamedTuple

import msgspec

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import BotView, PlayerView, Reader, Sample
from playhall.core.declare.declarations import (
    Action,
    Actions,
    Command,
    DeclarationError,
    ServerCommand,
    State,
)
from playhall.core.declare.dispatch import ActionRule, CommandRule, Handler, Reducer
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.slices import AnySlice, DerivedSlice, slice_name
from playhall.core.declare.stepping import InputRule, TickRule
from playhall.core.declare.versions import Versioned, new_engine
from playhall.core.members.roster import Configured

_COMPOUND_TYPES = (msgspec.inspect.TupleType, msgspec.inspect.VarTupleType, msgspec.inspect.StructType)


class TimerRule(NamedTuple):
    name: str
    deadline: Callable[[Reader], float | None]
    handle: Callable[[Any], Actions | None]


class JobRule(NamedTuple):
    name: str
    wanted: Callable[[Reader], object]
    run: Callable[[Any], ServerCommand | Awaitable[ServerCommand]]
    input_kind: Any
    seconds: float
    is_async: bool
    pure: bool
    retries: int | None  # None: for as long as it is wanted.
    on_failure: Callable[[Any, str], ServerCommand] | None


class BotRule(NamedTuple):
    level: str
    when: Callable[[BotView], object]
    choose: Callable[[BotView], Command | None]
    pause_seconds: float
    seconds: float


class MovesRule(NamedTuple):
    kinds: tuple[type[Command], ...]
    list_moves: Callable[[PlayerView], Iterable[Command]] | None  # None to try every candidate.
    sent: bool = True  # To each player's client.


class RoundsRule(NamedTuple):
    number: Callable[[Reader], int]
    playing: Callable[[Reader], object]


class Rules:
    def __init__(self) -> None:
        self.slices: dict[str, AnySlice[Any]] = {}
        self.common: set[str] = set()  # The names of those that everyone sees.
        self.derived: dict[str, DerivedSlice[Any]] = {}
        self.team_slices: list[AnySlice[Any]] = []
        self.actions: dict[type, ActionRule] = {}
        self.actions_by_name: dict[str, ActionRule] = {}
        self.commands: dict[str, CommandRule] = {}
        self.server_commands: dict[str, CommandRule] = {}
        self.timers: list[TimerRule] = []  # The first is the built-in one that removes absent members.
        self.jobs: dict[str, JobRule] = {}
        self.bots: dict[str, BotRule] = {}
        self.sampler: Callable[[BotView], Sample] | None = None
        self.take_over: str | None = None  # The level of the bot that gets a leaver's seat.
        self.moves: MovesRule | None = None
        self.candidates: dict[type[Command], tuple[Command, ...]] | None = None  # Listed when first needed.
        self.rounds: RoundsRule | None = None
        self.may_hold_seats = False
        self.party = False  # Whether displays are among its viewers.
        self.tick: TickRule | None = None
        self.inputs: InputRule | None = None
        self.engine = new_engine()
        self.add_ons = {self.engine.name: self.engine}  # The engine is versioned like one.
        # As they are stored: None while all are at their first version.
        self.add_on_versions: dict[str, int] | None = None
        self._note_versions()

    def add_add_on(self, add_on: Versioned, kinds: Iterable[type]) -> None:
        if add_on.name in self.add_ons:
            raise DeclarationError(f"This game already has the add-on {add_on.name!r}.")
        for kind in kinds:
            if not (isinstance(kind, type) and issubclass(kind, Action | State)):
                raise DeclarationError(f"An add-on owns subclasses of Action and State, not {kind!r}.")
            add_on.names.add(kind.__name__ if issubclass(kind, Action) else slice_name(kind))
        self.add_ons[add_on.name] = add_on
        self._note_versions()

    def _note_versions(self) -> None:
        versions = {name: each.version for name, each in self.add_ons.items() if each.version > 1}
        self.add_on_versions = versions or None

    def add_on_of(self, name: str) -> Versioned | None:
        """The owner of a stored action or slice; None for the game's own."""
        return next((add_on for add_on in self.add_ons.values() if name in add_on.names), None)

    def add_slice(self, piece: AnySlice[Any]) -> None:
        kind = piece.kind
        if piece.name in self.slices or piece.name in self.derived:
            raise DeclarationError(f"This game already has a slice named `{piece.name}`. Rename the class.")
        if piece.transient and piece.team_of:
            raise DeclarationError(f"`{piece.name}` cannot be both transient and per team. Drop one of them.")
        if piece.sample_seconds is not None and not (piece.transient and piece.sample_seconds >= 0.1):
            raise DeclarationError(f"To sample `{piece.name}`, give transient=True and at least 0.1 seconds.")
        decode = checked_decoder(kind)
        try:
            decode(encode(kind()))
        except (TypeError, msgspec.ValidationError) as error:
            raise DeclarationError(
                f"Give every field of the slice {kind.__name__} a default of its own type: {error}"
            ) from None
        if isinstance(piece, DerivedSlice):
            self.derived[piece.name] = piece
        else:
            self.slices[piece.name] = piece
        if piece.visibility == "common":
            self.common.add(piece.name)
        if _is_built_in(kind):
            self.engine.names.add(piece.name)
        if piece.team_of:
            self.team_slices.append(piece)

    def action(self, kind: type[Action]) -> ActionRule:
        if kind not in self.actions:
            name = kind.__name__
            if name in self.actions_by_name:
                other = self.actions_by_name[name].kind.__module__
                raise DeclarationError(f"An action named {name} already exists, in {other}. Rename yours.")
            self.actions[kind] = self.actions_by_name[name] = ActionRule(name, kind, checked_decoder(kind))
            if _is_built_in(kind) and kind is not Configured:  # That one holds the game's own settings.
                self.engine.names.add(name)
        return self.actions[kind]

    def add_reducer(
        self, piece: AnySlice[Any], reduce: Callable[[Any, Any], Any], every: bool, secret: bool = True
    ) -> None:
        """Without `secret`, a server slice may follow an action without hiding its fields from viewers."""
        if inspect.isgeneratorfunction(reduce):
            raise DeclarationError(f"The reducer `{reduce.__name__}` must return the new state, not yield.")
        form = "state, action: SomeAction"
        state_kind = parameter_types(reduce, form)[0]
        for other in self.slices.values():
            if other.kind is state_kind and not issubclass(piece.kind, other.kind):
                raise DeclarationError(
                    f"`{reduce.__name__}` takes a {other.kind.__name__}, so decorate it with "
                    f"@{other.name}.reducer, not @{piece.name}.reducer."
                )
        for kind in annotated_kinds(reduce, form, Action):
            rule = self.action(kind)
            if piece.transient and _is_built_in(kind):
                raise DeclarationError(
                    f"{rule.name} is stored, so it cannot change the transient `{piece.name}`. "
                    "Yield an action of your own from a @game.on handler."
                )
            if rule.reducers and rule.transient != piece.transient:
                raise DeclarationError(
                    f"{rule.name} has reducers on both a transient and a stored slice. Split it in two."
                )
            owner_fields = {"player", "team"} if piece.team_of else {"player"}
            if piece.visibility == "private" and not every and not owner_fields & {*kind.__struct_fields__}:
                if "team" in kind.__struct_fields__:
                    raise DeclarationError(
                        f"{rule.name} names a team, but `{piece.name}` has a copy per player. "
                        f"Declare it as game.private({piece.kind.__name__}, team=team_of)."
                    )
                raise DeclarationError(
                    f"{rule.name} needs a `{'` or `'.join(sorted(owner_fields))}` field to say whose copy of "
                    f"`{piece.name}` it changes. To change every copy, use @{piece.name}.reducer_for_all."
                )
            rule.reducers.append(Reducer(piece, reduce, every))
            rule.transient = piece.transient
            rule.secret |= every or (secret and piece.visibility == "server")

    def add_hook(self, handle: Handler) -> None:
        for kind in annotated_kinds(handle, "room, action: SomeAction", Action):
            self.action(kind).hooks.append(handle)

    def add_command(self, handle: Handler, spectators: bool, anytime: bool, transient: bool) -> None:
        for kind in annotated_kinds(handle, "room, command: SomeCommand", Command, ServerCommand):
            name = kind.__name__
            if name in self.commands or name in self.server_commands:
                raise DeclarationError(f"A command named {name} already has a handler. Rename or merge them.")
            self.candidates = None
            table = self.commands if issubclass(kind, Command) else self.server_commands
            table[name] = CommandRule(
                name, kind, checked_decoder(kind), handle, spectators, anytime, transient
            )


def _is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("playhall.core.")


def parameter_types(function: Callable[..., Any], form: str, may_be_async: bool = False) -> list[Any]:
    """The annotation of each parameter, once the function is seen to have the form asked for."""
    name = function.__name__
    if isinstance(function, type):
        raise DeclarationError(
            f"This decorator takes no class. Name {name} in the function's annotation: `def ...({form})`."
        )
    if (inspect.iscoroutinefunction(function) and not may_be_async) or inspect.isasyncgenfunction(function):
        raise DeclarationError(f"`{name}` cannot be async. Move slow work into a @game.job.")
    parameters = inspect.signature(function).parameters
    if len(parameters) != form.count(",") + 1:
        raise DeclarationError(f"Write it as `def {name}({form})`.")
    try:
        hints = typing.get_type_hints(function)
    except NameError as error:
        raise DeclarationError(f"In `{name}`: {error}. Define that class above the function.") from None
    return [hints.get(parameter) for parameter in parameters]


def annotated_kinds(function: Callable[..., Any], form: str, *bases: type) -> tuple[Any, ...]:
    hint = parameter_types(function, form)[-1]
    kinds = typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, UnionType) else (hint,)
    if not all(isinstance(kind, type) and issubclass(kind, bases) and kind not in bases for kind in kinds):
        raise DeclarationError(
            f"Annotate the last parameter of `{function.__name__}` with your subclass of "
            f"{bases[0].__name__}, as in `def {function.__name__}({form})`."
        )
    return kinds


def checked_decoder(kind: Any) -> Callable[[Any], Any]:
    try:
        _check_storable(msgspec.inspect.type_info(kind), {})
        return decoder(kind)
    except (TypeError, NameError) as error:
        raise DeclarationError(f"{getattr(kind, '__name__', kind)} cannot travel as JSON: {error}") from None


def _check_storable(info: object, seen: dict[int, object]) -> None:
    if id(info) in seen:
        return
    if isinstance(info, msgspec.inspect.CustomType):
        if not issubclass(info.cls, Map):
            raise TypeError(f"{info.cls.__name__} is not a known type. Make it a subclass of State.")
        if id(info.cls) not in seen:
            seen[id(info.cls)] = info.cls
            _check_storable(msgspec.inspect.type_info(info.cls.plain_type), seen)
    if isinstance(info, msgspec.inspect.SetType | msgspec.inspect.FrozenSetType):
        raise TypeError("a set's order differs between runs, which breaks replay. Use a tuple.")
    if isinstance(info, msgspec.inspect.DictType) and isinstance(info.key_type, _COMPOUND_TYPES):
        raise TypeError("a key must be a string or a number. For a cell, use one such as y * width + x.")
    if isinstance(info, tuple):
        for part in info:
            _check_storable(part, seen)
    elif isinstance(info, msgspec.inspect.Type | msgspec.inspect.Field):
        seen[id(info)] = info
        for name in info.__struct_fields__:
            _check_storable(getattr(info, name), seen)
