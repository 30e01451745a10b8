"""All that a room uses of the world around it."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from playhall.core.declare.declarations import Refused
from playhall.core.run.machine import Machine
from playhall.hall.admission import Admission
from playhall.hall.clock import Clock
from playhall.hall.containment.meter import Meters
from playhall.hall.containment.quarantine import Quarantine
from playhall.hall.jobs.running import JobServices
from playhall.hall.rooms.committer import Committer
from playhall.hall.rooms.journal import Journal
from playhall.hall.session import RoomSession
from playhall.protocol.messages import CommandMessage
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, Storage


class ObservedRoom(Protocol):
    key: RoomKey
    machine: Machine
    journal: Journal

    def now(self) -> float: ...


RefusalObserver = Callable[[ObservedRoom, RoomSession, CommandMessage, Refused], None]


class RoomListener(Protocol):
    """Whoever keeps rooms in memory hears of them here."""

    def note_idle(self, key: RoomKey) -> None:
        """Nobody is connected. It may be said again."""

    def note_busy(self, key: RoomKey) -> None: ...

    def note_closed(self, key: RoomKey) -> None: ...

    def note_unreadable(self, key: RoomKey, error: Exception) -> Refused:
        """Its log will not do. Returns what to tell its visitors."""


@dataclass(frozen=True, slots=True)
class RoomServices:
    settings: Settings
    defaults: Mapping[str, Mapping[str, Any]]  # The host's settings for new rooms, by game.
    clock: Clock
    random: Random
    storage: Storage
    committer: Committer
    admission: Admission
    jobs: JobServices
    meters: Meters
    quarantine: Quarantine
    spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]
    read_records: Callable[[RoomKey], None]  # It tells the room later, if that is still in memory.
    refusal_observers: list[RefusalObserver]
    check_purity: bool
