"""The holder's end of the relay: another node's clients, as ordinary sessions with this hall."""

from playhall.cluster.envelopes import Broken, Down, Open, Up
from playhall.cluster.interface import Bus
from playhall.cluster.tunnel import Tunnel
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
        self._tunnel.put(self._client, messages)

    def close(self) -> None:
        """The other node closes the socket, when it sees the bye."""
        self._tunnel.sessions.pop(self._client, None)


class InboundTunnel(Tunnel):
    def __init__(self, bus: Bus, node: int, number: int) -> None:
        super().__init__(bus, node, number)
        self.sessions: dict[int, Session] = {}
        self.broken = False
        self._texts: dict[bytes, int] = {}
        self._items: list[tuple[int, list[int]]] = []

    def put(self, client: int, messages: tuple[bytes, ...]) -> None:
        if not self.broken:
            texts = self._texts
            self._items.append((client, [texts.setdefault(message, len(texts)) for message in messages]))
            self.post()

    def envelope(self, seq: int) -> Down:
        ticks = [index for text, index in self._texts.items() if type(text) is Shared]
        texts = list(self._texts)
        for index in ticks:
            texts[index] = bytes(texts[index])
        envelope = Down(self.number, seq, texts, self._items, ticks)
        self._texts, self._items = {}, []
        return envelope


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
        if tunnel.broken or not tunnel.accept(envelope.seq):
            # Its sessions stay for now, so that players who come back on a new tunnel never go offline.
            tunnel.broken = True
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
            peer.send(bye(MOVED))  # A node without the game holds its room only to delete it.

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
