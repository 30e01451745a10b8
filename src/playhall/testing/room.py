"""A room on a fake clock, with players who keep what they were sent."""

from collections.abc import Container, Mapping, Sequence
from copy import copy
from math import inf
from random import Random
from typing import Any, NoReturn, Self

import msgspec

from playhall.core.declare.codec import encode, to_json
from playhall.core.declare.context import Reader, read_view
from playhall.core.declare.declarations import DISPLAY, Command, PlayerId, Refused, ServerCommand, replace
from playhall.core.declare.game import Game
from playhall.core.declare.slices import AnySlice, RoomState, S
from playhall.core.declare.values import BadValue
from playhall.core.members.membership import Connect, CreateRoom, Disconnect, Leave, Profile
from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.core.run.reduction import ImpureReducer
from playhall.core.run.transition import Transition
from playhall.core.run.work import Answer, Work
from playhall.offline.jobs import perform_now
from playhall.offline.outside import Outside
from playhall.protocol.replica import JsonState, Replica
from playhall.ui.slips import naming_slips

_WORK_IN_A_ROW_MAX = 1000
_ROUNDING_SECONDS = 1e-9
_CHANGED_IN_PLACE = "Is state changed in place, or a team derived from a transient slice?"
_OUTSIDE_THE_LOG = "Does a handler change state in place, or a reducer read more than its arguments?"


class GameFault(AssertionError):
    """A fault in the game's code, which a server would log and survive."""

    def __init__(self, message: str, kind: str = "exception") -> None:
        super().__init__(message)
        self.kind = kind  # Or another that the checker has a title for.


class Player:
    """One member, and what their client knows. `player[slice]` is that slice as they see it."""

    def __init__(self, room: "TestRoom", arrival: Connect, forked_from: Self | None = None) -> None:
        self.id: PlayerId = arrival.profile.player
        self.online = False
        self.replica = Replica()
        self.heard: list[dict[str, Any]] = []  # Actions: {"name": ..., "args": ...}
        self.received = bytearray()  # Every byte of state, updates and refusals.
        self._room = room
        self._arrival = arrival
        self._last_id = 0
        if forked_from is not None:
            self._take_after(forked_from)

    def _take_after(self, other: Self) -> None:
        self.online, self.heard, self.received = other.online, other.heard.copy(), other.received.copy()
        self._arrival, self._last_id = other._arrival, other._last_id
        self.replica.welcome(other.state, self.id)

    @property
    def state(self) -> JsonState:
        """As JSON, built from the welcome and the patches alone."""
        return self.replica.confirmed

    @property
    def moves(self) -> tuple[Command, ...]:
        """The moves that are legal for this player now."""
        return self._room.machine.moves(self.id, self._room.now)

    def __getitem__(self, piece: AnySlice[S]) -> S:
        return read_view(self._room.machine.view(self.id), piece)

    def send(self, command: Command) -> None:
        """Send a command. Raises `Refused` as a client would be refused."""
        _require_handler(command, Command, self._room.game.rules.commands)
        self.send_json(type(command).__name__, command)

    def send_json(self, name: str, args: object) -> None:
        """Send whatever a client could, such as arguments of the wrong type."""
        self._last_id += 1
        room = self._room
        try:
            transition = room.machine.command(self.id, "test", self._last_id, name, encode(args), room.now)
        except Refused as refusal:
            self.received += encode({"code": refusal.code, "message": refusal.message})
            raise
        _settle(room, transition)

    def steer(self, command: Command, *, lag_seconds: float = 0.0) -> None:
        """Hold an input: each step from now on gets it, from a screen that is so far behind the room."""
        rule = self._room.game.rules.inputs
        if rule is None or type(command) is not type(rule.blank):
            raise TypeError(
                f"{type(command).__name__} is not this game's input. Declare it with game.inputs."
            )
        self._room.steering = self._room.steering | {
            self.id: (self._room.game.rules.commands[rule.name].decode(encode(command)), lag_seconds)
        }

    def leave(self) -> None:
        self.send(Leave())

    def disconnect(self) -> None:
        self.online = False
        self._room.send(Disconnect((self.id,)))

    def connect(self) -> None:
        room = self._room
        self.online = False
        transition = None if self.id == DISPLAY else room.machine.server_command(self._arrival, room.now)
        self._arrival = replace(self._arrival, profile=Profile(self.id))
        publish(room, transition)
        view = encode(room.machine.view(self.id))
        self.received += view
        self.replica.welcome(msgspec.json.decode(view), self.id)
        self.online = True
        _settle(room, None)

    def __repr__(self) -> str:
        return f"<Player {self.id}>"


