"""A room's connections, and the rule that nothing reaches them before the commits that it depends on."""

import asyncio
import logging
from collections.abc import Iterator

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.run.transition import Updates
from playhall.hall.rooms.pending import Delivery, PendingCommit
from playhall.hall.session import RoomSession, bye
from playhall.protocol.messages import Ack
from playhall.protocol.sharing import Stream, share

log = logging.getLogger("playhall")

LARGE_STATE_BYTES = 1024 * 1024
_TOO_LARGE = Refused("state_too_large", "This room has grown too large to be sent. The host was told.")
# In place of a command's id: this delivery is the session's welcome, or its last.
WELCOME = -1
FAREWELL = -2


class Outbox:
    __slots__ = ("_logged_bytes", "_steps", "_ticks", "held", "sessions")

    def __init__(self) -> None:
        self.sessions: dict[RoomSession, PlayerId] = {}
        self.held: PendingCommit | None = None  # The room's latest, until it is stored.
        self._ticks: Stream | None = None
        self._steps: dict[PlayerId | None, Stream] = {}  # Of each player's own updates, and the common ones.
        self._logged_bytes = 0  # The size of the last large welcome that was logged.

    def add(self, session: RoomSession) -> None:
        self.sessions[session] = session.player

    def remove(self, session: RoomSession) -> bool:
        """False if it was not here."""
        return self.sessions.pop(session, None) is not None

    def hold_for(self, pending: PendingCommit) -> None:
        """What is sent from now on waits for this commit."""
        self.held = pending

    def of(self, player: PlayerId) -> list[RoomSession]:
        return [session for session, owner in self.sessions.items() if owner == player]

    def send(self, session: RoomSession, message: bytes, answers: int | None = None) -> None:
        if self.held is not None:
            self.held.deliveries.append(Delivery(session, message, answers, False))
        else:
            _deliver(session, message, answers)

    def welcome(self, session: RoomSession, message: bytes) -> None:
        size, bytes_max = len(message), session.services.settings.state_bytes_max
        if size > bytes_max:
            if self._logged_bytes <= bytes_max:
                self._logged_bytes = size
                log.error(
                    "%s/%s cannot be joined: %d bytes of state are over --state-bytes-max.",
                    *session.key,
                    size,
                )
            return self.send(session, bye(_TOO_LARGE), FAREWELL)
        if size > max(LARGE_STATE_BYTES, 2 * self._logged_bytes):
            self._logged_bytes = size
            log.warning("%s/%s is slow to join: a visitor gets %d bytes of state.", *session.key, size)
        return self.send(session, message, WELCOME)

    def broadcast(
        self, updates: Updates, sender: RoomSession | None = None, command_id: int | None = None
    ) -> None:
        """Each viewer's update. The sender's acknowledgement goes in the same write as its update."""
        held, common, personal = self.held, updates.common, updates.personal
        for session, player in self.sessions.items():
            update = personal.get(player, common) if personal else common
            if session is sender and held is not None and command_id is not None:
                held.deliveries.append(Delivery(session, update, command_id, True))
            elif update is None:
                continue
            elif held is not None:
                held.deliveries.append(Delivery(session, update, None, False))
            else:
                session.peer.send(update)

    def broadcast_tick(self, updates: Updates) -> None:
        if updates.common is not None:
            self._ticks = self._ticks or Stream()
            updates.common = share(updates.common, self._ticks)
        self.broadcast(updates)

    def broadcast_step(self, updates: Updates) -> None:
        """With a fixed step most updates are personal, and each player's are worth a stream of their own."""
        streams, personal = self._steps, updates.personal
        self._steps = {}  # Those who have gone keep no compressor.
        for player in (None, *self.sessions.values()):
            if player not in self._steps:
                stream = self._steps[player] = streams.get(player) or Stream(personal=player is not None)
                if player is None:
                    updates.common = updates.common and share(updates.common, stream)
                elif update := personal.get(player):
                    personal[player] = share(update, stream)
        self.broadcast(updates)

    async def stored(self) -> bool:
        """Wait for all that the room has done so far. False if its commit failed."""
        if self.held is None:
            return True
        self.held.waiters.append(asyncio.get_running_loop().create_future())
        return await self.held.waiters[-1]

    def release(self, pending: PendingCommit) -> None:
        for delivery in pending.deliveries:
            session, message, answers = delivery.session, delivery.message, delivery.answers
            if delivery.acknowledge and answers is not None:
                ack = encode(Ack(answers))
                if message is None:
                    session.peer.send(ack)
                else:
                    session.peer.send(message, ack)
            elif message is not None:
                _deliver(session, message, answers)
        if self.held is pending:
            self.held = None
        _wake(pending, True)

    def recall(self, lost: list[PendingCommit]) -> Iterator[tuple[RoomSession, int]]:
        """Drop what a failed commit held back, and yield the commands that now have no answer."""
        self.held = None
        for pending in lost:
            _wake(pending, False)
            for delivery in pending.deliveries:
                session, answers = delivery.session, delivery.answers
                if answers == FAREWELL and not session.ended:
                    self.add(session)
                elif answers is not None and answers >= 0:
                    yield session, answers


def _deliver(session: RoomSession, message: bytes, answers: int | None) -> None:
    if answers is None:
        session.peer.send(message)
    elif answers == FAREWELL:
        session.end_with(message)
    elif answers == WELCOME:
        session.welcome(message)
    else:
        session.peer.send(message)


def _wake(pending: PendingCommit, stored: bool) -> None:
    for waiter in pending.waiters:
        if not waiter.done():
            waiter.set_result(stored)
