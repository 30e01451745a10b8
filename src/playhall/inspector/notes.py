"""What is in no log: refusals, transient slices, and the local actions of browser tabs."""

from collections import deque
from typing import Any, Literal, Protocol

from msgspec import Raw, Struct

from playhall.calls import call, remote
from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.run.machine import Machine
from playhall.hall.hall import Hall
from playhall.hall.rooms.services import ObservedRoom
from playhall.hall.session import RoomSession
from playhall.protocol.messages import CommandMessage
from playhall.storage.interface import RoomKey

REFUSALS_KEPT = 2000
ARGS_BYTES_MAX = 500


class Note(Struct, frozen=True):
    kind: Literal["refusal", "local"]
    at: float
    player: PlayerId
    name: str
    args: str  # JSON, perhaps cut short.
    reason: str = ""
    after_seq: int | None = None  # None where only the time is known.


class Tabs(Protocol):
    """The browser tabs that report their stores, as they do under `playhall dev`."""

    def local_actions(self, key: RoomKey) -> list[Note]: ...

    async def stores(self, key: RoomKey, at: float | None) -> list[Any]: ...


class Refusals:
    """This process's latest refusals, over all rooms, each with the id of its room's log."""

    def __init__(self) -> None:
        self.kept: deque[tuple[int, Note]] = deque(maxlen=REFUSALS_KEPT)

    def observe(
        self, room: ObservedRoom, session: RoomSession, sent: CommandMessage, refusal: Refused
    ) -> None:
        args = bytes(sent.args)[:ARGS_BYTES_MAX].decode(errors="replace")
        seq = room.machine.seq
        note = Note("refusal", room.now(), session.player, sent.name[:64], args, str(refusal)[:300], seq)
        self.kept.append((room.journal.record.id, note))

    def of(self, log_id: int) -> list[Note]:
        return [note for log, note in self.kept if log == log_id]


class Unlogged(Struct):
    refusals: list[Note] = []
    transient: dict[str, Raw] = {}


class _Informant:
    def __init__(self, hall: Hall, refusals: Refusals) -> None:
        self._hall = hall
        self._refusals = refusals

    @remote
    async def unlogged(self, key: RoomKey, log_id: int, live: bool) -> Unlogged:
        machine = self._hall.rooms[key].machine if live and key in self._hall.rooms else None
        return Unlogged(self._refusals.of(log_id), write_transient(machine) if machine else {})


def answer_inspectors(hall: Hall) -> Refusals:
    """Keep refusals from now on, and answer `ask_holder` from any node of a cluster."""
    refusals = Refusals()
    hall.refusal_observers.append(refusals.observe)
    hall.calls.add(_Informant(hall, refusals))
    return refusals


async def ask_holder(hall: Hall, key: RoomKey, log_id: int, live: bool) -> Unlogged:
    """Nothing, if the node that holds the room does not answer: the log is worth seeing without it."""
    try:
        return await hall.at_holder(key, call(_Informant.unlogged, key, log_id, live))
    except Refused:
        return Unlogged()


def write_transient(machine: Machine) -> dict[str, Raw]:
    """Those that have left their defaults. The others should follow a change to their declaration."""
    return {
        name: Raw(encode(machine.state[name]))
        for name, piece in machine.rules.slices.items()
        if piece.transient and machine.state[name] != piece.initial()
    }