class TestRoom(Reader):
    """A room to play in tests. Read any slice as a handler would, with `room[slice]`.

    Jobs and bots run at once, unless `run_jobs` is false: then they wait for `finish_jobs()`.
    An exception in the game's code, or an impure reducer, raises `GameFault`.
    """

    __test__ = False

    def __init__(
        self,
        game: Game,
        *,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        owned: bool = True,
        matched: Sequence[PlayerId] = (),
        creator: PlayerId | None = None,
        run_jobs: bool = True,
        careful: bool = True,
        queue: str = "",
        _outside: Outside | None = None,  # For `TestHall`.
    ) -> None:
        self.game = game
        self.now = 0.0
        self.log: list[bytes] = []
        self.players: dict[PlayerId, Player] = {}
        self.run_jobs = run_jobs
        self.steering: dict[PlayerId, tuple[Command, float]] = {}  # Replaced, never changed: forks share it.
        self._played = naming_slips(game) if careful else game
        self.machine = Machine(self._played, self._chance(seed), raise_fault, check_purity=careful)
        self._work_seeds = Random(seed)
        self.outside = _outside or Outside.if_wanted(game, raise_fault)
        reserved = tuple(Profile(player, player) for player in ([creator] if creator else matched))
        self._defaults = {**game.presets.get(queue, {}), **(settings or {})}
        plan = CreateRoom(self._defaults, owned and not matched, False, bool(matched), reserved)
        self.send(replace(plan, creator=creator, casual=creator is not None, queue=queue))

    @property
    def _state(self) -> RoomState:  # type: ignore[override]
        return self.machine.state

    def join(self, name: str, *, watch: bool = False) -> Player:
        """Connect a player, whose id and name are both `name`."""
        player = self.players.setdefault(
            name, Player(self, Connect(Profile(name, name), watch, self._defaults))
        )
        player.connect()
        return player

    def display(self) -> Player:
        """Connect a party game's shared display. It is read like a player, and is no member."""
        if not self.game.party:
            raise TypeError("This game has no displays. Declare it with Game(..., party=True).")
        return self.join(DISPLAY)

    def fork(self) -> Self:
        """A room that goes on from here by itself, with its own `players` and the same chance to come."""
        twin: Self = object.__new__(type(self))  # `copy` would try to set `_state`.
        vars(twin).update(vars(self))
        twin.log = self.log.copy()
        twin.outside = self.outside and self.outside.fork()
        chance, twin._work_seeds = self._fork_chance()
        twin.machine = self.machine.fork(chance, watched=True)
        twin.players = {
            name: Player(twin, Connect(Profile(name), defaults=self._defaults), player)
            for name, player in self.players.items()
        }
        return twin

    def send(self, command: ServerCommand) -> None:
        """Send a command as the server, such as the answer of a job."""
        _require_handler(command, ServerCommand, self.game.rules.server_commands)
        _settle(self, self.machine.server_command(command, self.now))

    def step(self, count: int = 1) -> None:
        """Move the clock through that many fixed steps. It stops early if the game does."""
        stepper = self.machine.stepper
        if stepper is None or stepper.due is None:
            raise RuntimeError("No step is due. A game ticks during play, while someone is connected.")
        for _ in range(count):
            if stepper.due is not None:
                self.advance(stepper.due - self.now)

    def advance(self, seconds: float, *, stalled: bool = False) -> None:
        """Move the clock, firing each timer at its deadline, and each fixed step.

        A `stalled` room runs only the last few steps, as a server does after a pause.
        """
        end = self.now + seconds
        while True:
            midnight = self.outside.next_midnight(self.now) if self.outside else inf
            deadline = self.machine.agenda.deadline
            if _run_beat(self, min(end, midnight, inf if deadline is None else deadline), stalled and end):
                continue
            if deadline is not None and deadline <= end and deadline < midnight:
                self.now = max(self.now, deadline)
                _settle(self, self.machine.fire_timer(self.now))
            elif midnight <= end:
                self.now = midnight
                _settle(self, None)
            else:
                break
        self.now = end

    def reseed(self, seed: int) -> None:
        """Start the chance of handlers and bots afresh."""
        self.machine.random = self._chance(seed)
        self._work_seeds.seed(seed)

    def finish_job(self, key: str) -> None:
        """Run one job by its name, or one bot's turn by its id."""
        work = self.machine.agenda.work[key]
        answer = self._perform(work, self._work_seeds.getrandbits(64))
        publish(self, self.machine.finish_work(key, work, answer, self.now))
        _tell_of_outside(self)

    def finish_jobs(self) -> None:
        """Run jobs and bots until none is wanted."""
        for _ in range(_WORK_IN_A_ROW_MAX):
            if not self.machine.agenda.work:
                return
            self.finish_job(next(iter(self.machine.agenda.work)))
        raise GameFault(f"Jobs or bots ran {_WORK_IN_A_ROW_MAX} times in a row without coming to rest.")

    def restart(self) -> None:
        """Crash and come back: rebuild the room from its log, then reconnect those who were online."""
        check_purity = self.machine.check_purity
        self.machine = self.verify_replay()
        self.machine.check_purity = check_purity
        self.machine.resume()
        connected = [player for player in self.players.values() if player.online]
        for player in connected:
            player.online = False
        self.send(Disconnect(tuple(player.id for player in connected)))
        for player in connected:
            player.connect()

    def verify_replay(self) -> Machine:
        """Raise `GameFault` unless the log gives the live state, and a snapshot can be read back."""
        replayed, restored = (
            Machine(self._played, self.machine.random, self.machine.report) for _ in range(2)
        )
        try:
            live = self.machine.snapshot()
            for stored in self.log:
                replayed.replay(read_entry(stored))
            restored.restore(encode(live))
        except (ReplayError, BadValue) as error:
            raise GameFault(f"The room cannot be loaded again. {error}", "replay") from error
        expected, found = to_json(live.state), to_json(replayed.snapshot().state)
        if found != expected:
            where = difference(found, expected)
            raise GameFault(f"The log's replay and the room differ at {where}. {_OUTSIDE_THE_LOG}", "replay")
        return replayed

    def verify_clients(self) -> None:
        """Raise `GameFault` unless each player's patches add up to what a new connection would get."""
        for player in self.players.values():
            if player.online and (view := to_json(self.machine.view(player.id))) != player.state:
                where = difference(player.state, view)
                message = f"{player.id}'s client and the server differ at {where}. {_CHANGED_IN_PLACE}"
                raise GameFault(message, "client")

    def _chance(self, seed: int) -> Random:
        return Random(seed)

    def _fork_chance(self) -> tuple[Random, Random]:
        """For handlers, and for bots."""
        return copy(self.machine.random), copy(self._work_seeds)

    def _perform(self, work: Work, seed: int) -> Answer | None:
        return perform_now(self.game, work, seed)


