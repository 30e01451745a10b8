"""The stored forms of a room, log entries and snapshots, and bringing old ones forward."""

from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState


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


class ReplayError(Exception):
    """Stored data that the game's present code cannot follow."""

    def __init__(self, message: str, seq: int | None = None, action: str | None = None) -> None:
        place = "" if seq is None else f"Log entry {seq}" + (f", action {action}: " if action else ": ")
        super().__init__(place + message)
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


def upcast(game: Game, version: int, name: str, stored: Raw) -> tuple[str, Raw]:
    """An action or slice that `version` wrote, under its present name and in its present form."""
    if version > game.version:
        raise ValueError(f"version {version} of {game.name} wrote it, and this is version {game.version}")
    for step in range(version, game.version):
        if upcaster := game.versions.upcasters.get((step, name)):
            name, stored = upcaster.renamed_to, Raw(encode(upcaster.upgrade(msgspec.json.decode(stored))))
    return name, stored


def can_upcast_snapshot(game: Game, snapshot: Snapshot) -> bool:
    """Whether the author has said, for each later version, how slices changed in it."""
    names = {*snapshot.state, *game.rules.slices}
    return all(
        any((step, name) in game.versions.upcasters for name in names)
        for step in range(snapshot.version, game.version)
    )


def write_state(game: Game, state: RoomState) -> dict[str, Raw]:
    slices = game.rules.slices
    return {name: Raw(encode(state[name])) for name, piece in slices.items() if not piece.transient}


def read_state(game: Game, snapshot: Snapshot) -> RoomState:
    """The slices that a snapshot holds and that the game still has."""

    def read(old_name: str, kind: Any, stored: Raw) -> Any:
        return decoder(kind)(upcast(game, snapshot.version, old_name, stored)[1])

    state: RoomState = {}
    for old_name, stored in snapshot.state.items():
        piece = game.rules.slices.get(_present_name(game, snapshot.version, old_name))
        if piece is None or piece.transient:
            continue
        if piece.visibility == "private":
            copies = decoder(dict[str, Raw])(stored).items()
            state[piece.name] = Map({owner: read(old_name, piece.kind, copy) for owner, copy in copies})
        else:
            state[piece.name] = read(old_name, piece.kind, stored)
    return state


def _present_name(game: Game, version: int, name: str) -> str:
    for step in range(version, game.version):
        if upcaster := game.versions.upcasters.get((step, name)):
            name = upcaster.renamed_to
    return name
