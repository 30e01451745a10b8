"""The stored forms of a room: log entries and snapshots."""

from types import GenericAlias
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from playhall.core.declare.codec import decoder
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import stored_form


class LoggedAction(Struct, omit_defaults=True, gc=False):
    name: str
    args: Raw
    to: Literal["all"] | tuple[PlayerId, ...] | None = None


class Snapshot(Struct, omit_defaults=True):
    seq: int
    at: float
    version: int
    state: dict[str, Raw]
    receipts: dict[PlayerId, dict[str, list[int]]]
    add_ons: dict[str, int] | None = None  # The versions above 1, the engine's too.
    settings: tuple[str, ...] = ()  # Which of the slices hold settings.
    samples: dict[str, Raw] | None = None  # The latest that the log has of each sampled slice.


class Entry(Struct, omit_defaults=True, gc=False):
    """One accepted command. A room's entries count up from 1."""

    seq: int
    at: float
    version: int
    command: str  # Or the name of the timer that fired.
    actions: list[LoggedAction]
    player: PlayerId | None = None
    tab: str | None = None
    id: int | None = None
    add_ons: dict[str, int] | None = None
    base: Snapshot | None = None  # Where a log that continues an earlier one starts from.
    follows: str | None = None  # The name under which that earlier log is kept.
    samples: dict[str, Raw] | None = None  # Transient slices, as they were after it.


class ReplayError(Exception):
    """Stored data that the game's present code cannot follow."""

    def __init__(self, message: str, seq: int | None = None, action: str | None = None) -> None:
        place = "" if seq is None else f"Log entry {seq}" + (f", action {action}: " if action else ": ")
        super().__init__(place + message)
        self.reason = message
        self.seq = seq
        self.action = action


class NewerVersion(ReplayError):
    """Stored data that later code wrote, or may have. In a rolling upgrade another node can load it."""


def read_entry(stored: bytes) -> Entry:
    try:
        entry: Entry = decoder(Entry)(stored)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ReplayError(f"A log entry is damaged: {error}") from error
    return entry


def write_state(game: Game, state: RoomState) -> dict[str, Raw]:
    """Raises `BadValue` unless all of it would be loaded as it is."""
    stored = {}
    for name, piece in game.rules.slices.items():
        if not piece.transient:
            is_private = piece.visibility == "private"
            kind = GenericAlias(dict, (str, piece.kind)) if is_private else piece.kind
            stored[name] = Raw(stored_form(kind, state[name].to_dict() if is_private else state[name], name))
    return stored
