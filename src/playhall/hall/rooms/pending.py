"""A room's share of a commit that has not ended yet."""

import asyncio

from playhall.hall.session import RoomSession
from playhall.storage.interface import RoomWrite


class Delivery:
    """A message that waits for a commit, and the id of the command that it answers."""

    __slots__ = ("acknowledge", "answers", "message", "session")

    def __init__(
        self, session: RoomSession, message: bytes | None, answers: int | None, acknowledge: bool
    ) -> None:
        self.session = session
        self.message = message
        self.answers = answers
        self.acknowledge = acknowledge  # Whether an ack follows in the same write.


class PendingCommit:
    """The journal fills `writes`. The outbox fills the rest, with what must wait until they are stored."""

    __slots__ = ("deliveries", "waiters", "writes")

    def __init__(self) -> None:
        self.writes: list[RoomWrite] = []
        self.deliveries: list[Delivery] = []
        self.waiters: list[asyncio.Future[bool]] = []
