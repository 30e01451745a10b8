"""The rules that every room has: joining, seats, readiness, leaving and owners."""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Annotated, Any, Literal, Protocol

from msgspec import Meta

from playhall.core.declare.context import Context, Reader, Room
from playhall.core.declare.declarations import Actions, Command, PlayerId, Refused, ServerCommand, require
from playhall.core.declare.phrases import t
from playhall.core.declare.rules import Rules, TimerRule
from playhall.core.members import roster
from playhall.core.members.names import NAME_LENGTH_MAX, clean_text, free_color, free_name, name_key
from playhall.core.members.roster import (
    Banned,
    CameBack,
    Color,
    Configured,
    Created,
    Joined,
    Kicked,
    Left,
    Member,
    Members,
    OriginNoted,
    OwnerChanged,
    PlayhallSeatHeld,
    PlayhallTakenOver,
    Readied,
    Renamed,
    Seated,
    Started,
    WentOffline,
)


class Leave(Command):
    pass


class Sit(Command):
    pass


class Start(Command):
    """The sender is ready to start, or to play again."""


class Rename(Command):
    name: Annotated[str, Meta(max_length=200)] | None = None
    color: Color | None = None


class AddBot(Command):
    level: Annotated[str, Meta(max_length=64)]


class RemoveBot(Command):
    player: PlayerId


class Profile(ServerCommand):
    """Who someone is, and what they would like to be called."""

    player: PlayerId
    name: str | None = None
    color: str | None = None
    account: bool = False
    origin: str | None = None  # For a guest who is new on each connection: a kick also bars this.


class CreateRoom(ServerCommand):
    settings: dict[str, Any] = {}
    owned: bool = True  # The first to arrive owns it.
    listed: bool = False
    matched: bool = False
    reserved: tuple[Profile, ...] = ()
    bots: tuple[str, ...] = ()
    creator: PlayerId | None = None
    casual: bool = False
    queue: str = ""


class Connect(ServerCommand):
    profile: Profile
    watch: bool = False
    defaults: dict[str, Any] | None = None  # The host's settings, to which an emptied public table returns.
    displaces: PlayerId | None = None  # Who must leave to make space.


class Disconnect(ServerCommand):
    players: tuple[PlayerId, ...]


class Expel(ServerCommand):
    player: PlayerId
    seconds: float


class Seating(Protocol):
    """What these rules need to know of a game."""

    rules: Rules
    seats: tuple[int, int]
    start: Literal["auto", "ready"]
    late_join: bool
    rematch: bool
    grace_seconds: float

    def complete_settings(self, values: Mapping[str, Any]) -> dict[str, Any]: ...


def add_membership(game: Seating) -> "Membership":
    rules = game.rules
    rules.add_slice(roster.members)
    rules.add_slice(roster.bans)
    rules.add_reducer(roster.members, roster.reduce_people, every=False)
    rules.add_reducer(roster.members, roster.reduce_table, every=False)
    rules.add_reducer(roster.members, roster.reduce_absences, every=False)
    rules.add_reducer(roster.bans, roster.record_ban, every=False)
    rules.add_reducer(roster.bans, roster.record_origin, every=False)
    rules.action(Configured)
    membership = Membership(game)
    for handle in (
        *(membership.create, membership.connect, membership.disconnect, membership.expel),
        *(membership.leave, membership.sit, membership.start, membership.rename),
        *(membership.add_bot, membership.remove_bot),
    ):
        rules.add_command(handle, spectators=True, anytime=True, transient=False)
    rules.add_hook(membership.remove_kicked)
    rules.timers.append(TimerRule("remove_absent", membership.grace_ends, membership.remove_absent))
    return membership


def why_no_seat(game: Seating, state: Members, freed: int = 0) -> Refused | None:
    """Why a newcomer could not sit down, even with that many more seats free."""
    if len(state.seats) - freed >= game.seats[1]:
        return Refused("no_seat", "All seats are taken.")
    if state.matched:
        return Refused("no_seat", "The seats here are for the players that the queue matched.")
    if state.phase == "playing" and not game.late_join:
        return Refused("already_started", "The game has already started.")
    return None


