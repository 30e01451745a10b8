"""The socket's end of the relay: it finds a room's holder, and follows the room when it moves.

To the holder, a client that is attached again is one that has reconnected: it gets a fresh welcome, and its
unanswered commands come again. The client's own socket stays open throughout.
"""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from random import Random

from msgspec import Struct

from playhall.cluster.envelopes import Down, Open, Up
from playhall.cluster.interface import Bus
from playhall.cluster.tunnel import ENVELOPE_BYTES, ITEM_BYTES, TOO_SLOW, WAITING_BYTES_MAX, Tunnel
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.run.machine import Machine
from playhall.hall.hall import Hall
from playhall.hall.rooms.hosted import MOVED
from playhall.hall.rooms.table import TOO_NEW
from playhall.hall.session import STORAGE_UNAVAILABLE, TOO_FAST, RoomSession
from playhall.pacing import Backoff
from playhall.protocol.messages import CommandMessage, Hello, Ping
from playhall.protocol.sharing import Shared, Stream, share

UNANSWERED_MAX = 1024  # A client that keeps the contract has at most 64.
SEEK = Backoff(0.04, 0.5)
PATIENCE_LEASES = 3  # After so long without a holder, the client is told to try again by itself.
_PASSING_CODES = (MOVED.code, STORAGE_UNAVAILABLE.code)
_UNREACHABLE = Refused(MOVED.code, "The server that has this room cannot be reached.")
_PING = encode(Ping())


class _Head(Struct, gc=False):
    t: str
    id: int | None = None
    code: str = ""


_read_head = decoder(_Head)


class Relay:
    """Stands in for the room of one session, unless it turns out that this node holds it."""

    __slots__ = (
        *("_attempts", "_hall", "_client", "_lost_at", "_seeking", "_session", "_tunnel", "_unanswered"),
        *("_outbound", "_patience_seconds", "_place", "_welcomed", "machine", "stream"),
    )

    def __init__(
        self,
        session: RoomSession,
        hall: Hall,
        outbound: "Outbound",
        place: Callable[[RoomSession], Awaitable[int | None]],
        lease_seconds: float,
    ) -> None:
        """`place` gives the other node that holds the room, or None once the room is live in `hall`."""
        self.machine: Machine | None = None
        self.stream: Stream | None = None  # In which this node compresses the room's ticks.
        self._hall = hall
        self._session = session
        self._outbound = outbound
        self._place = place
        self._patience_seconds = PATIENCE_LEASES * lease_seconds
        self._tunnel: OutboundTunnel | None = None
        self._client = 0
        self._seeking: asyncio.Task[None] | None = None
        self._unanswered: dict[int, CommandMessage] = {}
        self._welcomed = False
        self._attempts = 0  # Since the last welcome.
        self._lost_at = 0.0

    def admit(self, session: RoomSession) -> None:
        self.seek()

    def dismiss(self, session: RoomSession) -> None:
        if self._tunnel is not None:
            self._tunnel.put(self._client, None)
        self._detach()
        if self._seeking is not None:
            self._seeking.cancel()

    def command(self, session: RoomSession, message: CommandMessage) -> None:
        rule = session.game.rules.commands.get(message.name)
        if message.id is not None and not (rule and rule.transient):
            if len(self._unanswered) >= UNANSWERED_MAX:
                return session.end(TOO_FAST)
            self._unanswered[message.id] = message
        if self._tunnel is not None:
            if self._tunnel.waiting_bytes > WAITING_BYTES_MAX:
                return session.end(TOO_SLOW)
            self._tunnel.put(self._client, encode(message))
        return None

    def ping(self, session: RoomSession) -> None:
        if self._tunnel is not None:
            self._tunnel.put(self._client, _PING)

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
                self._detach()
                return self._session.end_with(*messages)
        return self._session.peer.send(*messages)

    def seek(self) -> None:
        self._detach()
        self._seeking = self._hall.spawn(self._find_holder())

    def _detach(self) -> None:
        if self._tunnel is not None:
            self._tunnel.forget(self._client)
            self._tunnel = None

    async def _find_holder(self) -> None:
        hall = self._hall
        if not self._attempts:
            self._lost_at = hall.now()
        reason = _UNREACHABLE
        while hall.now() - self._lost_at < self._patience_seconds:
            if self._attempts:
                await asyncio.sleep(SEEK.seconds(self._attempts))
            self._attempts += 1
            try:
                node = await self._place(self._session)
                return self._move_in() if node is None else self._attach_to(node)
            except Refused as refusal:
                reason = refusal
            # Where waiting here would not help, the client is told at once, and may find a better node.
            hopeless = reason is TOO_NEW or (reason is STORAGE_UNAVAILABLE and not self._welcomed)
            if hopeless or reason.code not in _PASSING_CODES:
                break
        return self._session.end(reason)

    def _move_in(self) -> None:
        """From here on the session is a local one, and costs no more than in a single process."""
        session = self._session
        room = self._hall.rooms[session.key]
        session.move_to(room, self._welcomed)
        for message in self._unanswered.values():
            room.command(session, message)

    def _attach_to(self, node: int) -> None:
        session = self._session
        hello = Hello(session.tab, session.visitor.token, session.watch, display=session.display)
        if not self._welcomed:  # The name was for joining; the room knows of any later change.
            hello.name, hello.color = session.visitor.profile.name, session.visitor.profile.color
        tunnel = self._tunnel = self._outbound.tunnel_to(node)
        self._client = tunnel.open(self, Open(*session.key, session.peer.address))
        for message in (hello, *self._unanswered.values()):
            tunnel.put(self._client, encode(message))


