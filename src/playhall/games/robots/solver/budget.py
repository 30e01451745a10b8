"""What one call of the solver may spend. This module is never compiled: see `Budget.check_clock`."""

import mmap
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

MOVES_MAX = 1_750  # The search keeps this plus a bound in 11 bits.
HUGE_PAGE_BYTES = 2 << 20

Limit = Literal["time", "memory", "moves"]


class OutOfBudget(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class Budget:
    def __init__(
        self,
        seconds: float,
        megabytes: float,
        max_moves: int | None,
        progress: Callable[[int], object] | None,
    ) -> None:
        if not (seconds > 0 and megabytes > 0):
            raise ValueError("seconds and megabytes must be above zero")
        self.bytes_max = int(min(megabytes * 1_000_000, sys.maxsize))
        self._deadline = time.monotonic() + seconds
        self._moves_max = MOVES_MAX if max_moves is None else min(max_moves, MOVES_MAX)
        self._moves_needed = 0
        self._progress = progress

    def check_clock(self) -> None:
        """Compiled loops call this often: passing through the interpreter also lets Ctrl-C and threads in."""
        if time.monotonic() > self._deadline:
            raise OutOfBudget("time")

    def need_moves(self, moves: int) -> None:
        """Record that no solution is shorter than `moves`."""
        if moves > self._moves_max:
            raise OutOfBudget("moves")
        if self._progress and moves > self._moves_needed:
            self._moves_needed = moves
            self._progress(moves)


def zeros(kind: Literal["B", "I", "Q"], count: int) -> memoryview:
    """An array of numbers of 8, 32 or 64 bits that takes memory only where it is written."""
    pages = mmap.mmap(-1, count * struct.calcsize(kind), access=mmap.ACCESS_COPY)
    # Huge pages speed up a big search. A small one stays in the first, ordinary ones.
    if sys.platform == "linux" and len(pages) > HUGE_PAGE_BYTES:
        with suppress(OSError):  # Only advice, which some kernels do not take.
            pages.madvise(mmap.MADV_HUGEPAGE, HUGE_PAGE_BYTES)
    return memoryview(pages).cast(kind)
