"""A node on PostgreSQL and Redis."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from playhall.cluster.node import Node
from playhall.cluster.redis_bus import RedisBus
from playhall.core.declare.game import Game
from playhall.hall.hall import Defaults
from playhall.settings import Durability, Settings
from playhall.storage.postgres.storage import PostgresStorage, new_node_id
from playhall.storage.postgres.tickets import PostgresTickets


@contextlib.asynccontextmanager
async def joined(games: Sequence[Game], settings: Settings, defaults: Defaults) -> AsyncIterator[Node]:
    """A node of the cluster, which hands its rooms over on the way out. Raises `StorageError`."""
    assert settings.database and settings.bus
    async with contextlib.AsyncExitStack() as opened:
        # The bus first: others may write to this node as soon as the database lists it.
        bus = RedisBus(settings.bus, new_node_id(), settings.lease_seconds)
        opened.push_async_callback(bus.close)
        await bus.connect()
        storage = await PostgresStorage.connect(
            settings.database,
            node=bus.node,
            lease_seconds=settings.lease_seconds,
            survive_power_cut=settings.durability is Durability.POWER,
        )
        opened.push_async_callback(storage.close)
        storage.games = [game.name for game in games]
        tickets = PostgresTickets(storage.shared, storage.leases)
        node = Node(games, storage, tickets, bus, settings, defaults=defaults)
        opened.push_async_callback(node.hall.stop)
        yield node
