"""The slices that every room has: who is here and seated, and who may not come back yet."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from playhall.core.declare.declarations import Action, PlayerId, State, field, replace
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.slices import Slice

BOT_PREFIX = "bot-"  # Of a bot's id. A bot that takes over a seat keeps the person's.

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
    creator: PlayerId | None = None  # Who asked for the room, until they are kicked or demoted.
    casual: bool = False  # Made from the lobby, so it waits for its creator.
    held: tuple[PlayerId, ...] = ()  # Offline past the grace period, and still seated.
    stand_ins: tuple[PlayerId, ...] = ()  # Owners only until the creator is back.
    queue: str = ""  # The preset of the queue that made the room, if it was not the default queue.
    holds_seats: bool = False  # A game over days: nobody loses their seat by being offline.
    grace_seconds: float | None = None  # In place of the game's.


class Bans(State):
    until: dict[str, float] = {}  # By player or origin.
    origins: dict[PlayerId, str] = {}  # Of the members who have one.


members = Slice(Members, "common", transient=False)
bans = Slice(Bans, "server", transient=False)


class Created(Action, omit_defaults=True):
    owned: bool
    listed: bool
    matched: bool
    creator: PlayerId | None = None
    casual: bool = False
    queue: str = ""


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


class PlayhallSeatHeld(Action):
    """In place of `Left`, for someone whose seat outlasts the grace period. An owner stops being one."""

    player: PlayerId


class PlayhallAbsenceAllowed(Action):
    """The room's own terms for those who are offline."""

    holds_seats: bool
    grace_seconds: float | None


class PlayhallTakenOver(Action):
    """In place of `Left`: a bot of this level plays the seat. With None, its player has it back."""

    player: PlayerId
    name: str
    bot: str | None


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


class Finished(Action, omit_defaults=True):
    """Ends the game. No winners means a draw. Without `places`, the winners come first and the rest next."""

    winners: tuple[PlayerId, ...] = field(default_factory=lambda: ())  # Unlike the rest, it is always sent.
    places: dict[PlayerId, int] = {}  # 1 is the best, and equal numbers are a tie.
    teams: tuple[tuple[PlayerId, ...], ...] = ()
    details: Any = None


def _edit(state: Members, player: PlayerId, **changes: Any) -> Members:
    if player not in state.people:
        return state
    return replace(state, people=state.people.set(player, replace(state.people[player], **changes)))


def reduce_people(
    state: Members,
    action: Joined | WentOffline | CameBack | Readied | Renamed | OwnerChanged | PlayhallTakenOver,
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
        case PlayhallTakenOver(player, _, bot):
            return _edit(state, player, bot=bot, online=True, offline_at=None, owner=False)


def reduce_table(
    state: Members, action: Created | Seated | Left | Started | Finished | PlayhallAbsenceAllowed
) -> Members:
    match action:
        case Created(owned, listed, matched, creator, casual, queue):
            return replace(
                state,
                owned=owned,
                listed=listed,
                matched=matched,
                creator=creator,
                casual=casual,
                queue=queue,
            )
        case PlayhallAbsenceAllowed(holds_seats, grace_seconds):
            return replace(state, holds_seats=holds_seats, grace_seconds=grace_seconds)
        case Seated(player):
            return replace(state, seats=(*state.seats, player))
        case Left(player):
            seats = tuple(seated for seated in state.seats if seated != player)
            return replace(state, people=state.people.delete(player), seats=seats)
        case Started():
            for player in state.seats:
                state = _edit(state, player, ready=False)
            return replace(state, phase="playing", winners=(), round=state.round + 1, held=())
        case Finished(winners):
            return replace(state, phase="finished", winners=winners)


def reduce_absences(
    state: Members, action: PlayhallSeatHeld | CameBack | Left | Joined | OwnerChanged | Kicked
) -> Members:
    """Whose seats are held, and who stands in for the creator."""
    player, held, stand_ins = action.player, state.held, state.stand_ins
    match action:
        case PlayhallSeatHeld():
            state, held = _edit(state, player, owner=False), (*held, player)
        case Kicked() | OwnerChanged(owner=False) if player == state.creator:
            return replace(state, creator=None, stand_ins=())
        case Joined(member=Member(owner=True)) | OwnerChanged(owner=True):
            if lacks_its_creator(state) and player not in stand_ins:
                stand_ins = (*stand_ins, player)
        case CameBack():
            held = _without(held, player)
        case OwnerChanged():
            stand_ins = _without(stand_ins, player)
        case Left():
            held, stand_ins = _without(held, player), _without(stand_ins, player)
    unchanged = (held, stand_ins) == (state.held, state.stand_ins)
    return state if unchanged else replace(state, held=held, stand_ins=stand_ins)


def _without(players: tuple[PlayerId, ...], player: PlayerId) -> tuple[PlayerId, ...]:
    return tuple(other for other in players if other != player)


def lacks_its_creator(state: Members) -> bool:
    """Whether someone who is away will own the room again on their return."""
    if not state.casual or state.creator is None:
        return False
    return state.creator not in state.people or not state.people[state.creator].owner


def is_deserted(state: Members) -> bool:
    """Whether nobody is here, or within their grace period."""
    return all(member.bot or player in state.held for player, member in state.people.items())


def record_ban(state: Bans, action: Banned) -> Bans:
    current = {player: until for player, until in state.until.items() if until > action.at}
    barred = (action.player, state.origins.get(action.player, action.player))
    return replace(state, until=current | dict.fromkeys(barred, action.until))


def record_origin(state: Bans, action: OriginNoted) -> Bans:
    others = {player: origin for player, origin in state.origins.items() if player != action.player}
    return replace(state, origins=others | ({action.player: action.origin} if action.origin else {}))
