"""The slices that every room has: who is here and seated, and who may not come back yet."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from playhall.core.declare.declarations import Action, PlayerId, State, field, replace
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.slices import Slice

Color: TypeAlias = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", max_length=7)]


class Member(State):
    name: str
    color: str
    online: bool = False
    offline_at: float | None = None
    bot: str | None = None  # The bot's level.
    account: bool = False  # The host's site vouches for the name.
    owner: bool = False
    ready: bool = False


class Members(State):
    people: Map[PlayerId, Member] = field(default_factory=Map)  # In order of arrival.
    seats: tuple[PlayerId, ...] = ()
    phase: Literal["waiting", "playing", "finished"] = "waiting"
    winners: tuple[PlayerId, ...] = ()
    round: int = 0  # How many times the game has started.
    owned: bool = False
    listed: bool = False
    matched: bool = False  # Made by the queue, for the players who were seated then.


class Bans(State):
    until: dict[str, float] = {}  # By player or origin.
    origins: dict[PlayerId, str] = {}  # Of the members who have one.


members = Slice(Members, "common", transient=False)
bans = Slice(Bans, "server", transient=False)


class Created(Action):
    owned: bool
    listed: bool
    matched: bool


class Configured(Action):
    """Changes some of the game's settings."""

    values: dict[str, Any]


class Joined(Action):
    player: PlayerId
    member: Member


class Seated(Action):
    player: PlayerId


class WentOffline(Action):
    player: PlayerId
    at: float


class CameBack(Action):
    player: PlayerId


class Left(Action):
    player: PlayerId
    name: str
    seated: bool


class Readied(Action):
    player: PlayerId


class Renamed(Action):
    player: PlayerId
    name: str
    color: str
    old_name: str = ""


class OwnerChanged(Action):
    player: PlayerId
    owner: bool


class Kicked(Action):
    """Removes a player, who cannot come back for that many seconds."""

    player: PlayerId
    seconds: float = 600.0


class Banned(Action):
    player: PlayerId
    at: float
    until: float


class OriginNoted(Action):
    """Where a guest who cannot keep an identity comes from; None once they have left. It is secret."""

    player: PlayerId
    origin: str | None


class Started(Action):
    pass


class Finished(Action):
    """Ends the game. No winners means a draw."""

    winners: tuple[PlayerId, ...] = ()


def _edit(state: Members, player: PlayerId, **changes: Any) -> Members:
    if player not in state.people:
        return state
    return replace(state, people=state.people.set(player, replace(state.people[player], **changes)))


def reduce_people(
    state: Members, action: Joined | WentOffline | CameBack | Readied | Renamed | OwnerChanged
) -> Members:
    match action:
        case Joined(player, member):
            return replace(state, people=state.people.set(player, member))
        case WentOffline(player, at):
            return _edit(state, player, online=False, offline_at=at)
        case CameBack(player):
            return _edit(state, player, online=True, offline_at=None)
        case Readied(player):
            return _edit(state, player, ready=True)
        case Renamed(player, name, color):
            return _edit(state, player, name=name, color=color)
        case OwnerChanged(player, owner):
            return _edit(state, player, owner=owner)


def reduce_table(state: Members, action: Created | Seated | Left | Started | Finished) -> Members:
    match action:
        case Created(owned, listed, matched):
            return replace(state, owned=owned, listed=listed, matched=matched)
        case Seated(player):
            return replace(state, seats=(*state.seats, player))
        case Left(player):
            seats = tuple(seated for seated in state.seats if seated != player)
            return replace(state, people=state.people.delete(player), seats=seats)
        case Started():
            for player in state.seats:
                state = _edit(state, player, ready=False)
            return replace(state, phase="playing", winners=(), round=state.round + 1)
        case Finished(winners):
            return replace(state, phase="finished", winners=winners)


def record_ban(state: Bans, action: Banned) -> Bans:
    current = {player: until for player, until in state.until.items() if until > action.at}
    barred = (action.player, state.origins.get(action.player, action.player))
    return replace(state, until=current | dict.fromkeys(barred, action.until))


def record_origin(state: Bans, action: OriginNoted) -> Bans:
    others = {player: origin for player, origin in state.origins.items() if player != action.player}
    return replace(state, origins=others | ({action.player: action.origin} if action.origin else {}))
