"""The host's end of the relay: another node's clients, as ordinary sessions with this hall."""

from playhall.cluster.bus import Bus
from playhall.cluster.envelopes import Broken, Down, Open, Up
from playhall.cluster.trunk import Trunk
from playhall.core.declare.declarations import Refused
from playhall.hall.hall import Hall
from playhall.hall.rooms.tenancy import MOVED
from playhall.hall.session import Session, bye
from playhall.protocol.sharing import Shared


class RelayedPeer:
    __slots__ = ("_link", "_trunk", "address")

    def __init__(self, trunk: "InboundTrunk", link: int, address: str) -> None:
        self.address = address
        self._trunk = trunk
        self._link = link

    def send(self, *messages: bytes) -> None:
        self._trunk.put(self._link, messages)

    def close(self) -> None:
        """The other node closes the socket, when it sees the bye."""
        self._trunk.sessions.pop(self._link, None)


class InboundTrunk(Trunk):
    def __init__(self, bus: Bus, node: int, number: int) -> None:
        super().__init__(bus, node, number)
        self.sessions: dict[int, Session] = {}
        self.broken = False
        self._texts: dict[bytes, int] = {}
        self._items: list[tuple[int, list[int]]] = []

    def put(self, link: int, messages: tuple[bytes, ...]) -> None:
        if not self.broken:
            texts = self._texts
            self._items.append((link, [texts.setdefault(message, len(texts)) for message in messages]))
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
        self._trunks: dict[int, InboundTrunk] = {}

    def receive(self, envelope: Up) -> None:
        trunk = self._trunks.get(envelope.trunk)
        if trunk is None:
            trunk = self._trunks[envelope.trunk] = InboundTrunk(self._bus, envelope.sender, envelope.trunk)
        if trunk.broken or not trunk.accept(envelope.seq):
            # Its sessions stay for now, so that players who come back on a new trunk never go offline.
            trunk.broken = True
            self._bus.post(envelope.sender, lambda: Broken(envelope.trunk))
            return
        for link, item in envelope.items:
            if isinstance(item, bytes):
                if session := trunk.sessions.get(link):
                    session.receive(item)
            elif item is not None:
                self._open(trunk, link, item)
            elif session := trunk.sessions.pop(link, None):
                session.lost()

    def _open(self, trunk: InboundTrunk, link: int, wish: Open) -> None:
        peer = RelayedPeer(trunk, link, wish.address)
        try:
            trunk.sessions[link] = self._hall.room_session(peer, wish.game, wish.room)
        except Refused:
            peer.send(bye(MOVED))  # A node without the game holds its room only to delete it.

    def beat(self, silence_seconds_max: float) -> None:
        """Show that this end lives, and let go of the clients of trunks whose other end does not."""
        for trunk in list(self._trunks.values()):
            if trunk.silent_seconds() > silence_seconds_max:
                trunk.broken = True
                del self._trunks[trunk.number]
                for session in list(trunk.sessions.values()):
                    session.lost()
            elif not trunk.broken:
                trunk.post()