class _Requests:
    def __init__(self) -> None:
        self.items: list[tuple[int, Open | bytes | None]] = []
        self.size = 0


class OutboundTunnel(Tunnel[_Requests]):
    def __init__(self, bus: Bus, node: int, number: int) -> None:
        super().__init__(bus, node, number)
        self.relays: dict[int, Relay] = {}
        self._clients = count()

    def open(self, relay: Relay, wish: Open) -> int:
        client = next(self._clients)
        self.relays[client] = relay
        self.put(client, wish)
        return client

    def forget(self, client: int) -> None:
        del self.relays[client]

    def put(self, client: int, item: Open | bytes | None) -> None:
        if not self.loads or self.loads[-1].size >= ENVELOPE_BYTES:
            self.loads.append(_Requests())
        self.loads[-1].items.append((client, item))
        self.added(ITEM_BYTES + (len(item) if isinstance(item, bytes) else 0))

    def envelope(self, seq: int, heard: int, load: _Requests | None) -> Up:
        load = load or _Requests()
        return Up(self._bus.node, self.number, seq, load.items, heard, load.size)


class Outbound:
    def __init__(self, bus: Bus, random: Random) -> None:
        self._bus = bus
        self._random = random
        self._by_node: dict[int, OutboundTunnel] = {}
        self._by_number: dict[int, OutboundTunnel] = {}

    def tunnel_to(self, node: int) -> OutboundTunnel:
        tunnel = self._by_node.get(node)
        if tunnel is None:
            tunnel = self._by_node[node] = OutboundTunnel(self._bus, node, self._random.getrandbits(63))
            self._by_number[tunnel.number] = tunnel
        return tunnel

    def receive(self, envelope: Down) -> None:
        tunnel = self._by_number.get(envelope.tunnel)
        if tunnel is None or not tunnel.accept(envelope.seq, envelope.heard, envelope.size):
            self.give_up(envelope.tunnel)
            return
        texts, relays, ticks = envelope.texts, tunnel.relays, set(envelope.ticks)
        for client, indices in envelope.items:
            if relay := relays.get(client):
                for index in ticks.intersection(indices) if ticks else ():
                    tick = texts[index]
                    if not isinstance(tick, Shared):
                        tick = texts[index] = share(tick, relay.stream or Stream())
                    relay.stream = tick.stream
                relay.hear([texts[index] for index in indices])

    def give_up(self, number: int) -> None:
        """Send the tunnel's clients to look for their rooms again."""
        if tunnel := self._by_number.pop(number, None):
            del self._by_node[tunnel.node]
            for relay in list(tunnel.relays.values()):
                relay.seek()

    def node_left(self, node: int) -> None:
        if tunnel := self._by_node.get(node):
            self.give_up(tunnel.number)

    def beat(self, silence_seconds_max: float) -> None:
        for tunnel in list(self._by_node.values()):
            if tunnel.relays and tunnel.silent_seconds() <= silence_seconds_max:
                tunnel.post()
            else:
                self.give_up(tunnel.number)
