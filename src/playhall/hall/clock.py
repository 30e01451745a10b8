"""The hall's clock: seconds of uptime, across restarts, so that an outage takes no time on it."""

import asyncio


class Clock:
    """Create it inside the event loop, whose time it follows from `start` on."""

    def __init__(self, start: float) -> None:
        self._loop_time = asyncio.get_running_loop().time
        self._zero = self._loop_time() - start

    def now(self) -> float:
        loop_time = self._loop_time()
        return loop_time - self._zero

    def since(self, zero: float) -> float:
        """The time in whole milliseconds on a room's clock, which started when this one read `zero`."""
        return int((self.now() - zero) * 1000) / 1000
