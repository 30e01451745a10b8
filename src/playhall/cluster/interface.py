"""What a node needs of the world, beside a `TicketStore`. A simulator can put its own in place of each."""

from collections.abc import Callable, Collection
from typing import Protocol

from playhall.cluster.envelopes import Envelope
from playhall.storage.interface import RoomKey, Storage

Seal = Callable[[], Envelope]


class Bus(Protocol):
    """Carries envelopes between nodes, in order. It may lose any."""

    node: int

    def post(self, node: int, seal: Seal) -> None:
        """`seal` is called later, as the post leaves, so all that gathers until then shares one envelope."""

    async def listen(self, deliver: Callable[[Envelope], None]) -> None:
        """Run until cancelled."""


class NodeLeases(Protocol):
    """One node's standing in the cluster. What is awaited may raise `StorageError`."""

    node: int
    seconds: float  # How long its leases last without `renew`.
    joined: bool

    def held(self) -> Collection[RoomKey]: ...

    def set_clock(self, hall_clock: float) -> None: ...

    async def renew(self, listing: bytes | None = None) -> set[int]:
        """Extend every lease, free those of dead nodes, and return the live nodes."""

    async def rejoin(self) -> None:
        """Begin again with no leases."""

    async def holder(self, key: RoomKey) -> int | None: ...

    async def is_live(self, node: int) -> bool: ...

    async def others_listings(self) -> list[bytes]:
        """What each other node last gave to `renew`."""


class SharedStorage(Storage, Protocol):
    """Opening a room takes its lease, or raises `HostedElsewhere`. The room's last commit frees it."""

    @property
    def leases(self) -> NodeLeases: ...

    async def abandon(self, keys: set[RoomKey]) -> None:
        """Free the leases of rooms that left memory without a last commit."""

    def forfeit(self) -> None:
        """Fail every commit and opening, until `leases.rejoin`."""