def is_taken_over(player: PlayerId, member: Member) -> bool:
    """Whether a bot plays the seat of a person, who may come back."""
    return member.bot is not None and not player.startswith(roster.BOT_PREFIX)


def is_table(state: Members) -> bool:
    return not (state.owned or state.matched or state.casual)


def _may_hold_seat(state: Members, player: PlayerId) -> bool:
    """Whether this player stays seated however long they are offline."""
    expected = player == state.creator or _is_named(state, player)
    awaited = state.casual and expected and state.phase == "waiting"
    return (state.holds_seats or awaited) and player in state.seats


def _is_named(state: Members, player: PlayerId) -> bool:
    """Whether the host's site made the room for this account. It waits for them, and has no owner."""
    return state.casual and not state.owned and state.people[player].account


def _pass_on_ownership(room: Room) -> Actions:
    """To whoever came first of those seated and online, or else online, or else seated."""
    state, seated = room.members, set(room.seats)
    if state.owned and not any(member.owner for member in state.people.values()):
        heirs = [player for player, who in state.people.items() if not who.bot and player not in state.held]
        if heirs:
            yield OwnerChanged(max(heirs, key=lambda heir: (state.people[heir].online, heir in seated)), True)


def _hand_back(room: Room, creator: PlayerId) -> Actions:
    if roster.lacks_its_creator(room.members):
        yield OwnerChanged(creator, True)
    for player in room.members.stand_ins:
        yield OwnerChanged(player, False)


