"""Applying one action to a room's state, and noting who hears of it."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import Reader
from playhall.core.declare.declarations import ALL, Action, Addressees, PlayerId
from playhall.core.declare.dispatch import ActionRule, Reducer
from playhall.core.declare.slices import AnySlice, RoomState
from playhall.core.declare.values import read_exactly, stored_form
from playhall.core.members.roster import members

Changed: TypeAlias = dict[str, AnySlice[Any]]
Audience: TypeAlias = frozenset[PlayerId] | None  # None is everyone.

NOBODY: frozenset[PlayerId] = frozenset()


class Effect:
    """An applied action, with who is told of it and who of those gets its fields."""

    __slots__ = ("action", "name", "readers", "told")

    def __init__(self, name: str, action: Action, told: Audience, readers: Audience) -> None:
        self.name = name
        self.action = action
        self.told = told
        self.readers = readers


class ImpureReducer(Exception):
    """A reducer that replay could not rely on."""


def reduce_action(
    state: RoomState,
    rule: ActionRule,
    action: Action,
    to: Addressees | None,
    changed: Changed,
    check_purity: bool,
) -> Effect:
    """Replace slices in `state`, which the caller owns, and add them to `changed`."""
    told: Audience = NOBODY
    readers: Audience = None
    for reducer in rule.reducers:
        piece, name = reducer.slice, reducer.name
        if reducer.private:
            for owner in _owners(state, reducer, action):
                players = players_of(state, piece, owner)
                # With copies of several owners, only those who own them all may see the fields.
                readers = players if readers is None else readers & players
                if owner is not None and _reduce_copy(state, reducer, owner, action, check_purity):
                    changed[name] = piece
                    told = None if told is None else told | players
            continue
        old = state[name]
        doubted = check_purity and piece is not members
        new = _run_checked(reducer, old, action) if doubted else reducer.reduce(old, action)
        if new is not old:
            if type(new) is not reducer.kind:
                raise _wrong_type(reducer, new)
            state[name] = new
            changed[name] = piece
            if reducer.tells_all and new != old:
                told = None
    if to is None:
        return Effect(rule.name, action, told, NOBODY if rule.secret else readers)
    if to == ALL:
        return Effect(rule.name, action, None, None)
    readers = frozenset(to)
    return Effect(rule.name, action, None if told is None else told | readers, readers)


def owner_for(state: RoomState, piece: AnySlice[Any], player: PlayerId | None) -> str | None:
    """Whose copy of a private slice this viewer sees."""
    if piece.team_of is None or player is None:
        return player
    return piece.team_of(Reader(state), player) if player in state["members"].people else None


def players_of(state: RoomState, piece: AnySlice[Any], owner: str | None) -> frozenset[PlayerId]:
    if owner is None:
        return NOBODY
    if piece.team_of is None:
        return frozenset((owner,))
    return frozenset(player for player in state["members"].people if owner_for(state, piece, player) == owner)


def _owners(state: RoomState, reducer: Reducer, action: Any) -> Iterable[str | None]:
    piece = reducer.slice
    if reducer.every:
        seated = (owner_for(state, piece, player) for player in state["members"].seats)
        return dict.fromkeys((*state[piece.name], *seated))
    if piece.team_of is not None and "team" in action.__struct_fields__:
        return (action.team,)
    return (owner_for(state, piece, action.player),)


def _reduce_copy(state: RoomState, reducer: Reducer, owner: str, action: Action, check_purity: bool) -> bool:
    piece = reducer.slice
    if not isinstance(owner, str):
        raise TypeError(f"The owner of a copy of `{piece.name}` must be a string, not {owner!r}.")
    copies, old = state[piece.name], piece.copy_in(state, owner)
    new = _run_checked(reducer, old, action) if check_purity else reducer.reduce(old, action)
    if type(new) is not piece.kind:
        raise _wrong_type(reducer, new)
    if new == old:
        return False
    # Blank copies are not kept, so a long-lived room does not grow with everyone who passed through.
    state[piece.name] = copies.delete(owner) if new == piece.kind() else copies.set(owner, new)
    return True


def _wrong_type(reducer: Reducer, value: object) -> TypeError:
    return TypeError(
        f"The reducer `{reducer.reduce.__name__}` returned {type(value).__name__}. "
        f"It must return a {reducer.slice.kind.__name__}, such as replace(state, ...)."
    )


def _run_checked(reducer: Reducer, old: Any, action: Action) -> Any:
    """Run a reducer on copies first, so that one which mutates is caught and harms nothing."""
    name, piece = reducer.reduce.__name__, reducer.slice
    copies = read_exactly(piece.kind, encode(old)), decoder(type(action))(encode(action))
    untouched = encode(copies)
    trial = reducer.reduce(*copies)
    if encode(copies) != untouched:
        raise ImpureReducer(f"The reducer `{name}` mutates its arguments. Build a new value with replace().")
    new = reducer.reduce(old, action)
    if type(new) is not reducer.slice.kind:
        raise _wrong_type(reducer, new)
    # Transient state is only sent, and a viewer cannot tell a list from a tuple.
    stored = stored_form(piece.kind, new, piece.name, exact=not piece.transient)
    stored_trial, read = encode(trial), decoder(piece.kind)
    if stored != stored_trial and read(stored) != read(stored_trial):
        raise ImpureReducer(
            f"The reducer `{name}` gives different results for the same input. "
            "Draw chance and time in the handler, and put the outcome in the action."
        )
    return new
