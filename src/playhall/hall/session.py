"""One client's conversation, whatever carries it: messages in through `receive`, out through a `Peer`."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, Protocol

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import DISPLAY, PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.run.machine import Machine
from playhall.core.run.receipts import Receipts
from playhall.hall.admission import Admission
from playhall.hall.clock import Clock
from playhall.hall.identity import Identity, Visitor
from playhall.pacing import RateLimit
from playhall.protocol.messages import (
    UNREADABLE,
    Bye,
    CommandMessage,
    Hello,
    Ping,
    Pong,
    Refusal,
    checked,
    decode_client_message,
    phrase_of,
    refusal_of_unreadable,
    room_name,
)
from playhall.protocol.nesting import check_nesting
from playhall.settings import Settings
from playhall.storage.interface import RoomKey

# Codes after which a client should try again by itself.
RETRY_CODES = frozenset(
    {"restarting", "storage_unavailable", "too_fast", "too_slow", "no_hello", "no_heartbeat", "crowded_out"}
)
STORAGE_UNAVAILABLE = Refused(
    "storage_unavailable", "The server cannot store moves right now. Try again soon."
)
RESTARTING = Refused("restarting", "The server is restarting.")
TOO_FAST = Refused("too_fast", "Slow down a little.")
_NO_HELLO = Refused("no_hello", "The first message must be hello, and none came in time.")


class Peer(Protocol):
    """The way to one client. Neither method may block, raise, or call back into the session."""

    address: str  # As limits and bans know it: an IPv6 address is its /64.

    def send(self, *messages: bytes) -> None: ...

    def close(self) -> None: ...


class RoomHandle(Protocol):
    """A room as its sessions know it. `machine` is None unless this process is running it."""

    @property
    def machine(self) -> Machine | None: ...

    def admit(self, session: "RoomSession") -> None: ...

    def dismiss(self, session: "RoomSession") -> None: ...

    def command(self, session: "RoomSession", message: CommandMessage) -> None: ...

    def ping(self, session: "RoomSession") -> None: ...


class SessionServices(NamedTuple):
    settings: Settings
    clock: Clock
    identity: Identity
    admission: Admission
    sessions: "dict[Session, None]"  # Each is in it until it ends.
    byes: Counter[str]


def bye(reason: Refused) -> bytes:
    return checked(Bye(reason.code, reason.message, reason.code in RETRY_CODES, phrase_of(reason)))


def inputs_per_second(game: Game) -> float:
    """Inputs have an allowance of their own: one a step, and as many again to catch up."""
    tick = game.rules.tick
    return 2.0 * tick.hz if tick is not None and game.rules.inputs is not None else 0.0


class Session:
    __slots__ = (
        "_clock",
        "_depth_max",
        "_hello_timer",
        "_input_name",
        "_input_rate",
        "ended",
        "game",
        "peer",
        "rate",
        "services",
        "visitor",
    )
    visitor: Visitor

    def __init__(self, services: SessionServices, peer: Peer, game: Game) -> None:
        self.services = services
        self.peer = peer
        self.game = game
        self.ended = False
        loop = asyncio.get_running_loop()
        settings, self._clock = services.settings, services.clock
        self._depth_max = settings.message_depth_max
        # A client that reconnects may send all its unanswered commands at once.
        self.rate = RateLimit(settings.commands_per_second, 2 * settings.commands_per_second)
        self._input_name = game.rules.inputs.name if game.rules.inputs else None
        per_second = inputs_per_second(game)
        self._input_rate = RateLimit(per_second, 2 * per_second) if per_second else None
        self._hello_timer: asyncio.TimerHandle | None = loop.call_later(
            settings.hello_seconds, self.end, _NO_HELLO
        )
        services.sessions[self] = None

    @property
    def greeted(self) -> bool:
        """Whether it has a `visitor` yet."""
        return self._hello_timer is None

    def receive(self, data: bytes | str) -> None:
        if self.ended:
            return
        try:
            # A level takes two characters, so most messages are too short to need a look.
            if len(data) > 2 * self._depth_max + len('"t":"ping"'):
                check_nesting(data, self._depth_max)
            message = decode_client_message(data)
        except UNREADABLE as error:
            message = refusal_of_unreadable(data, error)
        if self._hello_timer is not None:
            self._greet(message)
        elif self._input_rate and type(message) is CommandMessage and message.name == self._input_name:
            if self._input_rate.take(self._clock.now()):  # The rest would only push others out of the buffer.
                self.command(message)
        elif not self.rate.take(self._clock.now()) and not self.rate.take_spare(self._clock.recent_stall()):
            self.too_fast(message)
        elif type(message) is CommandMessage:
            self.command(message)
        elif type(message) is Ping:
            self.ping()
        elif type(message) is Refusal:
            self.peer.send(checked(message))
        else:
            self.peer.send(checked(Refusal(None, "bad_message", "This connection has already said hello.")))

    def end(self, reason: Refused) -> None:
        """Say bye and close."""
        if not self.ended:
            self.services.byes[reason.code] += 1
            self.end_with(bye(reason))

    def end_with(self, *last_messages: bytes) -> None:
        if not self.ended:
            self.peer.send(*last_messages)
            self.peer.close()
            self.lost()

    def lost(self) -> None:
        """The connection is gone. Calling it again does nothing."""
        if self.ended:
            return
        self.ended = True
        self.services.sessions.pop(self, None)
        if self._hello_timer is not None:
            self._hello_timer.cancel()
        else:
            self.depart()

    def _greet(self, message: object) -> None:
        try:
            if not isinstance(message, Hello):
                problem = message.message if isinstance(message, Refusal) else ""
                raise Refused("bad_message", f"The first message must be hello. {problem}".strip())
            self.visitor = self.identify(message.token, message.name, message.color)
            self.services.admission.check_bans(self.visitor.player, self.peer.address)
            self.prepare(message)
        except Refused as refusal:
            self.end(refusal)
            return
        if self._hello_timer is not None:
            self._hello_timer.cancel()
            self._hello_timer = None
        self.arrive()

    def identify(self, token: str | None, name: str | None, color: str | None) -> Visitor:
        return self.services.identity.identify(token, name, color)

    def share_rate_with(self, other: "Session") -> None:
        self.rate = other.rate

    def prepare(self, hello: Hello) -> None:
        """Raise `Refused` to turn the client away. Otherwise `arrive` follows, and in the end `depart`."""

    def arrive(self) -> None:
        raise NotImplementedError

    def depart(self) -> None:
        raise NotImplementedError

    def command(self, message: CommandMessage) -> None:
        self.peer.send(checked(Refusal(message.id, "bad_message", "Commands are sent to a room.")))

    def too_fast(self, message: object) -> None:
        self.peer.send(checked(Refusal(getattr(message, "id", None), TOO_FAST.code, TOO_FAST.message)))

    def ping(self) -> None:
        self.peer.send(encode(Pong(round(self._clock.now(), 3))))


class RoomSession(Session):
    __slots__ = ("_find_room", "display", "key", "player", "room", "tab", "watch", "welcomed")
    player: PlayerId
    room: RoomHandle

    def __init__(
        self,
        services: SessionServices,
        peer: Peer,
        game: Game,
        name: str,
        find_room: "Callable[[RoomSession], RoomHandle]",
    ) -> None:
        """Raises `Refused` for a name that no room can have."""
        self.key = RoomKey(game.name, room_name(name))
        self.welcomed = False
        self._find_room = find_room
        super().__init__(services, peer, game)

    def identify(self, token: str | None, name: str | None, color: str | None) -> Visitor:
        return self.services.identity.identify_in(self.key, token, name, color)

    def prepare(self, hello: Hello) -> None:
        if hello.display and not self.game.party:
            raise Refused("not_a_party", "This game cannot be shown on a display.")
        self.tab, self.watch, self.display = hello.tab, hello.watch, hello.display
        self.player = DISPLAY if hello.display else self.visitor.player
        self.room = self._find_room(self)

    def welcome(self, message: bytes) -> None:
        self.welcomed = True
        self.peer.send(message)

    def move_to(self, room: RoomHandle, joined_before: bool) -> None:
        """Go on in the same room, by another way."""
        if joined_before:  # The name was for joining; the room knows of any later change.
            self.visitor = self.identify(self.visitor.token, None, None)
        self.room = room
        room.admit(self)

    def arrive(self) -> None:
        self.room.admit(self)

    def depart(self) -> None:
        self.room.dismiss(self)

    def command(self, message: CommandMessage) -> None:
        if self.display:
            self.peer.send(
                checked(Refusal(message.id, "not_seated", "This is a display. Play on your phone."))
            )
        else:
            self.room.command(self, message)

    def too_fast(self, message: object) -> None:
        if type(message) is CommandMessage and message.id is not None:
            # A refusal says that nothing changed, which would be false of a repeat: the room answers that.
            machine = self.room.machine
            rule = self.game.rules.commands.get(message.name)
            if (
                rule
                and not rule.transient
                and (machine is None or _was_applied(machine.receipts, self, message.id))
            ):
                return self.command(message)
        return super().too_fast(message)

    def ping(self) -> None:
        self.room.ping(self)


def _was_applied(receipts: Receipts, session: RoomSession, command_id: int) -> bool:
    try:
        return receipts.was_applied(session.player, session.tab, command_id)
    except Refused:
        return False
