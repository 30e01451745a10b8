"""A room's stay in memory. Every change of its state is made here.

docs/maintainers/architecture.md draws them.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import MethodType

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import PlayerId, Refused, ServerCommand
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom
from playhall.core.run.entries import ReplayError
from playhall.core.run.machine import Machine
from playhall.core.run.mistakes import Overdue
from playhall.core.run.receipts import Receipts
from playhall.core.run.reduction import NOBODY
from playhall.hall.admission import LOOPBACK
from playhall.hall.containment.meter import Meter
from playhall.hall.containment.quarantine import QUARANTINED
from playhall.hall.containment.stacks import Culprit, lines_of
from playhall.hall.rooms.journal import Journal, is_archive, new_record
from playhall.hall.rooms.live import LiveRoom
from playhall.hall.rooms.opening import rebuild
from playhall.hall.rooms.outbox import Outbox
from playhall.hall.rooms.pending import PendingCommit
from playhall.hall.rooms.services import RoomListener, RoomServices
from playhall.hall.session import STORAGE_UNAVAILABLE, RoomSession
from playhall.pacing import Backoff
from playhall.protocol.messages import CommandMessage, Pong
from playhall.storage.interface import DatabaseDamaged, HostedElsewhere, RoomKey, RoomRecord, StorageError

log = logging.getLogger("playhall")

BACKLOG_MAX = 4096
RELOAD = Backoff(0.04, 1.0)
NO_SUCH_ROOM = Refused("unknown_room", "There is no such room.")
ARCHIVED = Refused("unknown_room", "That is the earlier part of a room's log. It can only be read.")
MOVED = Refused("restarting", "This room is moving to another server.")


class Loading:
    """Its log is being read. Requests wait."""


class Unloading:
    """Its last commit is under way. A request waits, and then brings it back."""


class Stopping:
    """The server is stopping. What is being committed is still delivered, and requests wait for the bye."""


class Closed:
    """It has left memory. The next visitor gets a new `HostedRoom`."""

    def __init__(self, reason: Refused) -> None:
        self.reason = reason


State = Loading | LiveRoom | Unloading | Stopping | Closed


class HostedRoom:
    """It keeps what outlasts a machine: the connections, and the requests that wait for the next one."""

    def __init__(
        self, key: RoomKey, game: Game, outbox: Outbox, services: RoomServices, listener: RoomListener
    ) -> None:
        self.key = key
        self.game = game
        self.outbox = outbox
        self.returning = NOBODY
        self.state: State = Loading()
        self._services = services
        self._listener = listener
        self._plan: tuple[CreateRoom, str] | None = None
        self._backlog: list[Callable[[], None]] = []
        self._unanswered: list[tuple[RoomSession, int]] = []  # Commands whose commit failed.
        self._receipts: Receipts | None = None  # The last machine's, whose refusals are in no log.
        self._failures = 0  # Commits in a row.
        self._clock_zero = 0.0
        self._meter = Meter(services.meters, key, game.version)
        self._meter.on_rested = self._run_backlog
        services.spawn(self._load())

    @property
    def machine(self) -> Machine | None:
        return self.state.machine if isinstance(self.state, LiveRoom) else None

    @property
    def journal(self) -> Journal:
        """Only for a room that has a machine."""
        assert isinstance(self.state, LiveRoom)
        return self.state.journal

    def offer_plan(self, plan: CreateRoom, address: str = LOOPBACK) -> None:
        """How to create the room should storage lack it, within the limits of that address."""
        self._plan = plan, address

    def keep_online(self, players: frozenset[PlayerId]) -> None:
        """Loading marks everyone without a connection as offline, except these."""
        self.returning = players

    async def ready(self) -> Machine:
        """Wait until the room is live. Raises `Refused` if it cannot be."""
        return (await self._until_live()).machine

    async def execute(self, command: ServerCommand) -> None:
        """Run a command of the server's own, and wait until it is stored. Raises `Refused`."""
        (await self._until_live()).execute(command)
        if not await self.outbox.stored():
            raise STORAGE_UNAVAILABLE

    async def _until_live(self) -> LiveRoom:
        while not isinstance(self.state, LiveRoom):
            if isinstance(self.state, Closed):
                raise self.state.reason.with_traceback(None)  # A shared exception would keep every frame.
            changed = asyncio.Event()
            self._backlog.append(changed.set)
            await changed.wait()
        return self.state

    # What sessions ask.

    def admit(self, session: RoomSession) -> None:
        if isinstance(self.state, LiveRoom) and not self._meter.resting:
            self._meter.step(self.state.admit, session)
        else:
            self._postpone(session, partial(self.admit, session))

    def dismiss(self, session: RoomSession) -> None:
        if isinstance(self.state, LiveRoom):
            self._meter.step(self.state.dismiss, session)
        else:
            self.outbox.remove(session)

    def command(self, session: RoomSession, message: CommandMessage) -> None:
        if isinstance(self.state, LiveRoom) and not self._meter.resting:
            live = self.state
            live.command(session, message)
        elif message.id is not None or not self._meter.resting:  # A transient one would be stale by then.
            self._postpone(session, partial(self.command, session, message))

    def ping(self, session: RoomSession) -> None:
        if isinstance(self.state, LiveRoom) and not self._meter.resting:
            self._meter.step(self.state.ping, session)
        elif session.welcomed:
            session.peer.send(encode(Pong(self._services.clock.since(self._clock_zero))))
        else:
            self._postpone(session, partial(self.ping, session))

    def _postpone(self, session: RoomSession, request: Callable[[], None]) -> None:
        if isinstance(self.state, Closed):
            session.end(self.state.reason)
        elif len(self._backlog) >= BACKLOG_MAX:
            session.end(STORAGE_UNAVAILABLE)
        else:
            self._backlog.append(request)

    def _run_backlog(self) -> None:
        backlog, self._backlog = self._backlog, []
        for request in backlog:
            request()

    # What the committer reports.

    def commit_stored(self, pending: PendingCommit) -> None:
        self._failures = 0
        self.outbox.release(pending)
        if isinstance(self.state, Unloading) and self.outbox.held is None:
            if self._backlog:
                self._reload()
            else:
                self.close(NO_SUCH_ROOM)

    def commit_failed(self, lost: list[PendingCommit]) -> None:
        """Only the log knows what was stored, so load the room again and answer from that."""
        self._unanswered += self.outbox.recall(lost)
        self._failures += 1
        if isinstance(self.state, (LiveRoom, Unloading)):
            self._reload()

    def commit_abandoned(self, lost: list[PendingCommit]) -> None:
        """Clients send their unanswered commands again, once the log can say which of them it holds."""
        list(self.outbox.recall(lost))
        self.close(STORAGE_UNAVAILABLE)

    # Changes of state.

    def unload_if_resting(self) -> bool:
        """For a room that has been idle for long enough. It leaves memory once that is stored."""
        if not (isinstance(self.state, LiveRoom) and self.state.leave_to_storage()):
            return False
        self._become(Unloading())
        return True

    def stop(self) -> None:
        if not isinstance(self.state, Closed):
            self._become(Stopping())

    def close(self, reason: Refused) -> None:
        """Leave memory at once, and end every session."""
        if isinstance(self.state, Closed):
            return
        self._become(Closed(reason))
        self._meter.close()
        self._listener.note_closed(self.key)
        for session in list(self.outbox.sessions):
            session.end(reason)
        self._run_backlog()

    def _become(self, state: State) -> None:
        if isinstance(self.state, LiveRoom):
            self.state.halt()
        self.state = state

    def _reload(self) -> None:
        self._become(Loading())
        self._services.spawn(self._load())

    async def _load(self) -> None:
        if self._failures:
            await asyncio.sleep(RELOAD.seconds(self._failures))
        try:
            found = await self._read() if isinstance(self.state, Loading) else None
            if not isinstance(self.state, Loading):
                return None
            live = self._resume(*found) if found else self._meter.step(self._create)
        except Refused as refusal:
            return self.close(refusal.with_traceback(None))
        if self._receipts is not None:
            live.machine.receipts.keep_refusals_of(self._receipts)
        self._receipts, self._clock_zero = live.machine.receipts, live.journal.record.origin
        unanswered, self._unanswered = self._unanswered, []
        self._become(live)
        self._meter.step(live.start, unanswered, self.returning)
        return self._run_backlog()

    async def _read(self) -> tuple[RoomRecord, Machine, int] | None:
        """None if storage lacks the room. Raises `Refused`."""
        storage, quarantine = self._services.storage, self._services.quarantine
        self._meter.doing = "Loading"
        try:
            if await quarantine.holds(self.key):
                raise QUARANTINED.with_traceback(None)
            stored = await storage.open_room(self.key)
            if stored is None:
                return None
            if not is_archive(stored.record):
                machine, log_bytes = await rebuild(storage, stored, self._new_machine, self._meter)
                return stored.record, machine, log_bytes
            reason = ARCHIVED
        except HostedElsewhere:
            reason = MOVED
        except (ReplayError, DatabaseDamaged) as error:
            if isinstance(error.__cause__, Overdue):  # Each visit would hold up every room again.
                quarantine.add(Culprit(self.key, self.game.version, lines_of(error.__cause__)))
                with suppress(StorageError):
                    await quarantine.store()
                reason = QUARANTINED
            else:
                reason = self._listener.note_unreadable(self.key, error)
        except StorageError as error:
            log.error("%s/%s could not be read. %s", *self.key, error)
            reason = STORAGE_UNAVAILABLE
        raise reason

    def _resume(self, record: RoomRecord, machine: Machine, log_bytes: int) -> LiveRoom:
        # In a cluster, the stored origin does not know that this node's uptime stood still since.
        origin = max(record.origin, self._clock_zero) if self._failures else record.origin
        # The stored clock may lag the last commit a little, and a room's clock never runs back.
        zero = min(origin, self._services.clock.uptime() - machine.at)
        live = self._new_live(machine, record._replace(origin=zero), log_bytes)
        live.note_if_deserted()
        return live

    def _create(self) -> LiveRoom:
        """Raises `Refused`."""
        if self._plan is None or self._failures:
            raise STORAGE_UNAVAILABLE if self._failures else NO_SUCH_ROOM
        (plan, address), services, machine = self._plan, self._services, self._new_machine()
        services.admission.check_new_room(address)
        created = machine.server_command(plan, 0.0)
        services.admission.note_new_room(address)
        live = self._new_live(machine, new_record(self.key, services.clock.uptime(), services.random), 0)
        live.store(created.entry or b"")
        live.store_results(created)
        return live

    def _new_machine(self) -> Machine:
        services = self._services
        return Machine(self.game, services.random, MethodType(_report, self.key), services.check_purity)

    def _new_live(self, machine: Machine, record: RoomRecord, log_bytes: int) -> LiveRoom:
        services = self._services
        journal = Journal(machine, record, log_bytes, services.settings.log_entries_max, services.random)
        return LiveRoom(self.key, machine, journal, self.outbox, self._meter, services, self._listener, self)


def _report(key: RoomKey, message: str, error: BaseException | None) -> None:
    log.error("%s/%s: %s.", *key, message, exc_info=error)
