"""What a tab shows while its commands are unanswered. An effect and its prediction never show together."""

from collections.abc import Callable
from typing import Any

JsonState = dict[str, Any]
Prediction = Callable[[JsonState], JsonState]


class Predictions:
    def __init__(self) -> None:
        self._by_id: dict[int, Prediction] = {}
        self._base: JsonState | None = None  # Stands in for a confirmed state that may hold an effect.
        self._kept_until_id: int | None = None

    def over(self, confirmed: JsonState) -> JsonState:
        state = confirmed if self._base is None else self._base
        for predict in self._by_id.values():
            state = predict(state)
        return state

    def add(self, command_id: int, predict: Prediction) -> None:
        self._by_id[command_id] = predict

    def before_update(self, confirmed: JsonState) -> None:
        """An update does not say whose command it is, but an ack directly follows its own."""
        if self._by_id and self._kept_until_id is None:
            self._base = confirmed

    def before_welcome(self, confirmed: JsonState) -> None:
        """Any unanswered command may be part of the new state, so what shows stays until all are answered."""
        if self._by_id:
            self._base, self._kept_until_id = self.over(confirmed), max(self._by_id)
            self._by_id.clear()

    def settle(self, command_id: int) -> None:
        self._by_id.pop(command_id, None)
        if self._kept_until_id in (None, command_id):
            self._base = self._kept_until_id = None
