"""How often something may happen, and how long to wait before trying it again. The caller has the clock."""

from random import Random
from typing import NamedTuple

_ROUNDING = 1e-6


class Stall(NamedTuple):
    """A time in which the server read nothing."""

    ended: float
    seconds: float


class RateLimit:
    """A token bucket: `burst` may come at once, and the allowance comes back at `per_second`."""

    __slots__ = ("_allowance", "_burst", "_per_second", "_spare", "_spent_at", "_stall")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._allowance = burst
        self._spent_at = self._spare = 0.0
        self._stall: Stall | None = None

    def allowance(self, now: float) -> float:
        return min(self._allowance + (now - self._spent_at) * self._per_second, self._burst)

    def allows(self, now: float, count: float = 1) -> bool:
        return self.allowance(now) >= count - _ROUNDING

    def spend(self, now: float, count: float = 1) -> None:
        """Count what has happened, even past the limit."""
        self._allowance = self.allowance(now) - count
        self._spent_at = now

    def take(self, now: float, count: float = 1) -> bool:
        """Spend, if the limit allows it."""
        if not self.allows(now, count):
            return False
        self.spend(now, count)
        return True

    def take_spare(self, stall: Stall | None, count: float = 1) -> bool:
        """What was sent during a stall comes all at once, and has an allowance of its own."""
        if stall is not self._stall:
            self._stall, self._spare = stall, stall.seconds * self._per_second if stall else 0.0
        self._spare -= count
        return self._spare >= 0


class RateLimits:
    """A `RateLimit` for each key, such as an address. One that is whole again is forgotten."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = burst
        self._limits: dict[str, RateLimit] = {}  # In order of last use.

    def __len__(self) -> int:
        return len(self._limits)

    def allows(self, key: str, now: float) -> bool:
        return key not in self._limits or self._limits[key].allows(now)

    def spend(self, key: str, now: float) -> None:
        limits = self._limits
        limit = limits[key] = limits.pop(key) if key in limits else RateLimit(self._per_second, self._burst)
        limit.spend(now)
        while next(iter(limits.values())).allowance(now) >= self._burst:
            del limits[next(iter(limits))]


class Backoff(NamedTuple):
    """Pauses that double with each failure in a row."""

    first_seconds: float
    seconds_max: float

    def seconds(self, failures: int, random: Random | None = None) -> float:
        """The pause after so many failures. With `random`, callers that failed together spread out."""
        if failures < 1:
            return 0.0
        pause = min(self.first_seconds * 2.0 ** min(failures - 1, 64), self.seconds_max)
        return pause * random.uniform(0.5, 1.0) if random else pause
