"""A room on a fake clock, with players who keep what they were sent."""

from collections.abc import Container, Mapping, Sequence
from random import Random
from typing import Any, NoReturn

import msgspec

from playhall.core.declare.codec import encode, to_json
from playhall.core.declare.context import Reader, read_view
from playhall.core.declare.declarations import Command, PlayerId, Refused, ServerCommand
from playhall.core.declare.game import Game
from playhall.core.declare.slices import AnySlice, RoomState, S
from playhall.core.members.membership import Connect, CreateRoom, Disconnect, Leave, Profile
from playhall.core.replicate.patch import apply_patch
from playhall.core.replicate.replication import Step
from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.core.run.reduction import ImpureReducer
from playhall.core.run.work import Answer, Work, perform

_WORK_IN_A_ROW_MAX = 1000
_CHANGED_IN_PLACE = "Is state changed in place, or a team derived from a transient slice?"
_OUTSIDE_THE_LOG = "Does a handler change state in place, or a reducer read more than its arguments?"


class GameFault(AssertionError):
    """A fault in the game's code, which a server would log and survive."""

    def __init__(self, message: str, kind: str = "exception") -> None:
        super().__init__(message)
        self.kind = kind  # Or another that the checker has a title for.


class Player:
    """One member, and what their client knows. `player[slice]` is that slice as they see it."""

    def __init__(self, room: "TestRoom", profile: Profile, watch: bool) -> None:
        self.id: PlayerId = profile.player
        self.online = False
        self.state: dict[str, Any] = {}  # As JSON, built from the welcome and the patches alone.
        self.heard: list[dict[str, Any]] = []  # Actions: {"name": ..., "args": ...}
        self.received = bytearray()  # Every byte of state, updates and refusals.
        self._room = room
        self._arrival = Connect(profile, watch)
        self._last_id = 0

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
            step = room.machine.command(self.id, "test", self._last_id, name, encode(args), room.now)
        except Refused as refusal:
            self.received += encode({"code": refusal.code, "message": refusal.message})
            raise
        room._settle(step)

    def leave(self) -> None:
        self.send(Leave())

    def disconnect(self) -> None:
        self.online = False
        self._room.send(Disconnect((self.id,)))

    def connect(self) -> None:
        room = self._room
        self.online = False
        step = room.machine.server_command(self._arrival, room.now)
        self._arrival = Connect(Profile(self.id), self._arrival.watch)
        room._publish(step)
        view = encode(room.machine.view(self.id))
        self.received += view
        self.state = msgspec.json.decode(view)
        self.online = True
        room._settle(None)

    def _receive(self, message: bytes) -> None:
        self.received += message
        update = msgspec.json.decode(message)
        self.heard += update["actions"]
        try:
            self.state = apply_patch(self.state, update["patch"])
        except (LookupError, TypeError, AttributeError):
            raise GameFault(
                f"A patch does not fit {self.id}'s state. {_CHANGED_IN_PLACE}", "client"
            ) from None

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
        run_jobs: bool = True,
        careful: bool = True,
    ) -> None:
        self.game = game
        self.now = 0.0
        self.log: list[bytes] = []
        self.players: dict[PlayerId, Player] = {}
        self.run_jobs = run_jobs
        self.machine = Machine(game, self._chance(seed), _raise_fault, careful)
        self._work_seeds = Random(seed)
        reserved = tuple(Profile(player, player) for player in matched)
        self.send(CreateRoom(dict(settings or {}), owned and not matched, False, bool(matched), reserved))

    @property
    def _state(self) -> RoomState:  # type: ignore[override]
        return self.machine.state

    def join(self, name: str, *, watch: bool = False) -> Player:
        """Connect a player, whose id and name are both `name`."""
        player = self.players.setdefault(name, Player(self, Profile(name, name), watch))
        player.connect()
        return player

    def send(self, command: ServerCommand) -> None:
        """Send a command as the server, such as the answer of a job."""
        _require_handler(command, ServerCommand, self.game.rules.server_commands)
        self._settle(self.machine.server_command(command, self.now))

    def advance(self, seconds: float) -> None:
        """Move the clock, firing each timer at its deadline."""
        end = self.now + seconds
        while (deadline := self.machine.agenda.deadline) is not None and deadline <= end:
            self.now = max(self.now, deadline)
            self._settle(self.machine.fire_timer(self.now))
        self.now = end

    def reseed(self, seed: int) -> None:
        """Start the chance of handlers and bots afresh."""
        self.machine.random = self._chance(seed)
        self._work_seeds.seed(seed)

    def finish_job(self, key: str) -> None:
        """Run one job by its name, or one bot's turn by its id."""
        work = self.machine.agenda.work[key]
        answer = self._perform(work, self._work_seeds.getrandbits(64))
        self._publish(self.machine.finish_work(key, work, answer, self.now))

    def finish_jobs(self) -> None:
        """Run jobs and bots until none is wanted."""
        for _ in range(_WORK_IN_A_ROW_MAX):
            if not self.machine.agenda.work:
                return
            self.finish_job(next(iter(self.machine.agenda.work)))
        raise GameFault(f"Jobs or bots ran {_WORK_IN_A_ROW_MAX} times in a row without coming to rest.")

    def restart(self) -> None:
        """Crash and come back: rebuild the room from its log, then reconnect those who were online."""
        careful = self.machine.careful
        self.machine = self.verify_replay()
        self.machine.careful = careful
        self.machine.resume()
        connected = [player for player in self.players.values() if player.online]
        for player in connected:
            player.online = False
        self.send(Disconnect(tuple(player.id for player in connected)))
        for player in connected:
            player.connect()

    def verify_replay(self) -> Machine:
        """Raise `GameFault` unless the log gives the live state, and a snapshot can be read back."""
        live = self.machine.snapshot()
        replayed, restored = (Machine(self.game, self.machine.random, self.machine.report) for _ in range(2))
        try:
            for stored in self.log:
                replayed.replay(read_entry(stored))
            restored.restore(encode(live))
        except ReplayError as error:
            raise GameFault(f"The room cannot be loaded again. {error}", "replay") from error
        expected, found = to_json(live.state), to_json(replayed.snapshot().state)
        if found != expected:
            where = _difference(found, expected)
            raise GameFault(f"The log's replay and the room differ at {where}. {_OUTSIDE_THE_LOG}", "replay")
        return replayed

    def verify_clients(self) -> None:
        """Raise `GameFault` unless each player's patches add up to what a new connection would get."""
        for player in self.players.values():
            if player.online and (view := to_json(self.machine.view(player.id))) != player.state:
                where = _difference(player.state, view)
                message = f"{player.id}'s client and the server differ at {where}. {_CHANGED_IN_PLACE}"
                raise GameFault(message, "client")

    def _chance(self, seed: int) -> Random:
        return Random(seed)

    def _perform(self, work: Work, seed: int) -> Answer | None:
        return perform(self.game, work, seed)

    def _settle(self, step: Step | None) -> None:
        self._publish(step)
        if self.run_jobs:
            self.finish_jobs()

    def _publish(self, step: Step | None) -> None:
        if step is None:
            return
        if step.entry is not None:
            self.log.append(step.entry)
        people = self.machine.members.people
        for player in self.players.values():
            if player.online and (update := step.update_for(player.id)):
                player._receive(update)
            player.online = player.online and player.id in people
        if self.machine.needs_tick:
            self._publish(self.machine.tick(self.now))


def _require_handler(command: object, base: type, handled: Container[str]) -> None:
    name = type(command).__name__
    if not isinstance(command, base):
        given = f"the class {command.__name__}" if isinstance(command, type) else repr(command)
        raise TypeError(f"player.send takes a Command, and room.send a ServerCommand. This got {given}.")
    if name not in handled:
        raise TypeError(f"{name} has no handler. Put @game.command on `def ...(room, command: {name})`.")


def _difference(one: Any, other: Any) -> str:
    path = []
    while isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        key = next(key for key in one if one[key] != other[key])
        path.append(key)
        one, other = one[key], other[key]
    return f"`{'.'.join(path)}`: {one!r:.80} against {other!r:.80}"


def _raise_fault(message: str, error: BaseException | None) -> NoReturn:
    if isinstance(error, ImpureReducer):
        raise GameFault(str(error), "impure") from error
    if error is not None:
        message = "\n".join([f"{message}: {type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
    raise GameFault(message) from error
