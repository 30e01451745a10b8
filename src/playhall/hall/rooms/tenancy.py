"""A room's stay in memory: loading it, loading it again after a failed commit, and leaving."""

import asyncio
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import Refused
from playhall.core.run.entries import ReplayError
from playhall.core.run.machine import Machine
from playhall.core.run.receipts import Receipts
from playhall.hall.rooms.committer import Parcel
from playhall.hall.rooms.journal import Journal, is_archive, new_record
from playhall.hall.rooms.opening import rebuild
from playhall.hall.session import STORAGE_UNAVAILABLE, RoomSession
from playhall.protocol.messages import Ack, Refusal, checked
from playhall.storage.interface import DatabaseDamaged, HostedElsewhere, StorageError

if TYPE_CHECKING:
    from playhall.hall.rooms.hosted import HostedRoom

log = logging.getLogger("playhall")

BACKLOG_MAX = 4096
RELOAD_PAUSE_SECONDS_MAX = 1.0
DAMAGED = Refused("room_damaged", "This room cannot be loaded. Its data is untouched, and the host was told.")
NO_SUCH_ROOM = Refused("unknown_room", "There is no such room.")
ARCHIVED = Refused("unknown_room", "That is the earlier part of a room's log. It can only be read.")
MOVED = Refused("restarting", "This room is moving to another server.")


class Tenancy:
    """While the room has no machine it is loading or unloading, and requests wait in the backlog."""

    __slots__ = (
        "_backlog",
        "_failures",
        "_last_receipts",
        "_room",
        "_unanswered",
        "_unloading",
        "deserted_at",
    )

    def __init__(self, room: "HostedRoom") -> None:
        self._room = room
        self._backlog: list[Callable[[], None]] = []
        self._unanswered: list[tuple[RoomSession, int]] = []
        self._last_receipts: Receipts | None = None
        self._failures = 0
        self._unloading = False
        self.deserted_at: float | None = None  # The time of its last entry, when it was found deserted.
        room.hall.spawn(self._load())

    async def wait(self) -> None:
        """Return once the room has been loaded or closed."""
        changed = asyncio.Event()
        self._backlog.append(changed.set)
        await changed.wait()

    def postpone(self, session: RoomSession, request: Callable[[], None]) -> None:
        if len(self._backlog) >= BACKLOG_MAX:
            session.end(STORAGE_UNAVAILABLE)
        else:
            self._backlog.append(request)

    def run_backlog(self) -> None:
        backlog, self._backlog = self._backlog, []
        for request in backlog:
            request()

    def committed(self, parcel: Parcel) -> None:
        room = self._room
        self._failures = 0
        room.outbox.release(parcel)
        if self._unloading and room.outbox.held is None:
            self._unloading = False
            if self._backlog and room.gone is None:
                room.hall.spawn(self._load())
            else:
                room.close(NO_SUCH_ROOM)
                # These close cycles, which would keep the room in memory until a rare full collection.
                del room.journal, self._room
                room.jobs = None

    def commit_failed(self, parcels: list[Parcel]) -> None:
        """Only the log knows what was stored, so load the room again and answer from that."""
        room = self._room
        self._unanswered += room.outbox.recall(parcels)
        self._failures += 1
        self._unloading = False
        room.halt()
        if room.gone is None:
            room.hall.spawn(self._load())

    def note_if_deserted(self, machine: Machine) -> None:
        if self.deserted_at is None and all(member.bot for member in machine.members.people.values()):
            self.deserted_at = machine.at

    def unload(self, *, delete: bool = False, wake: float | None = None) -> None:
        """Leave memory once that is stored. `wake` is a time on the room's clock."""
        room = self._room
        if delete:
            room.journal.delete(room.parcel())
        else:
            room.journal.release(room.parcel(), wake)
        self._unloading = True
        room.halt()

    def settle_answers(self, machine: Machine) -> None:
        """Hand a new machine the refusals of the last, and answer the commands whose commit failed."""
        if self._last_receipts is not None:
            machine.receipts.keep_refusals_of(self._last_receipts)
        self._last_receipts = machine.receipts
        unanswered, self._unanswered = self._unanswered, []
        for session, command_id in unanswered:
            self._room.outbox.send(session, _answer_from_log(machine, session, command_id), command_id)

    async def _load(self) -> None:
        room, hall = self._room, self._room.hall
        if self._failures:
            await asyncio.sleep(min(0.02 * 2 ** min(self._failures, 10), RELOAD_PAUSE_SECONDS_MAX))
        if room.gone is not None:
            return None
        try:
            stored = await hall.storage.open_room(room.key)
            if stored is not None and is_archive(stored.record):
                return room.close(ARCHIVED)
            rebuilt = stored and await rebuild(hall.storage, stored, room.new_machine)
        except HostedElsewhere:
            return room.close(MOVED)
        except (ReplayError, DatabaseDamaged) as error:
            log.error("%s/%s cannot be loaded, and is left untouched. %s", *room.key, error)
            hall.damaged.add(room.key)
            return room.close(DAMAGED)
        except StorageError as error:
            log.error("%s/%s could not be read. %s", *room.key, error)
            return room.close(STORAGE_UNAVAILABLE)
        if room.gone is not None:
            return None
        if stored is None or rebuilt is None:
            return self._create()
        machine, log_bytes = rebuilt
        # The stored clock may lag the last commit a little, and a room's clock never runs back.
        room.origin = min(stored.record.origin, hall.now() - machine.at)
        room.journal = Journal(hall, machine, stored.record._replace(origin=room.origin), log_bytes)
        self.note_if_deserted(machine)
        return room.go_live(machine)

    def _create(self) -> None:
        room, hall = self._room, self._room.hall
        if room.plan is None or self._failures:
            return room.close(STORAGE_UNAVAILABLE if self._failures else NO_SUCH_ROOM)
        machine, room.origin = room.new_machine(), hall.now()
        try:
            hall.admission.check_new_room(room.planner)
            step = machine.server_command(room.plan, 0.0)
        except Refused as refusal:
            return room.close(refusal)
        hall.admission.note_new_room(room.planner)
        room.journal = Journal(hall, machine, new_record(hall, room.key, room.origin), 0)
        room.journal.append(room.parcel(), step.entry or b"")
        return room.go_live(machine)


def _answer_from_log(machine: Machine, session: RoomSession, command_id: int) -> bytes:
    try:
        if machine.receipts.was_applied(session.player, session.tab, command_id):
            return encode(Ack(command_id))
        raise STORAGE_UNAVAILABLE.with_traceback(None)
    except Refused as refusal:
        machine.receipts.note_refused(session.player, session.tab, command_id, refusal)
        return checked(Refusal(command_id, refusal.code, refusal.message))
