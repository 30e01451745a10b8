"""One player's inputs, between their arrival and the step that consumes each."""

from collections import deque
from copy import copy

from playhall.core.declare.declarations import Command
from playhall.core.declare.stepping import InputRule

BUFFER_SECONDS = 0.5  # With more than this waiting, the oldest input is dropped.
PATIENCE_SECONDS = 0.25  # After so long without an input, a player is taken to do nothing.


class InputBuffer:
    __slots__ = ("_last", "_missed", "_patience", "_rule", "_tab", "lag_seconds", "taken", "waiting")

    def __init__(self, rule: InputRule, hz: int) -> None:
        self._rule = rule
        self._patience = self._missed = max(1, round(PATIENCE_SECONDS * hz))  # In steps.
        self._last = rule.blank
        self._tab: str | None = None
        # Each with its number, and the time of the update that its player had on screen.
        self.waiting: deque[tuple[Command, int | None, float | None]] = deque(
            maxlen=max(4, round(BUFFER_SECONDS * hz))
        )
        self.taken = 0
        self.lag_seconds = 0.0

    def fork(self) -> "InputBuffer":
        twin = copy(self)
        twin.waiting = self.waiting.copy()
        return twin

    def offer(self, tab: str | None, command: Command, number: int | None, seen: float | None) -> None:
        if tab != self._tab:
            # Of two open tabs, the one that was last touched steers.
            if command == self._rule.blank and (self.waiting or self._missed < self._patience):
                return
            self._tab = tab
            self.waiting.clear()
        self.waiting.append((command, number, seen))

    def take(self, now: float) -> Command | None:
        """The input of this step. None lets the player's figure wait for one that is late."""
        rule = self._rule
        if self.waiting:
            self._last, number, seen = self.waiting.popleft()
            self._missed = 0
            self.taken = self.taken if number is None else number
            self.lag_seconds = 0.0 if seen is None else min(max(now - seen, 0.0), rule.rewind_seconds)
            return self._last
        self._missed += 1
        if self._missed > self._patience or rule.missing == "blank":
            return rule.blank
        return self._last if rule.missing == "repeat" else None
