"""The hall: it puts together all that one process needs to host rooms, and is the way in to it."""

import asyncio
from collections import Counter
from collections.abc import Coroutine, Iterable, Mapping, Set
from functools import partial
from random import Random, SystemRandom
from typing import Any, TypeVar

from playhall.calls import Call, Dispatcher, call
from playhall.core.declare.declarations import PlayerId, Refused, replace
from playhall.core.declare.game import Game
from playhall.core.declare.phrases import t
from playhall.core.members.membership import CreateRoom
from playhall.hall.admission import LOOPBACK, Admission
from playhall.hall.clock import Clock
from playhall.hall.codes import Codes
from playhall.hall.containment.meter import Meters
from playhall.hall.containment.quarantine import Quarantine
from playhall.hall.directory import RoomDirectory, SingleNode
from playhall.hall.identity import Identity, random_id
from playhall.hall.jobs.pool import WorkerProcesses, Workers
from playhall.hall.jobs.running import JobServices
from playhall.hall.jobs.scheduler import Scheduler
from playhall.hall.listing import Listing, list_rooms
from playhall.hall.matching.no_shows import NoShows
from playhall.hall.matching.queue import Queue, QueueSession, queue_named
from playhall.hall.results.service import HallResults
from playhall.hall.rooms.committer import Committer
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.rooms.services import RefusalObserver, RoomServices
from playhall.hall.rooms.table import RoomTable
from playhall.hall.session import (
    RESTARTING,
    STORAGE_UNAVAILABLE,
    Peer,
    RoomHandle,
    RoomSession,
    Session,
    SessionServices,
)
from playhall.protocol.messages import room_name
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, Storage
from playhall.storage.tickets import MemoryTickets, TicketStore

PUBLIC_TABLE = "public"
ROOM_NAME_LENGTH = 16  # About 79 bits.

Defaults = Mapping[str, Mapping[str, Any]]
R = TypeVar("R")


