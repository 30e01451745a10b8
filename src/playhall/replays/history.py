"""Logs that can be entered at any step, built from storage without holding up the event loop."""

import asyncio
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from time import perf_counter

from playhall.core.declare.codec import encode
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState
from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.replays.changes import replaying_machine
from playhall.storage.interface import Storage

# A checkpoint follows that many entries, or that much replay if the reducers are slow.
CHECKPOINT_ENTRIES = 200
CHECKPOINT_SECONDS = 0.01
TURN_SECONDS = 0.003
KEPT_BYTES_MAX = 64 * 1024 * 1024
_HISTORY_BYTES = 16 * 1024
_ENTRY_BYTES = 64


class Pace:
    """Await `breathe` in a long loop, and the rooms get the event loop every few milliseconds."""

    def __init__(self) -> None:
        self._since = perf_counter()

    async def breathe(self) -> None:
        if perf_counter() - self._since > TURN_SECONDS:
            await asyncio.sleep(0.001)  # Not 0: the thread that commits needs the interpreter too.
            self._since = perf_counter()


class History:
    """One log as far as it replays. States are immutable, so checkpoints share most of their parts."""

    def __init__(self, game: Game, log_id: int) -> None:
        self.game = game
        self.log_id = log_id
        self.entries: list[bytes] = []  # Entry N is at index N - 1, as in the next two.
        self.times = array("d")
        self.changed: list[str] = []  # The names of the slices that it changed.
        self.failure: ReplayError | None = None  # What stopped the replay.
        self.size_bytes = _HISTORY_BYTES
        self._head = replaying_machine(game)
        self._checkpoints: list[tuple[int, RoomState]] = [(0, self._head.state)]
        self._unsaved_seconds = 0.0
        self._reading = asyncio.Lock()

    @property
    def last_seq(self) -> int:
        return len(self.entries)

    async def catch_up(self, storage: Storage) -> None:
        async with self._reading:
            if self.failure is not None:
                return
            pace = Pace()
            try:
                async for stored in storage.stream_log(self.log_id, self.last_seq):
                    self._append(stored)
                    await pace.breathe()
            except ReplayError as error:
                self.failure = ReplayError(str(error))  # Without the traceback, which holds the whole log.

    def _append(self, stored: bytes) -> None:
        started = perf_counter()
        step = self._head.replay(read_entry(stored))
        self._unsaved_seconds += perf_counter() - started
        self.entries.append(stored)
        self.times.append(step.at)
        self.changed.append(sys.intern(" ".join(step.changed)))
        self.size_bytes += len(stored) + _ENTRY_BYTES
        seq, earlier = self._checkpoints[-1]
        if self.last_seq - seq >= CHECKPOINT_ENTRIES or self._unsaved_seconds > CHECKPOINT_SECONDS:
            self._checkpoints.append((self.last_seq, step.after))
            self._unsaved_seconds = 0.0
            new = [value for name, value in step.after.items() if value is not earlier[name]]
            try:
                self.size_bytes += len(encode(new))
            except (TypeError, ValueError) as error:
                raise ReplayError(
                    f"A reducer made a state that is not JSON: {error}", self.last_seq
                ) from None

    def machine_at(self, seq: int, near: Machine | None = None) -> Machine:
        """A machine that has applied that many entries: `near`, moved on, if that is the shorter way."""
        start, state = self._checkpoints[bisect_right(self._checkpoints, seq, key=lambda each: each[0]) - 1]
        machine = near
        if machine is None or not start <= machine.seq <= seq:
            machine = replaying_machine(self.game)
            machine.state, machine.seq, machine.at = state, start, self.times[start - 1] if start else 0.0
        for stored in self.entries[machine.seq : seq]:
            machine.replay(read_entry(stored))
        return machine

    def machine_before(self, reached: Callable[[RoomState], bool]) -> Machine:
        """A machine shortly before a condition that stays true once it is."""
        index = bisect_left(self._checkpoints, True, key=lambda each: reached(each[1]))
        return self.machine_at(self._checkpoints[max(index - 1, 0)][0])


class Histories:
    """The logs that were last asked for, within a budget of memory. The very last is kept at any size."""

    def __init__(self, storage: Storage, bytes_max: int = KEPT_BYTES_MAX) -> None:
        self.storage = storage
        self._bytes_max = bytes_max
        self._kept: dict[int, History] = {}

    @property
    def size_bytes(self) -> int:
        return sum(history.size_bytes for history in self._kept.values())

    async def open(self, game: Game, log_id: int) -> History:
        """The log with all that has been committed. Raises `StorageError`."""
        history = self._kept.pop(log_id) if log_id in self._kept else History(game, log_id)
        self._kept[log_id] = history
        try:
            await history.catch_up(self.storage)
        finally:
            excess = self.size_bytes - self._bytes_max
            for other in [other for other in self._kept if other != log_id]:
                if excess <= 0:
                    break
                excess -= self._kept.pop(other).size_bytes
        return history
