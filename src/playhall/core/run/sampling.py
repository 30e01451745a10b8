"""Copying transient slices into the log now and then, for restarts and replays."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from typing import Any, TypeAlias

import msgspec
from msgspec import Raw

from playhall.core.declare.codec import decoder
from playhall.core.declare.declarations import Refused
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import AnySlice, RoomState
from playhall.core.declare.values import encode_finite

Samples: TypeAlias = dict[str, Raw]  # Whole slices, by name.


class Sampler:
    """Its dicts are replaced and never changed, so a fork shares them."""

    def __init__(self, rules: Rules, state: RoomState) -> None:
        self._slices = {name: piece for name, piece in rules.slices.items() if piece.sample_seconds}
        self._values = {name: state[name] for name in self._slices}  # As the log has them.
        self.names = frozenset(self._slices)
        self.logged: Samples = {}  # The latest of each.
        self.due: float | None = None

    def fork(self) -> "Sampler":
        return copy(self)

    def note_changed(self, names: Iterable[str], now: float) -> None:
        for name in names:
            if name in self._slices:
                due = now + (self._slices[name].sample_seconds or 0.0)
                self.due = due if self.due is None or due < self.due else self.due

    def unlogged(self, state: RoomState) -> Samples:
        """Raises `BadValue`."""
        changed = [name for name, value in self._values.items() if state[name] is not value]
        return {name: Raw(encode_finite(state[name], name)) for name in changed}

    def note_logged(self, state: RoomState, samples: Samples) -> None:
        self._values = {name: state[name] for name in self._slices}
        self.logged, self.due = self.logged | samples, None

    def load(self, samples: Samples) -> RoomState:
        loaded = read_samples(self._slices, samples)
        self._values = self._values | loaded
        self.logged = self.logged | {name: samples[name].copy() for name in loaded}
        return loaded


def read_samples(slices: Mapping[str, AnySlice[Any]], samples: Samples) -> RoomState:
    """Transient slices have no versions, so a sample that no longer fits its class is passed over."""
    loaded: RoomState = {}
    for name, sample in samples.items():
        if (piece := slices.get(name)) is None or not piece.transient:
            continue
        with suppress(msgspec.ValidationError, Refused):
            if piece.visibility == "private":
                copies = decoder(dict[str, Raw])(sample)
                loaded[name] = Map({owner: decoder(piece.kind)(each) for owner, each in copies.items()})
            else:
                loaded[name] = decoder(piece.kind)(sample)
    return loaded