class Hall:
    """Create it inside the event loop, whose clock it runs on. `defaults` are settings by game name.

    A node of a cluster differs from a single server in `directory` and `tickets` alone.
    """

    def __init__(
        self,
        games: Iterable[Game],
        storage: Storage,
        settings: Settings,
        *,
        directory: RoomDirectory | None = None,
        tickets: TicketStore | None = None,
        defaults: Defaults | None = None,
        random: Random | None = None,
        workers: Workers | None = None,
        check_purity: bool = False,
    ) -> None:
        self.games = {game.name: game for game in games}
        self.storage = storage
        self.settings = settings
        self.directory = directory or SingleNode()
        self.defaults = defaults or {}
        self.random = random or SystemRandom()
        self.clock = Clock(storage.clock)
        self.now = self.clock.now
        self.identity = Identity(storage.signing_key, self.random, settings)
        self.admission = Admission(settings, self.now)
        self.codes = Codes(storage, settings, self.random, self.now)
        self.committer = Committer(storage, self.clock)
        self.scheduler = Scheduler(workers or WorkerProcesses(), settings)
        self.meters = Meters(settings, self.now)
        self.quarantine = Quarantine(self.games, storage, self.directory.shared)
        self.calls = Dispatcher()  # What other nodes may ask of this one.
        self.refusal_observers: list[RefusalObserver] = []
        self.sessions: dict[Session, None] = {}  # In order, so that a seeded simulation repeats.
        self.byes: Counter[str] = Counter()  # Connections that the server ended, by code.
        self._tasks: dict[asyncio.Task[None], None] = {}
        self._for_sessions = SessionServices(
            settings, self.clock, self.identity, self.admission, self.sessions, self.byes
        )
        for_rooms = RoomServices(
            settings=settings,
            defaults=self.defaults,
            clock=self.clock,
            random=self.random,
            storage=storage,
            committer=self.committer,
            admission=self.admission,
            jobs=JobServices(self.scheduler, self.random, self.spawn, {}),
            meters=self.meters,
            quarantine=self.quarantine,
            spawn=self.spawn,
            read_records=lambda key: self.results.lookups.read_records(key),
            refusal_observers=self.refusal_observers,
            check_purity=check_purity,
        )
        self.table = RoomTable(self.games, for_rooms, self.directory.shared)
        self.rooms: Mapping[RoomKey, HostedRoom] = self.table.loaded
        self.damaged: Set[RoomKey] = self.table.damaged
        self.deleting: Set[RoomKey] = self.table.deleting
        self.results = HallResults(
            self.games, storage, self.rooms, self.directory, self.clock.uptime, self.spawn, self.meters
        )
        self.committer.observers.append(self.results.counter.note_commit)
        self.calls.add(self.results)
        tickets = tickets or MemoryTickets(self.now)
        self.queues = {
            (name, preset): Queue(
                game,
                preset,
                tickets,
                partial(self.create_room, game),
                partial(self._was_stood_up, name),
                partial(self.results.ratings, game, preset),
                self.spawn,
            )
            for name, game in self.games.items()
            for preset in game.queues or [""]
        }
        self.calls.add(NoShows(self.rooms))
        self.spawn(self.clock.run(self.committer.check))
        self.spawn(self.table.keep_house())

    def game(self, name: str) -> Game:
        game = self.games.get(name.lower())
        if game is None:
            raise Refused(
                "unknown_game", t("This server has these games: {games}.", games=", ".join(self.games))
            )
        return game

    def room_session(self, peer: Peer, game: str, room: str) -> Session:
        """Begin a client's conversation with a room. Raises `Refused`."""
        return RoomSession(self._for_sessions, peer, self.game(game), room, self._find_room)

    def queue_session(self, peer: Peer, game: str, preset: str = "") -> Session:
        found = self.game(game)
        return QueueSession(
            self._for_sessions, peer, found, self.queues[found.name, queue_named(found, preset)]
        )

    def check_ready(self) -> None:
        """Raises `Refused` while a balancer should send players elsewhere."""
        if self.table.stopping:
            raise RESTARTING.with_traceback(None)
        if self.committer.failing or self.table.unreadable:
            raise STORAGE_UNAVAILABLE.with_traceback(None)
        self.directory.check_ready()

    async def listed_rooms(self) -> Listing:
        return await self.directory.with_others_rooms(list_rooms(self.games, self.rooms))

    async def at_holder(self, key: RoomKey, wish: Call[R]) -> R:
        """Run one of `calls` on the node that has the room in memory, or else here. Raises `Refused`."""
        node = await self.directory.holder(key)
        if node is not None:
            return await self.directory.ask(node, wish)
        return wish.read_result(await self.calls.answer(wish.name, wish.encoded_arguments()))

    def room(self, key: RoomKey, plan: CreateRoom | None = None, address: str = LOOPBACK) -> HostedRoom:
        """The room on this node, which may still be loading. Raises `Refused`.

        With a plan, it is created if storage lacks it, within the limits of that address.
        """
        room = self.table.open(key, within_limit=plan is not None)
        if plan is not None:
            settings = {**self.defaults.get(key.game, {}), **plan.settings}
            room.offer_plan(replace(plan, settings=settings), address)
        return room

    def visit(self, session: RoomSession) -> HostedRoom:
        """The room on this node, which is created if the session is its first visitor. Raises `Refused`."""
        is_table = session.key.name == PUBLIC_TABLE and session.game.table
        return self.room(session.key, CreateRoom(owned=not is_table, listed=is_table), session.peer.address)

    async def _was_stood_up(self, game: str, room: str, player: PlayerId) -> bool:
        key = RoomKey(game, room_name(room))
        return await self.at_holder(key, call(NoShows.was_stood_up, *key, player))

    def _find_room(self, session: RoomSession) -> RoomHandle:
        return self.directory.relay_for(session) or self.visit(session)

    async def create_room(self, game: Game, plan: CreateRoom, address: str = LOOPBACK) -> str:
        """Store a room under a name that cannot be guessed, and return that name. Raises `Refused`."""
        room = self.room(RoomKey(game.name, random_id(self.random, ROOM_NAME_LENGTH)), plan, address)
        await room.ready()
        if not await room.outbox.stored():
            raise STORAGE_UNAVAILABLE
        return room.key.name

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start a task that ends with the hall."""
        task = asyncio.create_task(work)
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop)
        return task

    async def stop(self) -> None:
        """Finish the commits under way, deliver their answers, and tell every client to come back."""
        if self.table.stopping:
            return
        await self.table.stop()
        for session in list(self.sessions):
            session.end(RESTARTING)
        await self.committer.drain()
        await self.results.catch_up()  # So that an export of a stopped server is whole.
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.scheduler.close()
