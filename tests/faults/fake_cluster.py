"""A fake bus, fake leases and shared tickets, on which real nodes run."""

import asyncio
from itertools import count

from playhall.cluster.envelopes import pack, unpack
from playhall.storage.interface import HostedElsewhere, RoomKey, RoomsLost, StorageError
from playhall.storage.tickets import Lines, MemoryTickets
from tests.faults.fakes import Pipe

LEASE_SECONDS = 2.0


def now():
    return asyncio.get_running_loop().time()


class Cluster:
    """What PostgreSQL and Redis hold for all nodes."""

    def __init__(self, disk, random, pick_fault):
        self.disk, self.random, self.pick_fault = disk, random, pick_fault
        self.loss_rate = random.choice((0.02, 0.2))
        self.expires = {}  # By node.
        self.leases = {}  # A node and an epoch, by room.
        self.lines = Lines()
        self.listeners = {}
        self.numbers = count(1)

    def retire(self, node):
        self.expires.pop(node, None)
        for key in [key for key, (holder, _) in self.leases.items() if holder == node]:
            self.free(key)
        for line in self.lines.queues.values():
            for player, row in list(line.items()):
                if row.node == node:
                    del line[player]
                elif row.claimant == node:
                    row.claimant = None

    def free(self, key):
        del self.leases[key]
        for record in list(self.disk.records.values()):
            if (record.game, record.name) == key and record.hosted:
                self.disk.records[record.id] = record._replace(hosted=False, wake=0.0)


class Member:
    """One node's storage, leases and bus. While `cut_off` it reaches neither service."""

    seconds = LEASE_SECONDS

    def __init__(self, cluster):
        self._cluster = cluster
        self.node = next(cluster.numbers)
        self.clock = now()
        self.leases = self
        self.cut_off = False
        self.joined = True
        self._epochs = {}  # By room.
        self._opened = {}  # A room and the epoch that it was read under, by log.
        self._pipe = Pipe(cluster.random, self._arrive)
        cluster.expires[self.node] = now() + self.seconds

    def __getattr__(self, name):
        return getattr(self._cluster.disk, name)

    async def reach(self, *, joined=True):
        await asyncio.sleep(self._cluster.random.choice((0.001, 0.01)))
        if self.cut_off or (joined and not (self.joined and self.node in self._cluster.expires)):
            raise StorageError("This node is out of the cluster.")

    # Storage.

    def _claim(self, key):
        leases = self._cluster.leases
        if leases.get(key, (self.node,))[0] != self.node:
            return None
        epoch = self._epochs[key] = next(self._cluster.numbers)
        leases[key] = self.node, epoch
        return epoch

    async def open_room(self, key):
        await self.reach()
        if (epoch := self._claim(key)) is None:
            raise HostedElsewhere("Another node has it.")
        stored = await self._cluster.disk.open_room(key)
        if stored is not None:
            self._opened[stored.record.id] = key, epoch
        return stored

    async def commit(self, writes, clock):
        if self.cut_off or not self.joined:
            raise StorageError("This node is out of the cluster.")
        self.clock, cluster = clock, self._cluster
        standing, released = [], set()
        for write in writes:
            record = write.record
            if write.first_seq == 1 and record and write.room_id not in self._opened:
                key = RoomKey(record.game, write.former_name or record.name)
                self._opened[write.room_id] = key, self._epochs.get(key)
            key, epoch = self._opened.get(write.room_id, (None, None))
            if cluster.leases.get(key) == (self.node, epoch):
                standing.append(write)
                if write.delete or (record and not record.hosted):
                    released.add(key)
                elif record:
                    released.discard(key)
        await cluster.disk.commit(standing, clock)
        for key in released:
            del cluster.leases[key], self._epochs[key]
        if lost := {write.room_id for write in writes} - {write.room_id for write in standing}:
            raise RoomsLost(lost)

    async def due_rooms(self, before):
        return [key for key in await self._cluster.disk.due_rooms(before) if key not in self._cluster.leases]

    async def abandon(self, keys):
        if self.cut_off:
            raise StorageError("This node is out of the cluster.")
        for key in keys:
            if self._cluster.leases.get(key) == (self.node, self._epochs.pop(key, None)):
                self._cluster.free(key)

    def forfeit(self):
        self.joined, self._epochs, self._opened = False, {}, {}

    # Leases.

    def held(self):
        return self._epochs.keys()

    def set_clock(self, hall_clock):
        pass

    async def renew(self, listing=None):
        await self.reach()
        cluster = self._cluster
        for node in [node for node, at in cluster.expires.items() if at < now()]:
            cluster.retire(node)
        if self.node not in cluster.expires:
            raise StorageError("Its leases have run out.")
        cluster.expires[self.node] = now() + self.seconds
        return set(cluster.expires)

    async def rejoin(self):
        await self.reach(joined=False)
        self._cluster.retire(self.node)
        self._cluster.expires[self.node] = now() + self.seconds
        self.joined = True

    async def holder(self, key):
        await self.reach()
        return self._cluster.leases.get(key, (None,))[0]

    async def is_live(self, node):
        await self.reach()
        return node in self._cluster.expires

    # The bus.

    def post(self, node, seal):
        def leave():
            data = pack(seal())
            if not self.cut_off and not self._cluster.pick_fault(("lost envelope",), self._cluster.loss_rate):
                self._pipe.put((node, data))

        asyncio.get_running_loop().call_soon(leave)

    def _arrive(self, post):
        member, deliver = self._cluster.listeners.get(post[0], (None, None))
        if member is not None and not member.cut_off:
            deliver(unpack(post[1]))

    async def listen(self, deliver):
        self._cluster.listeners[self.node] = self, deliver
        try:
            await asyncio.Event().wait()
        finally:
            del self._cluster.listeners[self.node]

    def tickets(self):
        return _Tickets(self, MemoryTickets(now, self.node, self._cluster.lines))


class _Tickets:
    """Each call takes time, so that nodes' turns at the queue interleave."""

    def __init__(self, member, store):
        self._member, self._store, self.now = member, store, store.now

    def __getattr__(self, name):
        async def call(*arguments):
            await self._member.reach()
            return await getattr(self._store, name)(*arguments)

        return call
