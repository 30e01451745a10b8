"""The hall: every room that this process hosts, and what they share."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from random import Random, SystemRandom
from typing import Any

from playhall.core.declare.declarations import Refused, replace
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom
from playhall.hall.admission import LOOPBACK, SERVER_FULL, Admission
from playhall.hall.clock import Clock
from playhall.hall.identity import Identity, random_id
from playhall.hall.jobs.running import WorkerProcesses, Workers
from playhall.hall.listing import Listing, list_rooms
from playhall.hall.matching.queue import Queue, QueueSession
from playhall.hall.rooms.committer import Committer
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.session import STORAGE_UNAVAILABLE, Host, Peer, RoomSession, Session
from playhall.protocol.messages import CommandMessage
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, Storage, StorageError

log = logging.getLogger("playhall")

PUBLIC_TABLE = "public"
ROOM_NAME_LENGTH = 16  # About 79 bits.
HOUSEKEEPING_SECONDS = 1.0
WAKE_EARLY_SECONDS = 2 * HOUSEKEEPING_SECONDS
ROOMS_PER_ROUND_MAX = 200  # Woken or unloaded in one round of housekeeping.
RESTARTING = Refused("restarting", "The server is restarting.")

Defaults = Mapping[str, Mapping[str, Any]]
Errand = Callable[[RoomKey, bytes], Awaitable[bytes]]
RefusalObserver = Callable[[HostedRoom, RoomSession, CommandMessage, Refused], None]


class Hall:
    """Create it inside the event loop, whose clock it runs on. `defaults` are settings by game name."""

    def __init__(
        self,
        games: Iterable[Game],
        storage: Storage,
        settings: Settings,
        *,
        defaults: Defaults | None = None,
        random: Random | None = None,
        workers: Workers | None = None,
        check_purity: bool = False,
    ) -> None:
        self.games = {game.name: game for game in games}
        self.storage = storage
        self.settings = settings
        self.defaults = defaults or {}
        self.random = random or SystemRandom()
        self.workers = workers or WorkerProcesses(settings.job_workers)
        self.check_purity = check_purity
        self.clock = Clock(storage.clock)
        self.now = self.clock.now
        self.identity = Identity(storage.signing_key, self.random, settings)
        self.admission = Admission(settings, self.now)
        self.committer = Committer(storage, self.now)
        self.queues = {name: self.new_queue(game) for name, game in self.games.items()}
        self.rooms: dict[RoomKey, HostedRoom] = {}
        self.idle: dict[HostedRoom, float] = {}  # Rooms with nobody connected, and since when.
        self.damaged: set[RoomKey] = set()
        self.deleting: set[RoomKey] = set()
        self.byes: Counter[str] = Counter()  # Connections that the server ended, by code.
        self.sessions: set[Session] = set()
        self.refusal_observers: list[RefusalObserver] = []
        self.errands: dict[str, Errand] = {}  # By name, for `at_host`.
        self.stopping = False
        self._tasks: set[asyncio.Task[None]] = set()
        self.spawn(self._keep_house())

    def game(self, name: str) -> Game:
        game = self.games.get(name.lower())
        if game is None:
            raise Refused("unknown_game", f"This server has these games: {', '.join(self.games)}.")
        return game

    def room_session(self, peer: Peer, game: str, room: str) -> Session:
        """Begin a client's conversation with a room. Raises `Refused`."""
        return RoomSession(self, peer, self.game(game), room)

    def queue_session(self, peer: Peer, game: str) -> Session:
        return QueueSession(self, peer, self.game(game))

    def check_ready(self) -> None:
        """Raises `Refused` while a balancer should send players elsewhere."""
        if self.stopping:
            raise RESTARTING.with_traceback(None)

    def new_queue(self, game: Game) -> Queue:
        return Queue(self, game)

    def host_for(self, session: RoomSession) -> Host:
        """The room that a session asks for. Raises `Refused`."""
        return self.room(session.key, self.plan_for_visit(session.key), session.peer.address)

    async def at_host(self, key: RoomKey, errand: str, request: bytes = b"") -> bytes:
        """Run one of `errands` where the room is in memory, or else here. Raises `Refused`."""
        return await self.errands[errand](key, request)

    async def listed_rooms(self) -> Listing:
        return list_rooms(self)

    def room(self, key: RoomKey, plan: CreateRoom | None = None, address: str = LOOPBACK) -> HostedRoom:
        """The room, which may still be loading. Raises `Refused`.

        With a plan, it is created if storage lacks it, within the limits of that address.
        """
        if self.stopping:
            raise RESTARTING.with_traceback(None)
        if key in self.deleting:
            raise STORAGE_UNAVAILABLE.with_traceback(None)
        if plan is not None:
            plan = replace(plan, settings={**self.defaults.get(key.game, {}), **plan.settings})
        room = self.rooms.get(key)
        if room is None:
            if plan is not None and len(self.rooms) >= self.settings.loaded_rooms_max:
                raise SERVER_FULL.with_traceback(None)
            room = self.rooms[key] = HostedRoom(self, key, plan)
        if plan is not None:
            room.plan, room.planner = plan, address
        return room

    def plan_for_visit(self, key: RoomKey) -> CreateRoom:
        is_table = key.name == PUBLIC_TABLE and self.games[key.game].table
        return CreateRoom(owned=not is_table, listed=is_table)

    async def create_room(self, game: Game, plan: CreateRoom, address: str = LOOPBACK) -> str:
        """Store a room under a name that cannot be guessed, and return that name. Raises `Refused`."""
        room = self.room(RoomKey(game.name, random_id(self.random, ROOM_NAME_LENGTH)), plan, address)
        await room.ready()
        if not await room.outbox.stored():
            raise STORAGE_UNAVAILABLE
        return room.key.name

    def forget(self, room: HostedRoom) -> None:
        self.idle.pop(room, None)
        if self.rooms.get(room.key) is room:
            del self.rooms[room.key]

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start a task that ends with the hall."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def stop(self) -> None:
        """Finish the commits under way, deliver their answers, and tell every client to come back."""
        if self.stopping:
            return
        self.stopping = True
        rooms = list(self.rooms.values())
        for room in rooms:
            room.halt()
        await self.committer.drain()
        self.committer.store_clock()
        for room in rooms:
            room.close(RESTARTING)
        for session in list(self.sessions):
            session.end(RESTARTING)
        await self.committer.drain()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep_house(self) -> None:
        while not self.stopping:
            try:
                await self._wake_due_rooms()
            except StorageError as error:
                log.error("Could not look for rooms that are due. %s", error)
            self._unload_idle_rooms()
            if self.now() - self.storage.clock > (HOUSEKEEPING_SECONDS / 2 if self.rooms else 60):
                self.committer.store_clock()
            await asyncio.sleep(HOUSEKEEPING_SECONDS)

    async def _wake_due_rooms(self) -> None:
        due = await self.storage.due_rooms(self.now() + WAKE_EARLY_SECONDS)
        barred = self.damaged | self.deleting
        asleep = [
            key for key in due if key.game in self.games and key not in self.rooms and key not in barred
        ]
        for key in asleep[: 0 if self.stopping else ROOMS_PER_ROUND_MAX]:
            self.room(key)

    def _unload_idle_rooms(self) -> None:
        settings, unloaded = self.settings, 0
        for room, since in list(self.idle.items()):
            if self.now() - since < settings.idle_room_seconds or unloaded == ROOMS_PER_ROUND_MAX:
                break
            machine = room.machine
            if machine is None or room.outbox.held is not None:
                continue
            now, deadline = room.now(), machine.agenda.deadline
            room.tenancy.note_if_deserted(machine)
            deserted_at = room.tenancy.deserted_at
            if deserted_at is not None and machine.at > deserted_at:
                deadline = None  # A timer that repeats would otherwise fill the disk, for nobody.
            if (machine.agenda.work and deserted_at is None) or (deadline is not None and deadline < now + 5):
                continue
            unloaded += 1
            if deserted_at is not None and not room.journal.record.played:
                expired = deserted_at + settings.visited_room_seconds <= now + WAKE_EARLY_SECONDS
                self.admission.stored_rooms -= expired
                room.tenancy.unload(delete=expired, wake=machine.at + settings.visited_room_seconds)
            else:
                room.tenancy.unload(wake=deadline)
