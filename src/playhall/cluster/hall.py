"""A hall that is one node of many."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Iterable

from playhall.cluster.admin import ERRAND, admin_errand
from playhall.cluster.bus import Bus
from playhall.cluster.envelopes import Answer, Ask, Broken, Down, Echo, Envelope, Up
from playhall.cluster.errands import Errands
from playhall.cluster.inbound import Inbound, RelayedPeer
from playhall.cluster.outbound import Outbound, Relay
from playhall.cluster.queue import SharedQueue
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.game import Game
from playhall.hall.admin import Admin
from playhall.hall.hall import Defaults, Hall
from playhall.hall.listing import LISTED_ROOMS_MAX, Listing, list_rooms
from playhall.hall.rooms.tenancy import MOVED
from playhall.hall.session import STORAGE_UNAVAILABLE, Host, RoomSession
from playhall.settings import Durability, Settings
from playhall.storage.interface import RoomKey, StorageError
from playhall.storage.postgres.storage import PostgresStorage, new_node_id

log = logging.getLogger("playhall")

BEATS_PER_LEASE = 10
LISTING_SECONDS = 1.0


@contextlib.asynccontextmanager
async def joined(
    games: Iterable[Game], settings: Settings, defaults: Defaults
) -> AsyncIterator["ClusterHall"]:
    """A node of the cluster, which hands its rooms over on the way out. Raises `StorageError`."""
    assert settings.database and settings.bus
    async with contextlib.AsyncExitStack() as opened:
        # The bus first: others may write to this node as soon as the database lists it.
        bus = Bus(settings.bus, new_node_id(), settings.lease_seconds)
        opened.push_async_callback(bus.close)
        await bus.connect()
        storage = await PostgresStorage.connect(
            settings.database,
            node=bus.node,
            lease_seconds=settings.lease_seconds,
            survive_power_cut=settings.durability is Durability.POWER,
        )
        opened.push_async_callback(storage.close)
        hall = ClusterHall(games, storage, bus, settings, defaults)
        opened.push_async_callback(hall.stop)
        yield hall


class ClusterHall(Hall):
    storage: PostgresStorage

    def __init__(
        self,
        games: Iterable[Game],
        storage: PostgresStorage,
        bus: Bus,
        settings: Settings,
        defaults: Defaults,
    ) -> None:
        self._shared_queues: list[SharedQueue] = []
        super().__init__(games, storage, settings, defaults=defaults)
        storage.games = list(self.games)
        self.leases = storage.leases
        self.leases.set_clock(self.now())
        self.outbound = Outbound(bus)
        self.messenger = Errands(self, bus, self.leases)
        self.errands[ERRAND] = admin_errand(Admin(self))
        self._bus = bus
        self._inbound = Inbound(self, bus)
        self._beat_seconds = self.leases.seconds / BEATS_PER_LEASE
        self._listed_elsewhere: tuple[float, asyncio.Task[list[Listing]]] | None = None
        for work in (
            bus.listen(self._deliver),
            self._keep_leases(),
            self._keep_trunks(),
            self._tidy_leases(),
        ):
            self.spawn(work)

    def check_ready(self) -> None:
        super().check_ready()
        if not self.leases.joined:
            raise STORAGE_UNAVAILABLE.with_traceback(None)

    def new_queue(self, game: Game) -> SharedQueue:
        self._shared_queues.append(SharedQueue(self, game))
        return self._shared_queues[-1]

    def host_for(self, session: RoomSession) -> Host:
        room = self.rooms.get(session.key)
        if room is not None and room.machine is not None:
            return super().host_for(session)
        if not isinstance(session.peer, RelayedPeer):
            return Relay(self, session)
        if session.key in self.leases.epochs or room is not None:
            return super().host_for(session)
        raise MOVED.with_traceback(None)  # Nothing is relayed twice: the node with the socket looks again.

    async def find_host(self, key: RoomKey) -> int | None:
        """The other node that hosts a room. None if this one does, or may. Raises `StorageError`."""
        self.leases.check_joined()
        node = None if key in self.rooms else await self.leases.holder(key)
        return None if node == self.leases.node else node

    async def at_host(self, key: RoomKey, errand: str, request: bytes = b"") -> bytes:
        try:
            node = await self.find_host(key)
        except StorageError:
            raise STORAGE_UNAVAILABLE.with_traceback(None) from None
        if node is None:
            return await super().at_host(key, errand, request)
        return await self.messenger.ask(node, key, errand, request)

    async def listed_rooms(self) -> Listing:
        if self._listed_elsewhere is None or self.now() - self._listed_elsewhere[0] > LISTING_SECONDS:
            self._listed_elsewhere = self.now(), asyncio.create_task(self._read_listings())
        others = await asyncio.shield(self._listed_elsewhere[1])
        listed = list_rooms(self)
        for game, rooms in listed.items():
            # By name, so that the lobby looks the same from each node, and a room that moves shows once.
            named = {room["name"]: room for other in (*others, listed) for room in other.get(game, ())}
            rooms[:] = [named[name] for name in sorted(named)[:LISTED_ROOMS_MAX]]
        return listed

    async def _read_listings(self) -> list[Listing]:
        query = "SELECT listing FROM nodes WHERE id <> $1 AND listing IS NOT NULL"
        try:
            self.leases.check_joined()
            rows = await self.storage.shared.fetch(query, self.leases.node)
        except StorageError:
            return []
        return [decoder(Listing)(listing) for (listing,) in rows]

    def _deliver(self, envelope: Envelope) -> None:
        match envelope:
            case Up():
                self._inbound.receive(envelope)
            case Down():
                self.outbound.receive(envelope)
            case Broken():
                self.outbound.give_up(envelope.trunk)
            case Ask():
                self.spawn(self.messenger.run(envelope))
            case Answer():
                self.messenger.answered(envelope)

    async def _keep_leases(self) -> None:
        leases, live, published = self.leases, set[int](), None
        while True:
            try:
                if not leases.joined:
                    await leases.rejoin()
                    log.info("This node is back in the cluster.")
                listing = encode(list_rooms(self))
                earlier, live = live, await leases.renew(None if listing == published else listing)
                published = listing
                for node in earlier - live:
                    self.outbound.node_left(node)
            except StorageError as error:
                published = None
                await self._let_rooms_go(error)
            await asyncio.sleep(self._beat_seconds)

    async def _let_rooms_go(self, cause: StorageError) -> None:
        """Others may have them by now. If not, their clocks must still stop for the outage."""
        if self.leases.joined:
            log.error("This node gives up its %d rooms. %s", len(self.rooms), cause)
        self.storage.forfeit()
        for room in list(self.rooms.values()):
            room.close(STORAGE_UNAVAILABLE)
        for queue in self._shared_queues:
            queue.turn_everyone_out()
        await self.committer.drain()  # Nothing that they did may be written under a later lease.

    async def _keep_trunks(self) -> None:
        while True:
            self._bus.post(self._bus.node, Echo)
            self.outbound.beat(self.leases.seconds)
            self._inbound.beat(self.leases.seconds)
            await asyncio.sleep(self._beat_seconds)

    async def _tidy_leases(self) -> None:
        unused: set[RoomKey] = set()
        while True:
            await asyncio.sleep(self._beat_seconds)
            held = self.leases.epochs.keys()
            earlier = unused
            unused = held - self.rooms.keys() - self.deleting if len(held) > len(self.rooms) else set()
            if earlier & unused:
                with contextlib.suppress(StorageError):
                    await self.storage.abandon(earlier & unused)
