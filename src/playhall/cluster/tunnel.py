"""The numbered stream that carries all relayed clients between two nodes."""

import asyncio

from playhall.cluster.envelopes import Envelope
from playhall.cluster.interface import Bus


class Tunnel:
    """One end of it. A tunnel that has missed an envelope is never mended: its clients get a new one."""

    def __init__(self, bus: Bus, node: int, number: int) -> None:
        self.node = node  # At the other end.
        self.number = number
        self._bus = bus
        self._sent = self._heard = 0
        self._posted = False
        self._loop_time = asyncio.get_running_loop().time
        self._heard_at = self._loop_time()

    def silent_seconds(self) -> float:
        return self._loop_time() - self._heard_at

    def accept(self, seq: int) -> bool:
        """False if this envelope is not the next."""
        if seq != self._heard + 1:
            return False
        self._heard, self._heard_at = seq, self._loop_time()
        return True

    def post(self) -> None:
        """Send what has gathered. An empty envelope shows the other end whether the last one was lost."""
        if not self._posted:
            self._posted = True
            self._bus.post(self.node, self._seal)

    def _seal(self) -> Envelope:
        self._posted = False
        self._sent += 1
        return self.envelope(self._sent)

    def envelope(self, seq: int) -> Envelope:
        raise NotImplementedError
