"""A room on a fake clock, with players who keep what they were sent."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import msgspec

from playhall.core.codec import encode, to_json
from playhall.core.context import Reader
from playhall.core.declarations import Command, PlayerId, ServerCommand
from playhall.core.entries import read_entry
from playhall.core.game import Game
from playhall.core.machine import Machine
from playhall.core.membership import Connect, CreateRoom, Disconnect, Leave, Profile
from playhall.core.patch import apply_patch
from playhall.core.replication import Step
from playhall.core.slices import AnySlice, RoomState, S
from playhall.core.work import perform

_WORK_IN_A_ROW_MAX = 1000


class GameFault(AssertionError):
    """A fault in the game's code, which a server would log and survive."""


class Player:
    """One member, and what their client knows. `player[slice]` is that slice as they see it."""

    def __init__(self, room: "TestRoom", profile: Profile, watch: bool) -> None:
        self.id: PlayerId = profile.player
        self.online = False
        self.state: dict[str, Any] = {}  # As JSON, built from the welcome and the patches alone.
        self.heard: list[dict[str, Any]] = []  # Actions: {"name": ..., "args": ...}
        self.received = bytearray()  # Every byte of state and updates.
        self._room = room
        self._arrival = Connect(profile, watch)
        self._last_id = 0

    def __getitem__(self, piece: AnySlice[S]) -> S:
        if piece.visibility == "server":
            raise KeyError(f"No player sees the server slice `{piece.name}`.")
        value: S = self._room.machine.view(self.id)[piece.name]
        return value

    def send(self, command: Command) -> None:
        """Send a command. Raises `Refused` as a client would be refused."""
        self._last_id += 1
        room, name = self._room, type(command).__name__
        room.settle(room.machine.command(self.id, "test", self._last_id, name, encode(command), room.now))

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
        room.publish(step)
        view = encode(room.machine.view(self.id))
        self.received += view
        self.state = msgspec.json.decode(view)
        self.online = True
        room.settle(None)

    def _receive(self, message: bytes) -> None:
        self.received += message
        update = msgspec.json.decode(message)
        self.heard += update["actions"]
        self.state = apply_patch(self.state, update["patch"])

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
        self.machine = Machine(game, Random(seed), _raise_fault, careful)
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
        self.settle(self.machine.server_command(command, self.now))

    def advance(self, seconds: float) -> None:
        """Move the clock, firing each timer at its deadline."""
        end = self.now + seconds
        while (deadline := self.machine.agenda.deadline) is not None and deadline <= end:
            self.now = max(self.now, deadline)
            self.settle(self.machine.fire_timer(self.now))
        self.now = end

    def finish_jobs(self) -> None:
        """Run jobs and bots until none is wanted."""
        for _ in range(_WORK_IN_A_ROW_MAX):
            if not self.machine.agenda.work:
                return
            key, work = next(iter(self.machine.agenda.work.items()))
            answer = perform(self.game, work, self._work_seeds.getrandbits(64))
            self.publish(self.machine.finish_work(key, work, answer, self.now))
        raise GameFault(f"Jobs or bots ran {_WORK_IN_A_ROW_MAX} times in a row without coming to rest.")

    def restart(self) -> None:
        """Crash and come back: rebuild the room from its log, then reconnect those who were online."""
        old = self.machine
        self.machine = Machine(self.game, old.random, old.report, old.careful)
        for stored in self.log:
            self.machine.replay(read_entry(stored))
        self.machine.resume()
        if to_json(self.machine.snapshot().state) != to_json(old.snapshot().state):
            raise GameFault("Replaying the log gives a different state than the live room had.")
        connected = [player for player in self.players.values() if player.online]
        for player in connected:
            player.online = False
        self.send(Disconnect(tuple(player.id for player in connected)))
        for player in connected:
            player.connect()

    def settle(self, step: Step | None) -> None:
        self.publish(step)
        if self.run_jobs:
            self.finish_jobs()

    def publish(self, step: Step | None) -> None:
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
            self.publish(self.machine.tick(self.now))


def _raise_fault(message: str, error: BaseException | None) -> None:
    raise GameFault(f"{message}: {error}" if error else message) from error
