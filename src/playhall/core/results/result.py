"""A result and a "your turn", as an author's functions and a host's hook get them."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from playhall.core.declare.declarations import Action, PlayerId

D = TypeVar("D")


class PlayhallResult(Action, omit_defaults=True):
    """Gives a result while the game goes on, as at the end of a round. No viewer is told of it."""

    places: dict[PlayerId, int]  # 1 is the best, and equal numbers are a tie.
    teams: tuple[tuple[PlayerId, ...], ...] = ()
    details: Any = None
    history: bool = True  # Whether it shows among a player's finished games.


class Participant(Struct, frozen=True, omit_defaults=True):
    name: str
    place: int  # One more than the number of players or teams that did better.
    won: bool = False
    left: bool = False
    bot: bool = False
    team: int | None = None  # Its index in `teams`.
    rating: int | None = None  # After this result, if it was rated.
    change: int | None = None


class Result(Struct, Generic[D], frozen=True, omit_defaults=True, tag="result"):
    game: str
    room: str
    players: dict[PlayerId, Participant]  # The best first.
    details: D
    at_unix: float
    day: str  # In UTC, such as "2031-05-17".
    queue: str | None = None  # If a queue matched the players: its preset, or "" for the default one.
    replay: str | None = None  # A path on the server.
    history: bool = True
    version: int = 1  # Of the game.
    id: int = 0  # Given when it is counted. No other result or turn has it.

    @property
    def rated(self) -> bool:
        return any(each.rating is not None for each in self.players.values())


class YourTurn(Struct, frozen=True, omit_defaults=True, tag="your_turn"):
    """A room has begun to wait for this player."""

    game: str
    room: str
    player: PlayerId
    name: str
    online: bool
    at_unix: float
    link: str  # A path on the server.
    id: int = 0
