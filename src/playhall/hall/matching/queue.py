"""Matchmaking: first in, first out, and a room only when live players head the queue."""

import asyncio
from itertools import islice
from typing import TYPE_CHECKING

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom
from playhall.hall.session import Session
from playhall.protocol.messages import Hello, Matched, Waiting, checked

if TYPE_CHECKING:
    from playhall.hall.hall import Hall

REPLACED = Refused("replaced", "You are waiting in another tab now.")


class QueueSession(Session):
    __slots__ = ("position",)

    def prepare(self, hello: Hello) -> None:
        if self.game.seats[1] < 2:
            raise Refused("no_queue", f"{self.game.title} is played alone, so it has no queue.")
        self.hall.admission.check_new_room(self.peer.address)
        self.position = 0

    def arrive(self) -> None:
        self.hall.queues[self.game.name].enter(self)

    def depart(self) -> None:
        self.hall.queues[self.game.name].leave(self)

    def tell_position(self, position: int) -> None:
        if position != self.position:
            self.position = position
            self.peer.send(checked(Waiting(self.visitor.token, position)))


class Queue:
    def __init__(self, hall: "Hall", game: Game) -> None:
        self._hall = hall
        self._game = game
        self._size = max(2, game.seats[0])
        self._matching: asyncio.Task[None] | None = None
        self.places: dict[PlayerId, QueueSession] = {}

    def enter(self, session: QueueSession) -> None:
        player = session.visitor.player
        earlier = self.places.get(player)
        self.places[player] = session
        if earlier is not None:
            earlier.end(REPLACED)
        session.tell_position(earlier.position if earlier else len(self.places))
        self._match_soon()

    def leave(self, session: QueueSession) -> None:
        if self.places.get(session.visitor.player) is session:
            del self.places[session.visitor.player]
            self._match_soon()

    def _match_soon(self) -> None:
        self._matching = self._matching or self._hall.spawn(self._match_all())

    async def _match_all(self) -> None:
        try:
            while len(self.places) >= self._size:
                await self._match(list(islice(self.places.values(), self._size)))
            for position, session in enumerate(self.places.values(), 1):
                session.tell_position(position)
        finally:
            self._matching = None

    async def _match(self, sessions: list[QueueSession]) -> None:
        profiles = tuple(session.visitor.profile for session in sessions)
        try:
            name = await self._hall.create_room(
                self._game, CreateRoom(owned=False, matched=True, reserved=profiles)
            )
        except Refused as refusal:
            for session in sessions:
                session.end(refusal)
            return
        for address in {session.peer.address for session in sessions}:
            self._hall.admission.charge_for_room(address)
        # If one left while the room was being stored, the others keep their places and it goes unused.
        if all(profile.player in self.places for profile in profiles):
            for profile in profiles:
                self.places.pop(profile.player).end_with(checked(Matched(name)))
