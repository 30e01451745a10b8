"""Declaring what is derived from the state for viewers: derived slices, and legal moves."""

import inspect
import typing
from collections.abc import Callable, Iterable
from types import UnionType
from typing import Any

import msgspec

from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import Command, DeclarationError, State
from playhall.core.declare.finite import every_command
from playhall.core.declare.rules import MovesRule, Rules, parameter_types
from playhall.core.declare.slices import DerivedSlice, S

CANDIDATES_PER_COMMAND_MAX = 1000  # Each is tried, for each player, after each change.
MOVES_SLICE = "playhall_moves"
TRIED_SLICE = "playhall_tried"


def add_derived(rules: Rules, derive: Callable[..., S]) -> DerivedSlice[S]:
    name = derive.__name__
    if inspect.isgeneratorfunction(derive):
        raise DeclarationError(f"`{name}` must return its slice, not yield.")
    per_viewer = len(inspect.signature(derive).parameters) != 1
    first = parameter_types(derive, "room, player" if per_viewer else "room")[0]
    kind: Any = typing.get_type_hints(derive).get("return")
    if not (isinstance(kind, type) and issubclass(kind, State) and kind is not State):
        raise DeclarationError(f"Annotate `{name}` with the subclass of State that it returns: `-> Sight`.")
    if first is PlayerView and per_viewer:
        raise DeclarationError(f"Write it as `def {name}(view: PlayerView)`. The viewer is view.player.")
    piece: DerivedSlice[Any] = DerivedSlice(
        kind, derive, "view" if first is PlayerView else "viewer" if per_viewer else "room"
    )
    rules.add_slice(piece)
    return piece


def add_listed_moves(rules: Rules, list_moves: Callable[[PlayerView], Iterable[Command]], sent: bool) -> None:
    name = list_moves.__name__
    if parameter_types(list_moves, "view: PlayerView")[0] not in (PlayerView, None):
        raise DeclarationError(f"Moves come from what a player sees: `def {name}(view: PlayerView)`.")
    item = next(iter(typing.get_args(typing.get_type_hints(list_moves).get("return"))), None)
    kinds = typing.get_args(item) if typing.get_origin(item) in (typing.Union, UnionType) else (item,)
    if not all(map(_is_command, kinds)):
        raise DeclarationError(
            f"Annotate `{name}` with the commands that it lists: `-> Iterable[Play | Pass]`."
        )
    _add_moves(rules, MovesRule(kinds, list_moves, sent))


def add_tried_moves(rules: Rules, kinds: tuple[Any, ...], sent: bool) -> None:
    if not kinds or not all(map(_is_command, kinds)):
        raise DeclarationError("Put @game.moves on a function, or name commands: game.moves(Play, Pass).")
    for kind in kinds:
        name = kind.__name__
        if name not in rules.commands:
            raise DeclarationError(f"{name} has no handler yet. Call game.moves({name}) below it.")
        if every_command(kind, CANDIDATES_PER_COMMAND_MAX) is None:
            raise DeclarationError(
                f"{name} has more than {CANDIDATES_PER_COMMAND_MAX} values, too many to try. "
                "Bound its fields, or put @game.moves on a function that lists the legal ones."
            )
    _add_moves(rules, MovesRule(tuple(dict.fromkeys(kinds)), None, sent))


def _is_command(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Command) and kind is not Command


def _add_moves(rules: Rules, rule: MovesRule) -> None:
    """Clients get the moves as a derived slice, with a field for each command."""
    if rules.moves is not None:
        raise DeclarationError("This game already has its moves. List all commands in one place.")
    fields: list[Any] = [(kind.__name__, tuple[kind, ...], ()) for kind in rule.kinds]  # type: ignore[valid-type]
    bases: Any = (State,)
    grouped: Any = msgspec.defstruct("PlayhallMoves", fields, bases=bases, module=__name__)

    def moves(view: PlayerView) -> Any:
        legal = view.moves
        if len(rule.kinds) == 1:
            return grouped(legal)
        return grouped(*[tuple([move for move in legal if type(move) is kind]) for kind in rule.kinds])

    if rule.sent:
        rules.derived.pop(TRIED_SLICE, None)
        rules.add_slice(DerivedSlice(grouped, moves, "view"))
    rules.moves, rules.candidates = rule, None


class PlayhallTried(State):
    moves: dict[str, list[Any]] = {}


def send_moves_anyway(rules: Rules) -> None:
    """For a view in Python, until the game sends its moves itself. Not all commands are known yet."""

    def moves(view: PlayerView) -> PlayhallTried:
        legal = view.moves
        return PlayhallTried(
            {kind.__name__: [move for move in legal if type(move) is kind] for kind in move_kinds(rules)}
        )

    if MOVES_SLICE not in rules.derived:
        rules.add_slice(DerivedSlice(PlayhallTried, moves, "view"))


def move_kinds(rules: Rules) -> tuple[type[Command], ...]:
    """The commands that a list of legal moves speaks for."""
    return tuple(candidates(rules)) if rules.moves is None else rules.moves.kinds


def candidates(rules: Rules) -> dict[type[Command], tuple[Command, ...]]:
    """Every value of each kind of move that has few.

    Unless the game names its moves, they are the commands that only seated players send, during play.
    """
    if rules.candidates is None:
        kinds: Iterable[Any] = (
            rule.kind
            for rule in rules.commands.values()
            if not (rule.anytime or rule.spectators or rule.transient)
        )
        listed = {
            kind: every_command(kind, CANDIDATES_PER_COMMAND_MAX)
            for kind in (kinds if rules.moves is None else rules.moves.kinds)
        }
        rules.candidates = {kind: commands for kind, commands in listed.items() if commands is not None}
    return rules.candidates
