"""The socket's end of the relay: it finds a room's host, and follows the room when it moves.

To the host, a client that is linked again is one that has reconnected: it gets a fresh welcome, and its
unanswered commands come again. The client's own socket stays open throughout.
"""

import asyncio
import secrets
from itertools import count
from typing import TYPE_CHECKING

from msgspec import Struct

from playhall.cluster.bus import Bus
from playhall.cluster.envelopes import Down, Open, Up
from playhall.cluster.trunk import Trunk
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.run.machine import Machine
from playhall.hall.rooms.tenancy import MOVED
from playhall.hall.session import STORAGE_UNAVAILABLE, TOO_FAST, RoomSession
from playhall.protocol.messages import CommandMessage, Hello, Ping
from playhall.protocol.sharing import Shared, Stream, share
from playhall.storage.interface import StorageError

if TYPE_CHECKING:
    from playhall.cluster.hall import ClusterHall

UNANSWERED_MAX = 1024  # A client that keeps the contract has at most 64.
PAUSE_SECONDS_MAX = 0.5
PATIENCE_LEASES = 3  # After so long without a host, the client is told to try again by itself.
_PASSING_CODES = (MOVED.code, STORAGE_UNAVAILABLE.code)
_UNREACHABLE = Refused(MOVED.code, "The server that hosts this room cannot be reached.")
_PING = encode(Ping())


class _Head(Struct, gc=False):
    t: str
    id: int | None = None
    code: str = ""


_read_head = decoder(_Head)


class Relay:
    """Stands in for the room of one session, unless it turns out that this node hosts it."""

    __slots__ = (
        *("_attempts", "_hall", "_link", "_lost_at", "_seeking", "_session", "_trunk", "_unanswered"),
        *("_welcomed", "machine", "stream"),
    )

    def __init__(self, hall: "ClusterHall", session: RoomSession) -> None:
        self.machine: Machine | None = None
        self.stream: Stream | None = None  # In which this node compresses the room's ticks.
        self._hall = hall
        self._session = session
        self._trunk: OutboundTrunk | None = None
        self._link = 0
        self._seeking: asyncio.Task[None] | None = None
        self._unanswered: dict[int, CommandMessage] = {}
        self._welcomed = False
        self._attempts = 0  # Since the last welcome.
        self._lost_at = 0.0

    def admit(self, session: RoomSession) -> None:
        self.seek()

    def dismiss(self, session: RoomSession) -> None:
        if self._trunk is not None:
            self._trunk.put(self._link, None)
        self._unlink()
        if self._seeking is not None:
            self._seeking.cancel()

    def command(self, session: RoomSession, message: CommandMessage) -> None:
        rule = session.game.rules.commands.get(message.name)
        if message.id is not None and not (rule and rule.transient):
            if len(self._unanswered) >= UNANSWERED_MAX:
                return session.end(TOO_FAST)
            self._unanswered[message.id] = message
        if self._trunk is not None:
            self._trunk.put(self._link, encode(message))
        return None

    def ping(self, session: RoomSession) -> None:
        if self._trunk is not None:
            self._trunk.put(self._link, _PING)

    def hear(self, messages: list[bytes]) -> None:
        for message in messages:
            head = _read_head(message)
            if head.id is not None:
                self._unanswered.pop(head.id, None)
            elif head.t == "welcome":
                self._welcomed, self._attempts = True, 0
            elif head.t == "bye" and head.code in _PASSING_CODES:
                return self.seek()
            elif head.t == "bye":
                self._unlink()
                return self._session.end_with(*messages)
        return self._session.peer.send(*messages)

    def seek(self) -> None:
        self._unlink()
        self._seeking = self._hall.spawn(self._find_host())

    def _unlink(self) -> None:
        if self._trunk is not None:
            del self._trunk.relays[self._link]
            self._trunk = None

    async def _find_host(self) -> None:
        hall = self._hall
        if not self._attempts:
            self._lost_at = hall.now()
        reason = _UNREACHABLE
        while hall.now() - self._lost_at < PATIENCE_LEASES * hall.leases.seconds:
            if self._attempts:
                await asyncio.sleep(min(0.02 * 2 ** min(self._attempts, 10), PAUSE_SECONDS_MAX))
            self._attempts += 1
            try:
                node = await hall.find_host(self._session.key)
                return await self._move_in() if node is None else self._link_to(node)
            except StorageError:
                reason = STORAGE_UNAVAILABLE
            except Refused as refusal:
                reason = refusal
            if reason.code not in _PASSING_CODES or (reason is STORAGE_UNAVAILABLE and not self._welcomed):
                break
        return self._session.end(reason)

    async def _move_in(self) -> None:
        """From here on the session is a local one, and costs no more than in a single process."""
        hall, session = self._hall, self._session
        room = hall.room(session.key, hall.plan_for_visit(session.key), session.peer.address)
        await room.ready()
        if self._welcomed:
            session.visitor = hall.identity.identify(session.visitor.token)
        session.room = room
        room.admit(session)
        for message in self._unanswered.values():
            room.command(session, message)

    def _link_to(self, node: int) -> None:
        session = self._session
        hello = Hello(session.tab, session.visitor.token, session.watch)
        if not self._welcomed:  # The name was for joining; the room knows of any later change.
            hello.name, hello.color = session.visitor.profile.name, session.visitor.profile.color
        trunk = self._trunk = self._hall.outbound.trunk_to(node)
        self._link = trunk.open(self, Open(*session.key, session.peer.address))
        for message in (hello, *self._unanswered.values()):
            trunk.put(self._link, encode(message))


