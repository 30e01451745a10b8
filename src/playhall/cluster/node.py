"""One node of many: an ordinary hall, and the room directory through which it reaches the others."""

import asyncio
import contextlib
import logging
from collections.abc import Iterable
from random import Random
from typing import TypeVar

from playhall.calls import Call, call, remote
from playhall.cluster.calls import NodeLeft, RemoteCalls
from playhall.cluster.envelopes import Answer, Ask, Broken, Down, Echo, Envelope, Up
from playhall.cluster.inbound import Inbound, RelayedPeer
from playhall.cluster.interface import Bus, SharedStorage
from playhall.cluster.outbound import Outbound, Relay
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.hall.admin import Admin
from playhall.hall.hall import Defaults, Hall
from playhall.hall.jobs.pool import Workers
from playhall.hall.listing import Listing, list_rooms, merge_listings
from playhall.hall.rooms.hosted import MOVED
from playhall.hall.rooms.table import TOO_NEW
from playhall.hall.session import STORAGE_UNAVAILABLE, RoomHandle, RoomSession
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, StorageError
from playhall.storage.tickets import TicketStore

log = logging.getLogger("playhall")

BEATS_PER_LEASE = 10
LISTING_SECONDS = 1.0

R = TypeVar("R")


class Node:
    """It is the `RoomDirectory` of its `hall`, and stops when that does."""

    shared = True

    def __init__(
        self,
        games: Iterable[Game],
        storage: SharedStorage,
        tickets: TicketStore,
        bus: Bus,
        settings: Settings,
        *,
        defaults: Defaults | None = None,
        random: Random | None = None,
        workers: Workers | None = None,
    ) -> None:
        self.hall = hall = Hall(
            games,
            storage,
            settings,
            directory=self,
            tickets=tickets,
            defaults=defaults,
            random=random,
            workers=workers,
        )
        hall.calls.add(self)
        hall.calls.add(Admin(hall))
        self._storage, self._leases, self._bus = storage, storage.leases, bus
        self._leases.set_clock(hall.clock.uptime())
        self._beat_seconds = self._leases.seconds / BEATS_PER_LEASE
        self._live: set[int] = set()  # As of the last beat.
        self._calls = RemoteCalls(hall.calls, bus, self._leases)
        self._inbound = Inbound(hall, bus)
        self._outbound = Outbound(bus, hall.random)
        self._listed_elsewhere: tuple[float, asyncio.Task[list[Listing]]] | None = None
        for work in bus.listen(self._deliver), self._keep_leases(), self._keep_tunnels(), self._tidy_leases():
            hall.spawn(work)

    # The directory.

    def check_ready(self) -> None:
        if not self._leases.joined:
            raise STORAGE_UNAVAILABLE.with_traceback(None)

    def relay_for(self, session: RoomSession) -> RoomHandle | None:
        room = self.hall.rooms.get(session.key)
        if room is not None and room.machine is not None:
            return None
        if not isinstance(session.peer, RelayedPeer):
            return Relay(session, self.hall, self._outbound, self._place, self._leases.seconds)
        if room is not None or session.key in self._leases.held():
            return None
        raise MOVED.with_traceback(None)  # Nothing is relayed twice: the node with the socket looks again.

    async def holder(self, key: RoomKey) -> int | None:
        self.check_ready()
        try:
            node = None if key in self.hall.rooms else await self._leases.holder(key)
        except StorageError:
            raise STORAGE_UNAVAILABLE.with_traceback(None) from None
        return None if node == self._leases.node else node

    async def others(self) -> list[int]:
        """Raises `StorageError`."""
        return sorted(await self._leases.renew() - {self._leases.node})

    async def ask(self, node: int, wish: Call[R]) -> R:
        return await self._calls.ask(node, wish)

    async def ask_others(self, wish: Call[R]) -> list[R]:
        async def ask(node: int) -> list[R]:
            try:
                return [await self.ask(node, wish)]
            except NodeLeft:  # It has no rooms and no players now.
                return []

        return [result for found in await asyncio.gather(*map(ask, await self.others())) for result in found]

    async def with_others_rooms(self, own: Listing) -> Listing:
        now = self.hall.now()
        if self._listed_elsewhere is None or now - self._listed_elsewhere[0] > LISTING_SECONDS:
            self._listed_elsewhere = now, asyncio.create_task(self._read_listings())
        return merge_listings(own, await asyncio.shield(self._listed_elsewhere[1]))

    async def _read_listings(self) -> list[Listing]:
        try:
            return [decoder(Listing)(listing) for listing in await self._leases.others_listings()]
        except StorageError:
            return []

    # Finding a room a node.

    async def _place(self, session: RoomSession) -> int | None:
        """The other node that has the session's room, or None once it is live here. Raises `Refused`."""
        node = await self.holder(session.key)
        if node is not None:
            return node
        try:
            await self.hall.visit(session).ready()
        except Refused as refusal:
            if refusal is not TOO_NEW:
                raise
        else:
            return None
        # In a rolling upgrade another node may have the code for it already.
        await self._give_back(session.key)
        others = sorted(self._live - {self._leases.node})
        for node in self.hall.random.sample(others, len(others)):
            with contextlib.suppress(Refused):
                await self.ask(node, call(Node.take_room, *session.key))
                return node
        raise TOO_NEW.with_traceback(None)

    @remote
    async def take_room(self, game: str, room: str) -> None:
        key = RoomKey(self.hall.game(game).name, room)
        try:
            await self.hall.table.open(key, within_limit=True).ready()
        except Refused:
            await self._give_back(key)
            raise

    async def _give_back(self, key: RoomKey) -> None:
        """Free the lease of a room that could not be loaded, sooner than `_tidy_leases` would."""
        if key not in self.hall.rooms and key not in self.hall.deleting:
            with contextlib.suppress(StorageError):
                await self._storage.abandon({key})

    # Staying in the cluster.

    def _deliver(self, envelope: Envelope) -> None:
        match envelope:
            case Up():
                self._inbound.receive(envelope)
            case Down():
                self._outbound.receive(envelope)
            case Broken():
                self._outbound.give_up(envelope.tunnel)
            case Ask():
                self.hall.spawn(self._calls.answer(envelope))
            case Answer():
                self._calls.answered(envelope)

    async def _keep_leases(self) -> None:
        leases, published = self._leases, None
        while True:
            try:
                if not leases.joined:
                    await leases.rejoin()
                    log.info("This node is back in the cluster.")
                listing, earlier = encode(list_rooms(self.hall.games, self.hall.rooms)), self._live
                self._live = await leases.renew(None if listing == published else listing)
                published = listing
                for node in earlier - self._live:
                    self._outbound.node_left(node)
            except StorageError as error:
                published = None
                await self._let_rooms_go(error)
            await asyncio.sleep(self._beat_seconds)

    async def _let_rooms_go(self, cause: StorageError) -> None:
        """Others may have them by now. If not, their clocks must still stop for the outage."""
        hall = self.hall
        if self._leases.joined:
            log.error("This node gives up its %d rooms. %s", len(hall.rooms), cause)
        self._storage.forfeit()
        for room in list(hall.rooms.values()):
            room.close(STORAGE_UNAVAILABLE)
        for queue in hall.queues.values():
            queue.turn_everyone_out()
        await hall.committer.drain()  # Nothing that they did may be written under a later lease.

    async def _keep_tunnels(self) -> None:
        while True:
            self._bus.post(self._bus.node, Echo)
            self._outbound.beat(self._leases.seconds)
            self._inbound.beat(self._leases.seconds)
            await asyncio.sleep(self._beat_seconds)

    async def _tidy_leases(self) -> None:
        hall, unused = self.hall, set[RoomKey]()
        while True:
            await asyncio.sleep(self._beat_seconds)
            held, earlier = self._leases.held(), unused
            unused = set(held) - hall.rooms.keys() - hall.deleting if len(held) > len(hall.rooms) else set()
            if earlier & unused:
                with contextlib.suppress(StorageError):
                    await self._storage.abandon(earlier & unused)
