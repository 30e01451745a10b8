"""The hall's two times: one that always runs, for limits, and the uptime that rooms' clocks follow."""

import asyncio
from collections.abc import Callable

from playhall.pacing import Stall

BEAT_SECONDS = 0.5
_STALL_SECONDS_MIN = 2.0  # Rate limits allow for shorter ones.
_CATCH_UP_SECONDS = 5.0


class Clock:
    """Create it inside the event loop, and keep `run` running. Both times begin at `start`."""

    def __init__(self, start: float) -> None:
        self._loop_time = loop_time = asyncio.get_running_loop().time
        self._zero = self._uptime_zero = loop_time() - start
        self._runs_until = loop_time() + 2 * BEAT_SECONDS  # So a paused process loses no more than this.
        self._seen_running = loop_time()
        self._stall: Stall | None = None

    def now(self) -> float:
        loop_time = self._loop_time()
        return loop_time - self._zero

    def uptime(self) -> float:
        """Seconds in which moves could be taken and stored, across restarts. An outage takes none."""
        loop_time = self._loop_time()
        return min(loop_time, self._runs_until) - self._uptime_zero

    def since(self, zero: float) -> float:
        """The time in whole milliseconds on a room's clock, which started when the uptime was `zero`."""
        return int((self.uptime() - zero) * 1000) / 1000

    def stands(self) -> bool:
        return self._loop_time() > self._runs_until

    def stood_seconds(self) -> float:
        """How long the uptime has stood still in all, as of the last beat."""
        return self._uptime_zero - self._zero

    def recent_stall(self) -> Stall | None:
        """The last time that something held up the event loop, while its backlog may still be read."""
        loop_time = self._loop_time()
        if loop_time - self._seen_running > _STALL_SECONDS_MIN:
            self._stall = Stall(loop_time, loop_time - self._seen_running)
        elif self._stall is not None and loop_time - self._stall.ended > _CATCH_UP_SECONDS:
            self._stall = None
        self._seen_running = loop_time
        return self._stall

    async def run(self, is_working: Callable[[], bool]) -> None:
        """Until cancelled."""
        while True:
            self._beat(is_working())
            await asyncio.sleep(BEAT_SECONDS)

    def _beat(self, working: bool) -> None:
        self.recent_stall()
        loop_time = self._loop_time()
        self._uptime_zero += max(loop_time - self._runs_until, 0.0)
        self._runs_until = loop_time + 2 * BEAT_SECONDS * working
