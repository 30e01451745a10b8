"""What a room knows of its people's profiles and ratings, and whose it is waiting to read."""

from collections.abc import Callable
from typing import Any, Generic

import msgspec

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import Reader, Room
from playhall.core.declare.declarations import (
    Action,
    Actions,
    DeclarationError,
    PlayerId,
    ServerCommand,
    State,
    field,
    replace,
    require,
)
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.rules import checked_decoder, parameter_types
from playhall.core.declare.slices import S, Slice
from playhall.core.declare.versions import Upgrade, UpgradeT, upcaster_wanted
from playhall.core.members.roster import CameBack, Finished, Joined, Left
from playhall.core.results.result import PlayhallResult, Result
from playhall.core.results.today import today


class NewerProfile(Exception):
    """A later version of the game wrote it."""


class StoredProfile(State):
    """It stays JSON inside rooms too, so one upcaster serves their logs and the profile itself."""

    version: int
    json: str


class PlayerRecord(State):
    profile: StoredProfile | None = None
    rating: int | None = None


class PlayhallRecords(State):
    known: Map[PlayerId, PlayerRecord] = field(default_factory=Map)
    wanted: dict[PlayerId, int] = {}  # With the number of the request, so that a late answer is seen.
    requests: int = 0


class PlayhallRecordsWanted(Action):
    players: tuple[PlayerId, ...]


class PlayhallRecordRead(Action):
    """A player's profile and rating have come in: after they arrive, and after each result. It is secret."""

    player: PlayerId
    record: PlayerRecord


class PlayhallTellRecords(ServerCommand):
    requests: dict[PlayerId, int]
    records: dict[PlayerId, PlayerRecord]


records = Slice(PlayhallRecords, "server", transient=False)


def reduce_records(
    state: PlayhallRecords, action: PlayhallRecordsWanted | PlayhallRecordRead | Left
) -> PlayhallRecords:
    if isinstance(action, PlayhallRecordsWanted):
        request = state.requests + 1
        return replace(state, wanted=state.wanted | dict.fromkeys(action.players, request), requests=request)
    player = action.player
    known = state.known.delete(player) if isinstance(action, Left) else state.known.set(player, action.record)
    return replace(state, known=known, wanted={who: n for who, n in state.wanted.items() if who != player})


def want_records(room: Room, action: Joined | CameBack | Finished | PlayhallResult) -> Actions:
    if isinstance(action, Joined | CameBack):
        named: tuple[PlayerId, ...] = (action.player,)
    else:
        named = tuple(dict.fromkeys((*action.places, *(room.seats if isinstance(action, Finished) else ()))))
    people = room.members.people
    if players := tuple(player for player in named if player in people and people[player].bot is None):
        yield PlayhallRecordsWanted(players)


def tell_records(room: Room, command: PlayhallTellRecords) -> Actions:
    for player, record in command.records.items():
        if room[records].wanted.get(player) == command.requests[player]:
            yield PlayhallRecordRead(player, record)


def wait_for_records(room: Reader) -> None:
    """So that the handlers of `Started` can read them. Where no server has named the room, none will come."""
    missing = room[today].room and any(player in room[records].wanted for player in room.seats)
    require(not missing, "reading_records", "The players' records are still being read. Try again.")


class Records:
    """Reads what a room has been told of its people."""

    def ready(self, room: Reader, player: PlayerId) -> bool:
        """Whether the player's record has come in, and includes every result of this room."""
        return player in room[records].known and player not in room[records].wanted

    def rating(self, room: Reader, player: PlayerId) -> int | None:
        """In this room's queue, or else the default one. None before a first rated game."""
        return room[records].known.get(player, PlayerRecord()).rating


class Profiles(Records, Generic[S]):
    """A value for each player of a game, which outlasts rooms."""

    def __init__(self, kind: type[S], version: int) -> None:
        if not (isinstance(kind, type) and issubclass(kind, State)):
            raise DeclarationError(f"A profile is declared with a subclass of State, not {kind!r}.")
        if not (isinstance(version, int) and version >= 1):
            raise DeclarationError(f"`version` is a whole number from 1 up, not {version!r}.")
        try:
            checked_decoder(kind)(encode(kind()))
        except (TypeError, msgspec.ValidationError) as error:
            raise DeclarationError(
                f"Give every field of the profile {kind.__name__} a default of its own type: {error}"
            ) from None
        self.kind = kind
        self.version = version
        self.reducers: list[Callable[[S, Result[Any], PlayerId], S]] = []
        self._upgrades: dict[int, Upgrade] = {}

    def of(self, room: Reader, player: PlayerId) -> S:
        """The player's profile. It is blank for a bot, and until it has come in."""
        return self.read(room[records].known.get(player, PlayerRecord()).profile)

    def reducer(
        self, reduce: Callable[[S, Result[Any], PlayerId], S]
    ) -> Callable[[S, Result[Any], PlayerId], S]:
        """Run this pure function once for each person in each result."""
        parameter_types(reduce, "profile, result, player")
        self.reducers.append(reduce)
        return reduce

    def upcast(self, *, version: int) -> Callable[[UpgradeT], UpgradeT]:
        """Bring a profile's JSON, as `version` stored it, forward to the next version."""
        if not 1 <= version < self.version:
            raise DeclarationError(
                f"An upcaster from version {version} needs results.profiles(version={version + 1}) or later."
            )

        def declare(upgrade: UpgradeT) -> UpgradeT:
            self._upgrades[version] = upgrade
            return upgrade

        return declare

    def read(self, stored: StoredProfile | None) -> S:
        """Raises `NewerProfile`, or what a missing or faulty upcaster leads to."""
        if stored is None:
            return self.kind()
        if stored.version > self.version:
            raise NewerProfile(f"a profile has version {stored.version}, and this is version {self.version}")
        json = stored.json.encode()
        for step in range(stored.version, self.version):
            if step in self._upgrades:
                upgraded = self._upgrades[step](msgspec.json.decode(json))
                if upgraded is None:  # Taken for a blank profile, it would be stored over the real one.
                    raise TypeError(
                        f"The profiles' upcaster from version {step} returned None. "
                        "Return the new JSON, or {} to start afresh"
                    )
                json = encode(upgraded)
        try:
            profile: S = decoder(self.kind)(json)
        except msgspec.ValidationError as error:
            remedy = upcaster_wanted(stored.version, self.version)
            raise TypeError(
                f"A stored profile no longer fits {self.kind.__name__}: {error}. {remedy}"
            ) from None
        return profile
