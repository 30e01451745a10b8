"""One queue for all nodes. It stands in PostgreSQL, where each node with waiting players takes turns."""

import asyncio
import contextlib
from itertools import count
from typing import TYPE_CHECKING

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom, Profile
from playhall.hall.matching.queue import REPLACED, Queue, QueueSession
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.protocol.messages import Matched, checked
from playhall.storage.interface import StorageError

if TYPE_CHECKING:
    from playhall.cluster.hall import ClusterHall

POLL_SECONDS = 0.2
GROUPS_PER_TURN_MAX = 100
_TURN = "SELECT * FROM queue_turn($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"


class SharedQueue(Queue):
    """`places` holds this node's players alone."""

    _hall: "ClusterHall"

    def __init__(self, hall: "ClusterHall", game: Game) -> None:
        super().__init__(hall, game)
        self._tickets: dict[QueueSession, int] = {}  # Those that the database has been told of.
        self._numbers = count()
        self._changed = asyncio.Event()

    def enter(self, session: QueueSession) -> None:
        earlier = self.places.get(session.visitor.player)
        self.places[session.visitor.player] = session
        if earlier is not None:
            earlier.end(REPLACED)
        self._match_soon()

    def turn_everyone_out(self) -> None:
        for session in list(self.places.values()):
            session.end(STORAGE_UNAVAILABLE)

    def _match_soon(self) -> None:
        self._changed.set()
        super()._match_soon()

    async def _match_all(self) -> None:
        stored: dict[str, str] = {}  # Rooms by player, not yet reported.
        try:
            while self.places or self._changed.is_set() or stored:
                self._changed.clear()
                try:
                    groups = await self._take_turn(stored)
                except StorageError:
                    self.turn_everyone_out()
                    self._changed.set()  # Their rows may remain.
                    await asyncio.sleep(POLL_SECONDS)
                    continue
                names = await asyncio.gather(*map(self._store_room, groups))
                stored = {
                    profile.player: name
                    for group, name in zip(groups, names, strict=True)
                    for profile in group
                    if name is not None
                }
                if None in names:
                    self._changed.set()  # The next turn puts them back.
                    await asyncio.sleep(POLL_SECONDS)
                elif self.places and not stored:
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(self._changed.wait(), POLL_SECONDS)
        finally:
            self._matching = None

    async def _take_turn(self, stored: dict[str, str]) -> list[tuple[Profile, ...]]:
        """Tell this node's players where they stand, and return the groups that it must find rooms for."""
        hall, size, known = self._hall, self._size, self._tickets
        hall.leases.check_joined()
        new = {session: next(self._numbers) for session in self.places.values() if session not in known}
        self._tickets = {
            session: known[session] for session in self.places.values() if session in known
        } | new
        rows = await hall.storage.shared.fetch(
            _TURN,
            *(self._game.name, hall.leases.node, size, GROUPS_PER_TURN_MAX, list(self._tickets.values())),
            list(new.values()),
            [session.visitor.player for session in new],
            [encode(session.visitor.profile) for session in new],
            *(list(stored), list(stored.values())),
        )
        standing = {ticket: (ahead, room) for ticket, ahead, room, _ in rows}
        made = set()
        for session, ticket in self._tickets.items():
            if session.ended:
                continue
            if ticket not in standing:
                session.end(REPLACED)
                continue
            ahead, room = standing[ticket]
            if room is None or not session.position:  # The first message carries a new guest's token.
                session.tell_position(max(ahead, 0) + 1)
            if room is not None:
                made.add((room, session.peer.address))
                session.end_with(checked(Matched(room)))
        for _, address in made:
            hall.admission.charge_for_room(address)
        taken = [decoder(Profile)(profile) for *_, profile in rows if profile is not None]
        return [tuple(taken[start : start + size]) for start in range(0, len(taken) - size + 1, size)]

    async def _store_room(self, group: tuple[Profile, ...]) -> str | None:
        try:
            plan = CreateRoom(owned=False, matched=True, reserved=group)
            return await self._hall.create_room(self._game, plan)
        except Refused as refusal:
            for profile in group:  # The others' own nodes will try, and tell them.
                if session := self.places.get(profile.player):
                    session.end(refusal)
            return None
