"""The numbered stream that carries all relayed clients between two nodes.

Redis cuts off a subscriber for whom 32 MB are waiting, or 8 MB for a minute. So envelopes are small, each
says how far its sender has heard, and a tunnel has only a few on their way.
"""

import asyncio
from collections import deque
from typing import Generic, Protocol, TypeVar

from playhall.cluster.envelopes import Envelope
from playhall.cluster.interface import Bus
from playhall.core.declare.declarations import Refused

ENVELOPE_BYTES = 128 * 1024  # The message that fills one is not cut.
WINDOW_BYTES = 4 * ENVELOPE_BYTES
WAITING_BYTES_MAX = 128 * 1024 * 1024  # Past it, a client that would add more is told to come back.
TOO_SLOW = Refused("too_slow", "The way between two servers is congested.")
ITEM_BYTES = 16  # About what an item takes beside its messages.


class Load(Protocol):
    """What one envelope will carry."""

    size: int


L = TypeVar("L", bound=Load)


class Tunnel(Generic[L]):
    """One end of it. A tunnel that has missed an envelope is never mended: its clients get a new one."""

    def __init__(self, bus: Bus, node: int, number: int) -> None:
        self.node = node  # At the other end.
        self.number = number
        self.loads: deque[L] = deque()  # Those that have not left.
        self.waiting_bytes = 0
        self._bus = bus
        self._sent = self._heard = 0
        self._posted = False
        self._on_their_way: deque[tuple[int, int]] | None = deque()  # The seq and the size of each.
        self._travelling_bytes = self._unconfirmed_bytes = 0
        self._loop_time = asyncio.get_running_loop().time
        self._heard_at = self._loop_time()

    def silent_seconds(self) -> float:
        return self._loop_time() - self._heard_at

    def accept(self, seq: int, heard: int | None, size: int) -> bool:
        """False if this envelope is not the next."""
        if seq != self._heard + 1:
            return False
        self._heard, self._heard_at = seq, self._loop_time()
        if heard is None:  # A node of version 0.1 confirms nothing.
            self._on_their_way, self._travelling_bytes = None, 0
        while heard is not None and self._on_their_way and self._on_their_way[0][0] <= heard:
            self._travelling_bytes -= self._on_their_way.popleft()[1]
        self._unconfirmed_bytes += size
        if self._unconfirmed_bytes >= ENVELOPE_BYTES or self._may_send():
            self.post()
        return True

    def added(self, size: int) -> None:
        """The last load has grown by so many bytes."""
        self.loads[-1].size += size
        self.waiting_bytes += size
        if self._travelling_bytes < WINDOW_BYTES:
            self.post()

    def post(self) -> None:
        """Send what has gathered. An empty envelope shows the other end whether the last one was lost."""
        if not self._posted:
            self._posted = True
            self._bus.post(self.node, self._seal)

    def _may_send(self) -> bool:
        return bool(self.loads) and self._travelling_bytes < WINDOW_BYTES

    def _seal(self) -> Envelope:
        self._posted, self._unconfirmed_bytes = False, 0
        self._sent += 1
        load = self.loads.popleft() if self._may_send() else None
        if load is not None:
            self.waiting_bytes -= load.size
            if self._on_their_way is not None:
                self._on_their_way.append((self._sent, load.size))
                self._travelling_bytes += load.size
            if self._may_send():
                self.post()
        return self.envelope(self._sent, self._heard, load)

    def envelope(self, seq: int, heard: int, load: L | None) -> Envelope:
        raise NotImplementedError
