"""The holder's end of the relay: another node's clients, as ordinary sessions with this hall."""

import asyncio

from playhall.cluster.envelopes import Broken, Down, Open, Up
from playhall.cluster.interface import Bus
from playhall.cluster.tunnel import ENVELOPE_BYTES, ITEM_BYTES, TOO_SLOW, WAITING_BYTES_MAX, Tunnel
from playhall.core.declare.declarations import Refused
from playhall.hall.hall import Hall
from playhall.hall.rooms.hosted import MOVED
from playhall.hall.session import Session, bye
from playhall.protocol.sharing import Shared


class RelayedPeer:
    __slots__ = ("_client", "_tunnel", "address")

    def __init__(self, tunnel: "InboundTunnel", client: int, address: str) -> None:
        self.address = address
        self._tunnel = tunnel
        self._client = client

    def send(self, *messages: bytes) -> None:
        if self._client in self._tunnel.sessions:
            self._tunnel.put(self._client, messages)

    def close(self) -> None:
        """The other node closes the socket, when it sees the bye."""
        self._tunnel.sessions.pop(self._client, None)


class _Answers:
    def __init__(self) -> None:
        self.texts: dict[bytes, int] = {}
        self.items: list[tuple[int, list[int]]] = []
        self.size = 0


class InboundTunnel(Tunnel[_Answers]):
    def __init__(self, bus: Bus, node: int, number: int) -> None:
        super().__init__(bus, node, number)
        self.sessions: dict[int, Session] = {}
        self.broken = False

    def put(self, client: int, messages: tuple[bytes, ...]) -> None:
        if self.broken:
            return
        if self.waiting_bytes > WAITING_BYTES_MAX:
            if (session := self.sessions.pop(client, None)) is None:
                return
            asyncio.get_running_loop().call_soon(session.lost)
            messages = (bye(TOO_SLOW),)
        if not self.loads or self._is_full_for(messages):
            self.loads.append(_Answers())
        load, size, indices = self.loads[-1], ITEM_BYTES, []
        for message in messages:
            if (index := load.texts.get(message)) is None:
                index = load.texts[message] = len(load.texts)
                size += len(message)
            indices.append(index)
        load.items.append((client, indices))
        self.added(size)

    def _is_full_for(self, messages: tuple[bytes, ...]) -> bool:
        """A large update for a whole room still travels once."""
        load = self.loads[-1]
        return load.size >= ENVELOPE_BYTES and not (messages and messages[0] in load.texts)

    def envelope(self, seq: int, heard: int, load: _Answers | None) -> Down:
        load = load or _Answers()
        ticks = [index for text, index in load.texts.items() if type(text) is Shared]
        texts = list(load.texts)
        for index in ticks:
            texts[index] = bytes(texts[index])
        return Down(self.number, seq, texts, load.items, ticks, heard, load.size)


class Inbound:
    def __init__(self, hall: Hall, bus: Bus) -> None:
        self._hall = hall
        self._bus = bus
        self._tunnels: dict[int, InboundTunnel] = {}

    def receive(self, envelope: Up) -> None:
        tunnel = self._tunnels.get(envelope.tunnel)
        if tunnel is None:
            tunnel = self._tunnels[envelope.tunnel] = InboundTunnel(
                self._bus, envelope.sender, envelope.tunnel
            )
        if tunnel.broken or not tunnel.accept(envelope.seq, envelope.heard, envelope.size):
            # Its sessions stay for now, so that players who come back on a new tunnel never go offline.
            tunnel.broken = True
            tunnel.loads.clear()
            self._bus.post(envelope.sender, lambda: Broken(envelope.tunnel))
            return
        for client, item in envelope.items:
            if isinstance(item, bytes):
                if session := tunnel.sessions.get(client):
                    session.receive(item)
            elif item is not None:
                self._open(tunnel, client, item)
            elif session := tunnel.sessions.pop(client, None):
                session.lost()

    def _open(self, tunnel: InboundTunnel, client: int, wish: Open) -> None:
        peer = RelayedPeer(tunnel, client, wish.address)
        try:
            tunnel.sessions[client] = self._hall.room_session(peer, wish.game, wish.room)
        except Refused:
            tunnel.put(client, (bye(MOVED),))  # A node without the game holds its room only to delete it.

    def beat(self, silence_seconds_max: float) -> None:
        """Show that this end lives, and let go of the clients of tunnels whose other end does not."""
        for tunnel in list(self._tunnels.values()):
            if tunnel.silent_seconds() > silence_seconds_max:
                tunnel.broken = True
                del self._tunnels[tunnel.number]
                for session in list(tunnel.sessions.values()):
                    session.lost()
            elif not tunnel.broken:
                tunnel.post()
