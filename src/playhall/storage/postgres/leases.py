"""One node's standing in the database: its leases on rooms, and the clock that all nodes share.

Time decides only when a lease may be taken. What keeps a former holder from writing is the epoch, which
changes whenever a room is opened, and which every commit checks under a lock.
"""

import asyncio
from collections.abc import Collection

from playhall.storage.interface import RoomKey, StorageError
from playhall.storage.postgres.database import Connections
from playhall.storage.postgres.gathering import Gatherer

UNKNOWN_EPOCH = 0  # A claim was sent, and no answer has come. No lease has this epoch.
_CLOCK_SLACK_SECONDS = 0.05

_KEYS = "unnest($2::text[], $3::text[]) AS wanted(game, name)"
# IS TRUE keeps the planner from going through all the leases of this node for each key.
_MINE = "(leases.game, leases.name) = (wanted.game, wanted.name) AND (node = $1) IS TRUE"
# Not one upsert, which would lock the leases of other nodes, and could deadlock with their commits.
_CLAIM = f"""WITH renewed AS (
        UPDATE leases SET epoch = DEFAULT FROM {_KEYS}
        WHERE {_MINE}
        RETURNING wanted.game, wanted.name, epoch),
    taken AS (
        INSERT INTO leases (node, game, name) SELECT $1, * FROM {_KEYS} ORDER BY game, name
        ON CONFLICT DO NOTHING RETURNING game, name, epoch)
    TABLE renewed UNION ALL TABLE taken"""
_HOLDERS = """SELECT game, name, (SELECT node FROM leases WHERE (game, name) = (wanted.game, wanted.name))
    FROM unnest($1::text[], $2::text[]) AS wanted(game, name)"""
_ABANDON = f"""WITH freed AS (
        DELETE FROM leases USING {_KEYS}
        WHERE {_MINE}
        RETURNING wanted.game, wanted.name)
    UPDATE rooms SET hosted = false, wake = '-infinity' FROM freed
    WHERE (rooms.game, rooms.name) = (freed.game, freed.name) AND hosted"""
_JOIN = """INSERT INTO nodes SELECT $1, clock_timestamp() + make_interval(secs => $2), clock FROM hall
    RETURNING clock"""


class Leases:
    def __init__(self, shared: Connections, heartbeat: Connections, seconds: float, node: int) -> None:
        self.node = node
        self.seconds = seconds
        self.epochs: dict[RoomKey, int] = {}  # `forfeit` replaces it, so a late answer lands in the old one.
        self.joined = False
        # The shared clock stops while no node runs, and the hall's in its own outages. They differ by this.
        self.lead = 0.0
        self._shared = shared
        self._heartbeat = heartbeat
        self._loop_time = asyncio.get_running_loop().time
        self._zero: float | None = None
        self._holders = Gatherer(self._read_holders, 1000)
        self._changing: dict[RoomKey, asyncio.Event] = {}

    def set_clock(self, hall_clock: float) -> None:
        zero = self._loop_time() - hall_clock
        if self._zero is not None and zero - self._zero > _CLOCK_SLACK_SECONDS:
            self.lead -= zero - self._zero  # The hall's clock has stood still, and the shared one has not.
        self._zero = zero

    def shared_clock(self) -> float:
        assert self._zero is not None
        return self._loop_time() - self._zero - self.lead

    async def join(self) -> float:
        """Become a node, and return the clock that its hall starts from."""
        clock = await self._enlist()
        self.set_clock(clock)
        return clock

    async def rejoin(self) -> None:
        """Begin again with no leases. Those from before are freed as if this node had died."""
        await self._heartbeat.fetch("SELECT retire($1)", self.node)
        clock = await self._enlist()
        self.lead += self.shared_clock() - clock

    async def _enlist(self) -> float:
        ((clock,),) = await self._heartbeat.fetch(_JOIN, self.node, self.seconds)
        self.joined = True
        return float(clock)

    async def renew(self, listing: bytes | None = None) -> set[int]:
        """Extend every lease, free those of dead nodes, and return the live nodes. Raises `StorageError`."""
        query = "SELECT * FROM renew($1, $2, $3, $4)"
        rows = await self._heartbeat.fetch(query, self.node, self.seconds, self.shared_clock(), listing)
        if not rows:
            raise StorageError(f"Its leases were not renewed within {self.seconds:g} s.")
        ((clock, live),) = rows
        if (behind := clock - self.shared_clock()) > _CLOCK_SLACK_SECONDS:
            self.lead -= behind
        return set(live)

    def forfeit(self) -> None:
        """Write nothing more, until `rejoin`."""
        self.joined = False
        self.epochs = {}

    async def resign(self) -> None:
        """Free every lease now, so that nobody waits for them to run out."""
        if self.joined:
            self.forfeit()
            await self.renew()
        await self._heartbeat.fetch("SELECT retire($1)", self.node)

    def check_joined(self) -> None:
        if not self.joined:
            raise StorageError("This node has lost its leases, and has not reached PostgreSQL since.")

    def held(self) -> Collection[RoomKey]:
        return self.epochs.keys()

    async def others_listings(self) -> list[bytes]:
        self.check_joined()
        query = "SELECT listing FROM nodes WHERE id <> $1 AND listing IS NOT NULL"
        return [listing for (listing,) in await self._shared.fetch(query, self.node)]

    async def is_live(self, node: int) -> bool:
        return bool(await self._shared.fetch("SELECT FROM nodes WHERE id = $1", node))

    async def holder(self, key: RoomKey) -> int | None:
        return await self._holders.get(key)

    async def _read_holders(self, keys: list[RoomKey]) -> dict[RoomKey, int | None]:
        rows = await self._shared.fetch(_HOLDERS, *zip(*keys, strict=True))
        return {RoomKey(game, name): node for game, name, node in rows}

    async def claim(self, keys: Collection[RoomKey]) -> set[RoomKey]:
        """Take those that no other node holds. A commit under an earlier epoch has ended, or will fail."""
        await self._take_turn(keys)
        try:
            self.check_joined()
            epochs = self.epochs
            epochs |= dict.fromkeys(keys, UNKNOWN_EPOCH)
            rows = await self._shared.fetch(_CLAIM, self.node, *zip(*keys, strict=True))
        finally:
            self._end_turn(keys)
        won = {RoomKey(game, name): epoch for game, name, epoch in rows}
        for key in keys:
            epochs.pop(key, None)
        epochs |= won
        if epochs is not self.epochs:
            raise StorageError("This node lost its leases while it was taking one.")
        return set(won)

    async def abandon(self, keys: Collection[RoomKey]) -> None:
        """Free the leases of rooms that left memory without a last commit."""
        keys = [key for key in keys if key in self.epochs and key not in self._changing]
        if not keys:
            return
        await self._take_turn(keys)
        epochs = self.epochs
        try:
            epochs |= dict.fromkeys(keys, UNKNOWN_EPOCH)
            await self._shared.fetch(_ABANDON, self.node, *zip(*keys, strict=True))
        finally:
            self._end_turn(keys)
        for key in keys:
            epochs.pop(key, None)

    async def _take_turn(self, keys: Collection[RoomKey]) -> None:
        """Statements about one lease could overtake each other on different connections."""
        while earlier := next((self._changing[key] for key in keys if key in self._changing), None):
            await earlier.wait()
        self._changing |= dict.fromkeys(keys, asyncio.Event())

    def _end_turn(self, keys: Collection[RoomKey]) -> None:
        for key in keys:
            self._changing.pop(key).set()
