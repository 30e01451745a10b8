"""One viewer's copy of a room, made from a welcome and patches, with predictions on top. It has no socket."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from playhall.core.declare.codec import from_json
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.slices import AnySlice, S
from playhall.core.replicate.patch import apply_patch

log = logging.getLogger("playhall")

JsonState = dict[str, Any]
Prediction = Callable[[JsonState], JsonState]


class Replica:
    """A command's effect and its prediction never show together. `web/client/store.ts` does the same."""

    def __init__(self) -> None:
        self.you: PlayerId = ""
        self.confirmed: JsonState = {}  # The server's word.
        self._typed: dict[AnySlice[Any], tuple[Any, Any]] = {}  # A slice's JSON, and what it was read as.
        self._predictions: dict[int, Prediction] = {}
        self._base: JsonState | None = None  # Stands in for a confirmed state that may hold an effect.
        self._kept_until_id: int | None = None

    @property
    def state(self) -> JsonState:
        state = self.confirmed if self._base is None else self._base
        for command_id, predict in list(self._predictions.items()):
            try:
                state = predict(state)
            except Exception:
                log.exception("The prediction for command %d failed, and is dropped.", command_id)
                del self._predictions[command_id]
        return state

    def __getitem__(self, piece: AnySlice[S]) -> S:
        """A slice of `state`, checked against its declaration. It is the same object until it changes."""
        plain = self.state[piece.name]
        if piece not in self._typed or self._typed[piece][0] is not plain:
            self._typed[piece] = plain, from_json(plain, piece.kind)
        value: S = self._typed[piece][1]
        return value

    def welcome(self, state: JsonState, you: PlayerId) -> None:
        """Any unanswered command may be part of the new state, so what shows stays until all are answered."""
        if you != self.you:
            self.drop_predictions()
        elif self._predictions:
            self._kept_until_id, self._base = max(self._predictions), self.state
            self._predictions.clear()
        elif self._kept_until_id is None:
            self._base = None
        self.confirmed, self.you = state, you

    def update(self, patch: Sequence[Sequence[Any]]) -> None:
        """An update does not say whose command it is, but an ack directly follows its own."""
        if self._kept_until_id is None:
            self._base = self.confirmed if self._predictions else None
        self.confirmed = apply_patch(self.confirmed, patch)

    def expect(self, command_id: int, predict: Prediction) -> None:
        self._predictions[command_id] = predict

    def settle(self, command_id: int) -> None:
        """The command was acknowledged or refused."""
        self._predictions.pop(command_id, None)
        if self._kept_until_id in (None, command_id):
            self._base = self._kept_until_id = None

    def drop_predictions(self) -> None:
        self._predictions = {}
        self._base = self._kept_until_id = None