class Membership:
    def __init__(self, game: Seating) -> None:
        self.game = game
        self._start_conditions: list[Callable[[Reader], None]] = []

    def add_start_condition(self, check: Callable[[Reader], None]) -> None:
        if not self._start_conditions:  # Any of the game's own commands may be the one that meets it.
            due = TimerRule(
                "start_if_ready", lambda room: 0.0 if self._is_ready(room) else None, self.start_if_ready
            )
            self.game.rules.timers.append(due)
        self._start_conditions.append(check)

    def create(self, room: Room, command: CreateRoom) -> Actions:
        yield from self._configure(command.settings)
        yield Created(
            command.owned, command.listed, command.matched, command.creator, command.casual, command.queue
        )
        for profile in command.reserved:
            yield from self._join(room, profile, online=False)
            yield Seated(profile.player)
        for level in command.bots:
            yield from self._seat_bot(room, level)

    def _configure(self, values: Mapping[str, Any]) -> Actions:
        if settings := self.game.complete_settings(values):
            yield Configured(settings)

    def connect(self, room: Room, command: Connect) -> Actions:
        profile = command.profile
        player = profile.player
        wait_seconds = room[roster.bans].until.get(profile.origin or player, 0.0) - room.now
        if wait_seconds > 0:
            minutes = ceil(wait_seconds / 60)
            raise Refused(
                "kicked",
                t("You were removed from this room. You can come back in {minutes} min.", minutes=minutes),
            )
        member = room.members.people.get(player)
        if member is None:
            if command.defaults is not None and is_table(room.members) and roster.is_deserted(room.members):
                yield from self._configure(command.defaults)
            if command.displaces is not None:
                yield from self._remove(room, command.displaces)
            yield from self._join(room, profile, online=True)
            if (
                not command.watch
                and player not in room.seats
                and why_no_seat(self.game, room.members) is None
            ):
                yield Seated(player)
        elif is_taken_over(player, member):
            yield PlayhallTakenOver(player, member.name, None)
            yield from _pass_on_ownership(room)
        elif not member.online:
            yield CameBack(player)
            name = free_name(profile.name or member.name, player, self._other_names(room, player))
            color = (profile.color or member.color).lower()
            if (name, color) != (member.name, member.color):
                yield Renamed(player, name, color, member.name)
        if player == room.members.creator:
            yield from _hand_back(room, player)
        yield from self.start_if_ready(room)

    def disconnect(self, room: Room, command: Disconnect) -> Actions:
        for player in command.players:
            member = room.members.people.get(player)
            if member is not None and member.online and not member.bot:
                yield WentOffline(player, room.now)

    def expel(self, room: Room, command: Expel) -> Actions:
        yield Kicked(command.player, command.seconds)

    def remove_kicked(self, room: Room, action: Kicked) -> Actions:
        yield Banned(action.player, room.now, room.now + action.seconds)
        yield from self._remove(room, action.player)

    def grace_ends(self, room: Reader) -> float | None:
        return min(self._grace_periods(room.members).values(), default=None)

    def _grace_periods(self, state: Members) -> dict[PlayerId, float]:
        """When each one that is running ends."""
        seconds = self.game.grace_seconds if state.grace_seconds is None else state.grace_seconds
        # During play none runs for a held seat, so the room is not deserted: its clocks and bots go on.
        exempt = state.seats if state.holds_seats and state.phase == "playing" else state.held
        return {
            player: member.offline_at + seconds
            for player, member in state.people.items()
            if member.offline_at is not None and not (player in exempt and _may_hold_seat(state, player))
        }

    def remove_absent(self, room: Room) -> Actions:
        for player, ends in self._grace_periods(room.members).items():
            if ends > room.now:
                continue
            if _may_hold_seat(room.members, player):
                yield PlayhallSeatHeld(player)
                yield from _pass_on_ownership(room)
                yield from self.start_if_ready(room)
            else:
                yield from self._let_go(room, player)

    def leave(self, room: Context, command: Leave) -> Actions:
        yield from self._let_go(room, room.player)

    def _let_go(self, room: Room, player: PlayerId) -> Actions:
        """A bot takes over only while there is a person left to play with."""
        state, level = room.members, self.game.rules.take_over
        persons = [seat for seat in state.seats if not state.people[seat].bot] if level else []
        if state.phase == "playing" and player in persons and len(persons) > 1:
            yield PlayhallTakenOver(player, state.people[player].name, level)
            yield from _pass_on_ownership(room)
        else:
            yield from self._remove(room, player)

    def sit(self, room: Context, command: Sit) -> Actions:
        require(room.player not in room.seats, "already_seated", "You already have a seat.")
        if refusal := why_no_seat(self.game, room.members):
            raise refusal
        yield Seated(room.player)
        yield from self.start_if_ready(room)

    def start(self, room: Context, command: Start) -> Actions:
        require(room.player in room.seats, "not_seated", "Take a seat first.")
        self._check_start(room)
        if not room.members.people[room.player].ready:
            yield Readied(room.player)
        yield from self.start_if_ready(room)

    def start_without_waiting(self, room: Context) -> Actions:
        """Those who are idle or offline keep their seats, and may join in late."""
        require(room.members.people[room.player].owner, "not_owner", "Only an owner can start for everyone.")
        for player in room.members.held if room.members.phase == "waiting" else ():
            yield from self._remove(room, player, may_start=False)
        self._check_start(room)
        present = [room.members.people[seat] for seat in room.seats if room.members.people[seat].online]
        enough = len(present) >= self.game.seats[0] and not all(member.bot for member in present)
        require(enough, "too_few", "Too few players are here to start.")
        yield Started()

    def _check_start(self, room: Reader) -> None:
        phase = room.members.phase
        require(phase != "playing", "already_started", "The game has already started.")
        require(phase == "waiting" or self.game.rematch, "finished", "The game is over.")
        if refusal := self._why_no_start(room):
            raise refusal

    def rename(self, room: Context, command: Rename) -> Actions:
        member = room.members.people[room.player]
        name = member.name if command.name is None else clean_text(command.name)
        if name != member.name:
            require(not member.account, "name_fixed", "Your name comes from your account.")
            require(name_key(name), "bad_name", "A name needs at least one visible character.")
            require(
                len(name) <= NAME_LENGTH_MAX,
                "bad_name",
                t("A name has at most {most} characters.", most=NAME_LENGTH_MAX),
            )
            taken = map(name_key, self._other_names(room, room.player))
            require(
                name_key(name) not in taken,
                "name_taken",
                t("Someone here is already called {name}.", name=name),
            )
        color = (command.color or member.color).lower()
        if (name, color) != (member.name, member.color):
            yield Renamed(room.player, name, color, member.name)

    def add_bot(self, room: Context, command: AddBot) -> Actions:
        require(room.members.people[room.player].owner, "not_owner", "Only an owner can add a bot.")
        yield from self._seat_bot(room, command.level)
        yield from self.start_if_ready(room)

    def remove_bot(self, room: Context, command: RemoveBot) -> Actions:
        people = room.members.people
        require(people[room.player].owner, "not_owner", "Only an owner can remove a bot.")
        require(command.player in people and people[command.player].bot, "not_a_bot", "No such bot is here.")
        require(
            room.members.phase != "playing" or self.game.late_join, "already_started", "The bot is playing."
        )
        yield from self._remove(room, command.player)

    def _seat_bot(self, room: Room, level: str) -> Actions:
        levels = ", ".join(self.game.rules.bots) or "none"
        require(level in self.game.rules.bots, "unknown_bot", f"This game's bots are: {levels}.")
        if refusal := why_no_seat(self.game, room.members):
            raise refusal
        player = f"{roster.BOT_PREFIX}{room.random.getrandbits(32):08x}"
        yield from self._join(room, Profile(player, f"{level.capitalize()} bot"), online=True, bot=level)
        yield Seated(player)

    def _join(self, room: Room, profile: Profile, online: bool, bot: str | None = None) -> Actions:
        people = room.members.people.values()
        member = Member(
            name=free_name(profile.name, profile.player, (other.name for other in people)),
            color=(profile.color or free_color(profile.player, (other.color for other in people))).lower(),
            online=online,
            offline_at=None if online else room.now,
            bot=bot,
            account=profile.account,
            owner=room.members.owned and bot is None and roster.is_deserted(room.members),
        )
        yield Joined(profile.player, member)
        if profile.origin is not None:
            yield OriginNoted(profile.player, profile.origin)

    def _remove(self, room: Room, player: PlayerId, may_start: bool = True) -> Actions:
        member = room.members.people.get(player)
        if member is None:
            return
        yield Left(player, member.name, seated=player in room.seats)
        if room.origin_of(player) is not None:
            yield OriginNoted(player, None)
        if member.owner:
            yield from _pass_on_ownership(room)
        if may_start:
            yield from self.start_if_ready(room)

    def _other_names(self, room: Reader, player: PlayerId) -> list[str]:
        return [member.name for other, member in room.members.people.items() if other != player]

    def start_if_ready(self, room: Room) -> Actions:
        if self._is_ready(room):
            # Their grace period is over, so they would forfeit at once.
            for player in () if room.members.holds_seats else room.members.held:
                yield from self._remove(room, player)
            if self._is_ready(room):
                yield Started()

    def _is_ready(self, room: Reader) -> bool:
        state = room.members
        if state.phase == "playing" or (state.phase == "finished" and not self.game.rematch):
            return False
        absent = [player for player in state.seats if not (state.holds_seats or state.people[player].online)]
        present = [state.people[player] for player in state.seats if player not in absent]
        if len(present) < self.game.seats[0] or all(member.bot for member in present):
            return False
        if state.phase == "waiting" and any(_is_named(state, player) for player in absent):
            return False
        by_itself = state.phase == "waiting" and (self.game.start == "auto" or state.matched)
        agreed = set(absent) <= set(state.held) and all(who.ready or who.bot for who in present)
        return (by_itself or agreed) and self._why_no_start(room) is None

    def _why_no_start(self, room: Reader) -> Refused | None:
        try:
            for check in self._start_conditions:
                check(room)
        except Refused as refusal:
            return refusal
        return None
