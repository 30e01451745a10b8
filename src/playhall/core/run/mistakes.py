"""Recognising an author's usual slips while the rules run, and naming the remedy."""

from collections.abc import Callable, Generator, Iterable
from inspect import isgenerator
from types import MethodType
from typing import Any, NoReturn, TypeAlias

from playhall.core.declare.context import Context, Reader
from playhall.core.declare.declarations import Action, Addressed, Command, Replacement, ServerCommand
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import AnySlice
from playhall.core.members.roster import Finished

Report: TypeAlias = Callable[[str, BaseException | None], None]


class Overdue(BaseException):
    """Raised into a game's code that has passed the time limit. Its own `except Exception` lets it by."""

    def __str__(self) -> str:
        return "It passed the time limit, and was stopped here. End the loop, or move slow work into a job."


FAULTS = (Exception, SystemExit, Overdue)  # What the engine catches around a game's code.


def strictly(yielded: Any) -> Generator[Any, None, None]:
    """A handler's actions. Python would drop one that is returned in place of being yielded."""
    returned = (
        yielded if isinstance(yielded, Action | Addressed | Replacement) else (yield from yielded or ())
    )
    if isinstance(returned, Replacement):
        raise TypeError(f"A handler returned {returned.name}.set(...), which does nothing. Yield it.")
    if isinstance(returned, Addressed):
        returned = returned.action
    if isinstance(returned, Action):
        handler = f"`{yielded.__name__}`" if isgenerator(yielded) else "A handler"
        name = type(returned).__name__
        raise TypeError(f"{handler} returned {name}, which does nothing. Write `yield {name}(...)`.")


def blame(yielded: Iterable[Any] | None, error: Exception) -> NoReturn:
    """Raise an error at the handler's `yield`, so that the traceback shows the author's line."""
    if isgenerator(yielded):
        yielded.throw(error)
    raise error


def not_an_action(value: object) -> TypeError:
    name = type(value).__name__
    if isinstance(value, Action):
        remedy = "which this game does not know. Give it a reducer, or put @game.action on its class"
    elif isinstance(value, type):
        name, remedy = value.__name__, f"the class itself. Write `yield {value.__name__}(...)`"
    elif isinstance(value, Command | ServerCommand):
        remedy = "which is a command. Yield an Action that says what happened"
    elif isgenerator(value) or isinstance(value, list | tuple):
        name, remedy = f"a {name}", "as if it were one action. Write `yield from`"
    else:
        remedy = "which is not an Action"
    return TypeError(f"A handler yielded {name}, {remedy}.")


def team_among(names: Iterable[str], room: Reader, rules: Rules) -> TypeError | None:
    """The error for a team's name where players are wanted, which would reach or reward nobody."""
    people = room.members.people
    for name in names:
        if name not in people and name in _teams(room, rules):
            return TypeError(f"{name!r} is a team. Name its players, such as those of room.seats in it.")
    return None


def wrong_owner(action: Action, room: Reader, rules: Rules) -> TypeError | None:
    """The error for a team in an action's `player` or the reverse, which changes a copy that nobody sees."""
    player, team = getattr(action, "player", None), getattr(action, "team", None)
    if isinstance(team, str) and team in room.members.people and team not in _teams(room, rules):
        return TypeError(
            f"{type(action).__name__}.team holds the player {team!r}. Give it their team's name."
        )
    return team_among([player], room, rules) if isinstance(player, str) else None


def _teams(room: Reader, rules: Rules) -> set[str | None]:
    people = room.members.people
    return {piece.team_of(room, who) for piece in rules.team_slices if piece.team_of for who in people}


def bad_ending(action: Finished, room: Reader, rules: Rules) -> TypeError | None:
    if room.members.phase == "finished":
        return TypeError(
            "The game has already finished, and this would replace its winners. "
            'Yield Finished only while room.members.phase is "playing".'
        )
    return team_among(action.winners, room, rules)


def with_remedies(report: Report) -> Report:
    """A report that adds a note to those of Python's own errors whose cause is plain."""
    return MethodType(_explain, report)  # The smallest way to bind an argument, and every room has one.


def _explain(report: Report, message: str, error: BaseException | None) -> None:
    remedy = _remedy(error) if error is not None else None
    if error is not None and remedy and remedy not in getattr(error, "__notes__", ()):
        error.add_note(remedy)
    report(message, error)


def _remedy(error: BaseException) -> str | None:
    if isinstance(error, TypeError) and str(error).endswith("not 'Slice'"):
        return "Something else was passed in place of the room. It comes first: scores.award(room, player)."
    if not isinstance(error, AttributeError):
        return None
    match error.obj:
        case AnySlice() as piece:
            owner = ", player" * (piece.visibility == "private")
            return f"A slice is read through the room: room[{piece.name}{owner}].{error.name}"
        case Context() if error.name == "player":
            return "Only a player's command has room.player. Take the player from the action or the state."
        case Map():
            return "If this is a private slice, say whose copy to read: room[slice, player]."
    if str(error).startswith("immutable type"):
        return "State is never changed in place. A reducer returns replace(state, field=value)."
    return None
