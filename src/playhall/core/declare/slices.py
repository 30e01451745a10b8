"""Handles for a game's slices: what reducers attach to, and what state is read with."""

import re
from collections.abc import Callable
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from playhall.core.declare.declarations import Action, DeclarationError, PlayerId, Replacement, State
from playhall.core.declare.frozen_map import Map

S = TypeVar("S", bound=State)
A = TypeVar("A", bound=Action)

Visibility: TypeAlias = Literal["common", "private", "server", "derived"]
AddReducer: TypeAlias = Callable[["AnySlice[Any]", Callable[[Any, Any], Any], bool], None]
RoomState: TypeAlias = dict[str, Any]  # By slice name; a private slice is a Map from owner to copy.


def slice_name(kind: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind.__name__).lower()


class AnySlice(Generic[S]):
    team_of: Callable[[Any, PlayerId], str | None] | None = None  # It is given a `Reader`.
    off_record = False
    sample_seconds: float | None = None

    def __init__(
        self, kind: type[S], visibility: Visibility, transient: bool, add_reducer: AddReducer | None = None
    ) -> None:
        if not (isinstance(kind, type) and issubclass(kind, State)):
            raise DeclarationError(f"A slice is declared with a subclass of State, not {kind!r}.")
        self.kind = kind
        self.name = slice_name(kind)
        self.visibility = visibility
        self.transient = transient
        self._declare = add_reducer

    def reducer(self, reduce: Callable[[S, A], S]) -> Callable[[S, A], S]:
        """Run this function for the action (or union of actions) that its second parameter names."""
        self._add_reducer(reduce, every=False)
        return reduce

    def _add_reducer(self, reduce: Callable[[S, A], S], every: bool) -> None:
        if self._declare is None:
            raise DeclarationError(
                f"The built-in slice `{self.name}` takes no reducers. Keep the data in a slice of your own."
            )
        self._declare(self, reduce, every)

    def _replacement(self, owner: PlayerId | None, value: S) -> Replacement:
        if not self.transient:
            raise TypeError(
                f"`{self.name}` is stored, so only a reducer changes it. Yield an action, "
                "or declare the slice with transient=True."
            )
        if type(value) is not self.kind:
            raise TypeError(f"{self.name}.set takes a {self.kind.__name__}, not {value!r:.80}.")
        return Replacement(self.name, owner, value)

    def initial(self) -> Any:
        return Map() if self.visibility == "private" else self.kind()

    def copy_in(self, state: RoomState, owner: str | None) -> S:
        """One owner's copy of a private slice."""
        copy: S | None = state[self.name].get(owner)
        return self.kind() if copy is None else copy

    def __repr__(self) -> str:
        return f"<{self.visibility} slice {self.name}>"


class Slice(AnySlice[S]):
    """A common or server slice: one value per room, read as `room[slice]`."""

    def set(self, value: S) -> Replacement:
        """Yield this to replace a transient slice."""
        return self._replacement(None, value)


class PrivateSlice(AnySlice[S]):
    """One copy per player or team, read as `room[slice, owner]`.

    A reducer runs on the copy of the action's `player`, or of its `team`.
    """

    def set(self, player: PlayerId, value: S) -> Replacement:
        """Yield this to replace one player's copy of a transient slice."""
        if not isinstance(player, str):
            raise TypeError(f"The player comes first: {self.name}.set(player, value).")
        return self._replacement(player, value)

    def reducer_for_all(self, reduce: Callable[[S, A], S]) -> Callable[[S, A], S]:
        """Run this function on every copy, as at a new round. Nobody gets that action's fields."""
        self._add_reducer(reduce, every=True)
        return reduce


class DerivedSlice(AnySlice[S]):
    """A function of the state, which viewers get like a slice and nothing stores.

    It is `given` the room, the room and a viewer, or a player's view.
    """

    def __init__(
        self, kind: type[S], derive: Callable[..., S], given: Literal["room", "viewer", "view"]
    ) -> None:
        super().__init__(kind, "derived", transient=False)
        self.derive = derive
        self.given = given

    def _add_reducer(self, reduce: Callable[[S, A], S], every: bool) -> None:
        raise DeclarationError(f"`{self.name}` is derived, so it takes no reducers. Change what it reads.")
