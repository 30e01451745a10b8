"""How long ago a room was used, when the wall clock that dated it may have jumped.

Days are counted on the hall's clock, which cannot jump. Time that only the wall clock saw may be a night
with the server off, or an error, so each such gap counts for a day at most.
"""

from collections.abc import Sequence
from itertools import pairwise

from playhall.core.results.today import DAY_SECONDS
from playhall.storage.interface import ClockReading


def gap_seconds(earlier: ClockReading, later: ClockReading) -> float:
    """How much further the wall clock went than the hall's. Below 0, it was set back."""
    return later.unix - earlier.unix - max(later.uptime - earlier.uptime, 0)


def expiry_date(readings: Sequence[ClockReading], keep_seconds: float) -> float:
    """The earliest that the wall clock has read in the last `keep_seconds`.

    A room that is dated before that must be older. There is a reading after each gap,
    and the last is the present.
    """
    gap_max = min(DAY_SECONDS, keep_seconds / 4)
    earliest, left = readings[-1].unix - keep_seconds, keep_seconds
    for later, earlier in pairwise(reversed(readings)):
        gap = gap_seconds(earlier, later)
        left -= max(-gap_max, min(gap, gap_max))
        if left <= 0:
            break
        before_gap = later.unix - gap
        earliest = min(earliest, before_gap - left)
        left -= before_gap - earlier.unix
        if left <= 0:
            break
    return earliest
