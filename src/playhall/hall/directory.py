"""Which node holds a room, and how to reach it. On a single server the answer is always "this one"."""

from typing import Protocol, TypeVar

from playhall.calls import Call
from playhall.hall.listing import Listing
from playhall.hall.session import RoomHandle, RoomSession
from playhall.storage.interface import RoomKey

R = TypeVar("R")


class RoomDirectory(Protocol):
    """Each method may raise `Refused`."""

    shared: bool  # Whether there can be other nodes.

    def check_ready(self) -> None: ...

    def relay_for(self, session: RoomSession) -> RoomHandle | None:
        """What stands in for the session's room. None if this node should open the room itself."""

    async def holder(self, key: RoomKey) -> int | None:
        """The other node that has the room in memory. None if this one has, or may."""

    async def ask(self, node: int, wish: Call[R]) -> R:
        """Run it on one of the objects in that node's `Hall.calls`."""

    async def ask_others(self, wish: Call[R]) -> list[R]: ...

    async def with_others_rooms(self, own: Listing) -> Listing: ...


class SingleNode:
    shared = False

    def check_ready(self) -> None:
        pass

    def relay_for(self, session: RoomSession) -> None:
        return None

    async def holder(self, key: RoomKey) -> None:
        return None

    async def ask(self, node: int, wish: Call[R]) -> R:
        raise LookupError("There is no other node.")

    async def ask_others(self, wish: Call[R]) -> list[R]:
        return []

    async def with_others_rooms(self, own: Listing) -> Listing:
        return own