class OutboundTrunk(Trunk):
    def __init__(self, bus: Bus, node: int) -> None:
        super().__init__(bus, node, secrets.randbits(63))
        self.relays: dict[int, Relay] = {}
        self._links = count()
        self._items: list[tuple[int, Open | bytes | None]] = []

    def open(self, relay: Relay, wish: Open) -> int:
        link = next(self._links)
        self.relays[link] = relay
        self.put(link, wish)
        return link

    def put(self, link: int, item: Open | bytes | None) -> None:
        self._items.append((link, item))
        self.post()

    def envelope(self, seq: int) -> Up:
        items, self._items = self._items, []
        return Up(self._bus.node, self.number, seq, items)


class Outbound:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._by_node: dict[int, OutboundTrunk] = {}
        self._by_number: dict[int, OutboundTrunk] = {}

    def trunk_to(self, node: int) -> OutboundTrunk:
        trunk = self._by_node.get(node)
        if trunk is None:
            trunk = self._by_node[node] = OutboundTrunk(self._bus, node)
            self._by_number[trunk.number] = trunk
        return trunk

    def receive(self, envelope: Down) -> None:
        trunk = self._by_number.get(envelope.trunk)
        if trunk is None or not trunk.accept(envelope.seq):
            self.give_up(envelope.trunk)
            return
        texts, relays, ticks = envelope.texts, trunk.relays, set(envelope.ticks)
        for link, indices in envelope.items:
            if relay := relays.get(link):
                for index in ticks.intersection(indices) if ticks else ():
                    tick = texts[index]
                    if not isinstance(tick, Shared):
                        tick = texts[index] = share(tick, relay.stream or Stream())
                    relay.stream = tick.stream
                relay.hear([texts[index] for index in indices])

    def give_up(self, number: int) -> None:
        """Send the trunk's clients to look for their rooms again."""
        if trunk := self._by_number.pop(number, None):
            del self._by_node[trunk.node]
            for relay in list(trunk.relays.values()):
                relay.seek()

    def node_left(self, node: int) -> None:
        if trunk := self._by_node.get(node):
            self.give_up(trunk.number)

    def beat(self, silence_seconds_max: float) -> None:
        for trunk in list(self._by_node.values()):
            if trunk.relays and trunk.silent_seconds() <= silence_seconds_max:
                trunk.post()
            else:
                self.give_up(trunk.number)
