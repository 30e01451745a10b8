"""What a game's functions are handed to read the room with."""

from collections.abc import Callable, Container, Mapping
from random import Random
from typing import Any, TypeAlias, TypeVar, overload

from playhall.core.declare.declarations import DISPLAY, Command, PlayerId, State
from playhall.core.declare.slices import AnySlice, DerivedSlice, PrivateSlice, RoomState, S, Slice
from playhall.core.members.roster import Members, bans, members

TeamOf: TypeAlias = Callable[["Reader", PlayerId], str | None]
Sample: TypeAlias = Mapping[AnySlice[Any], State | Mapping[str, State]]  # A private slice's are by owner.
CommandT = TypeVar("CommandT", bound=Command)

MOVES = "$moves"  # The key of the legal moves in a player's view. No slice can have this name.


class Reader:
    """The room's state alone. Deadlines, jobs and teams are derived from it."""

    __slots__ = ("_state",)

    def __init__(self, state: RoomState) -> None:
        self._state = state

    @overload
    def __getitem__(self, key: Slice[S] | DerivedSlice[S]) -> S: ...
    @overload
    def __getitem__(self, key: tuple[PrivateSlice[S], str]) -> S: ...
    @overload
    def __getitem__(self, key: tuple[DerivedSlice[S], PlayerId | None]) -> S: ...
    @overload
    def __getitem__(self, key: PrivateSlice[S]) -> Mapping[str, S]: ...
    def __getitem__(self, key: Any) -> Any:
        """`room[slice]`, or `room[private, owner]`. `room[private]` has the copies that are not blank."""
        try:
            if type(key) is tuple:
                piece, owner = key
                team_of = piece.team_of
                return piece.copy_in(self._state, self._team(team_of, owner) if team_of else owner)
            return self._state[key.name]
        except (AttributeError, KeyError):
            piece = _slice_in(key[0] if type(key) is tuple else key)
            if not isinstance(piece, DerivedSlice):
                if type(key) is tuple and piece.visibility != "private":
                    raise _no_copies(piece) from None
                raise
        return self._derive(piece, key[1:] if type(key) is tuple else ())

    def _derive(self, piece: DerivedSlice[S], viewer: tuple[PlayerId | None, ...]) -> S:
        if piece.given == "view":
            raise TypeError(f"`{piece.name}` is derived from a player's view, so the rules cannot read it.")
        if piece.given == "room" and viewer:
            raise _no_copies(piece)
        if piece.given == "viewer" and not viewer:
            raise TypeError(f"`{piece.name}` differs by viewer. Read room[{piece.name}, player].")
        people = self.members.people
        return piece.derive(Reader(self._state), *[who if who in people else None for who in viewer])

    def _team(self, team_of: TeamOf, name: str) -> str | None:
        """A player stands for their team, unless a team is named after them."""
        people = self.members.people
        is_player = name in people and all(team_of(self, player) != name for player in people)
        return team_of(self, name) if is_player else name

    @property
    def members(self) -> Members:
        return self[members]

    @property
    def seats(self) -> tuple[PlayerId, ...]:
        """The seated players, in order."""
        seats: tuple[PlayerId, ...] = self._state["members"].seats
        return seats

    def origin_of(self, player: PlayerId) -> str | None:
        """A tag that a translator's guests share if they come from one address. Others have none."""
        return self[bans].origins.get(player)

    def after(self, player: PlayerId | None, among: Container[PlayerId] | None = None) -> PlayerId:
        """The next player round the table, of those `among` if given; the first, after one with no seat."""
        seats = self.seats
        start = seats.index(player) + 1 if player in seats else 0
        for seat in seats[start:] + seats[:start]:
            if among is None or seat in among:
                return seat
        raise LookupError("room.after() found nobody in a seat to give the turn to.")


class Room(Reader):
    """What timers, lifecycle handlers and server commands get: state, the clock and chance."""

    __slots__ = ("now", "random")
    now: float
    random: Random

    def inputs(self, kind: type[CommandT]) -> Mapping[PlayerId, CommandT]:
        """In a tick, the input of each seated player who has one in this step. Elsewhere it is empty."""
        raise TypeError(f"{kind.__name__} is not this game's input. Declare it with game.inputs(...).")

    def seen_by(self, player: PlayerId) -> Reader:
        """The room as it was on that player's screen when they gave their latest input."""
        return self


class Context(Room):
    """What a command's handler gets: the room, and the player who asks."""

    __slots__ = ("player",)
    player: PlayerId


class PlayerView:
    """What one player sees: a private slice is their own copy, and a server slice is absent."""

    __slots__ = ("_view", "on_display", "player")

    def __init__(self, view: RoomState, player: PlayerId) -> None:
        self._view = view
        self.on_display = player == DISPLAY
        # Empty for a viewer who is not in the room, as on a display or in a replay.
        self.player = "" if self.on_display else player

    def __getitem__(self, key: AnySlice[S]) -> S:
        if type(key) is Slice and key.visibility == "common":
            value: S = self._view[key.name]
            return value
        return read_view(self._view, key)

    @property
    def members(self) -> Members:
        table: Members = self._view["members"]
        return table

    @property
    def seats(self) -> tuple[PlayerId, ...]:
        seats: tuple[PlayerId, ...] = self._view["members"].seats
        return seats

    @property
    def moves(self) -> tuple[Command, ...]:
        """The player's legal moves."""
        moves: tuple[Command, ...] = self._view[MOVES]
        return moves


class BotView(PlayerView):
    """What a bot gets: its own seat's view, and chance."""

    def __init__(self, view: RoomState, player: PlayerId, random: Random) -> None:
        super().__init__(view, player)
        self.random = random


def read_view(view: RoomState, key: AnySlice[S]) -> S:
    """A slice as one player sees it."""
    if isinstance(key, tuple):
        raise TypeError("A player sees only their own copy of a private slice. Leave the owner out.")
    if _slice_in(key).visibility == "server":
        raise KeyError(
            f"A player or bot cannot see the server slice `{key.name}`. "
            "Show what they may know of it in a @game.derived slice."
        )
    value: S = view[key.name]
    return value


def _no_copies(piece: AnySlice[Any]) -> TypeError:
    return TypeError(f"`{piece.name}` has no copy per player. Read room[{piece.name}].")


def _slice_in(key: object) -> AnySlice[Any]:
    if isinstance(key, AnySlice):
        return key
    given = f"the class {key.__name__}" if isinstance(key, type) else repr(key)
    raise TypeError(
        f"State is read with what game.common, game.private or game.server returned, not with {given}."
    ) from None