def _settle(room: TestRoom, transition: Transition | None) -> None:
    publish(room, transition)
    _tell_of_outside(room)
    if room.run_jobs:
        room.finish_jobs()


def _run_beat(room: TestRoom, until: float, stalled_until: float) -> bool:
    """Run the next fixed step or sample, if one is due by then."""
    machine, stepper, sampler = room.machine, room.machine.stepper, room.machine.sampler
    step_at = inf if stepper is None or stepper.due is None else max(stepper.due, stalled_until)
    sample_at = inf if sampler is None or sampler.due is None else sampler.due
    if min(step_at, sample_at) > until + _ROUNDING_SECONDS:
        return False
    room.now = max(room.now, min(step_at, sample_at))
    if stepper is None or sample_at < step_at:
        _settle(room, machine.sample(room.now))
        return True
    for player, (command, lag_seconds) in room.steering.items():
        if room.players[player].online:
            stepper.offer(player, "test", command, None, round(room.now, 3) - lag_seconds)
    _settle(room, machine.step(room.now))
    return True


def _tell_of_outside(room: TestRoom) -> None:
    for command in room.outside.answers(room.machine, room.now) if room.outside else ():
        publish(room, room.machine.server_command(command, room.now))


def publish(room: TestRoom, transition: Transition | None) -> None:
    """Do as a server would: store the entry, and send the updates."""
    if transition is None:
        return
    if transition.entry is not None:
        room.log.append(transition.entry)
        if room.outside:
            room.outside.note(room.machine, transition)
    people = room.machine.members.people
    for player in room.players.values():
        if player.online and (update := transition.updates.to(player.id)):
            _deliver(player, update)
        if player.id != DISPLAY:
            player.online = player.online and player.id in people and not people[player.id].bot
    if room.machine.needs_tick:
        publish(room, room.machine.tick(room.now))


def _deliver(player: Player, message: bytes) -> None:
    player.received += message
    update = msgspec.json.decode(message)
    player.heard += update["actions"]
    try:
        player.replica.update(update["patch"])
    except (LookupError, TypeError, AttributeError):
        raise GameFault(f"A patch does not fit {player.id}'s state. {_CHANGED_IN_PLACE}", "client") from None


def _require_handler(command: object, base: type, handled: Container[str]) -> None:
    name = type(command).__name__
    if not isinstance(command, base):
        given = f"the class {command.__name__}" if isinstance(command, type) else repr(command)
        raise TypeError(f"player.send takes a Command, and room.send a ServerCommand. This got {given}.")
    if name not in handled:
        raise TypeError(f"{name} has no handler. Put @game.command on `def ...(room, command: {name})`.")


def difference(one: Any, other: Any) -> str:
    path = []
    while isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        key = next(key for key in one if one[key] != other[key])
        path.append(key)
        one, other = one[key], other[key]
    return f"`{'.'.join(path)}`: {one!r:.80} against {other!r:.80}"


def raise_fault(message: str, error: BaseException | None) -> NoReturn:
    if isinstance(error, ImpureReducer):
        raise GameFault(str(error), "impure") from error
    if error is not None:
        message = "\n".join([f"{message}: {type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
    raise GameFault(message) from error
