"""One queue, as a node sees it: its own players wait here, and everyone's tickets stand in a store."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from itertools import count
from typing import Any

from msgspec import Struct

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.declare.phrases import t
from playhall.core.members.membership import CreateRoom, Profile
from playhall.hall.matching.rules import FIRST_IN_FIRST_OUT, Group, Ticket, in_turn, match
from playhall.hall.session import STORAGE_UNAVAILABLE, Peer, Session, SessionServices
from playhall.hall.waiting import wait_at_most
from playhall.protocol.messages import Hello, Matched, Waiting, checked
from playhall.storage.interface import StorageError
from playhall.storage.tickets import NewTicket, StoredTicket, TicketStore

TURN_SECONDS = 0.2
GROUPS_PER_TURN_MAX = 100
REPLACED = Refused("replaced", "You are waiting in another tab now.")


class _Terms(Struct):
    """The stored form of what a ticket says beside its profile. An older node's lacks the newer fields."""

    since: float = 0.0
    stood_up: bool = False
    rating: int = 0


def queue_named(game: Game, preset: str) -> str:
    """The preset as the game spells it, or "" for the default queue. Raises `Refused`."""
    for name in (preset, *game.queues, ""):
        if (not name or name in game.queues) and name.strip().casefold() == preset.strip().casefold():
            return name
    if known := ", ".join(filter(None, game.queues)):
        raise Refused("no_queue", t("The presets that have a queue are: {presets}.", presets=known))
    raise Refused("no_queue", "None of this game's presets has a queue.")


def _read_ticket(stored: StoredTicket) -> Ticket:
    terms = decoder(_Terms)(stored.terms)
    return Ticket(stored.place, decoder(Profile)(stored.profile), terms.since, terms.stood_up, terms.rating)


class QueueSession(Session):
    __slots__ = ("_after", "_position", "_queue", "stood_up")

    def __init__(self, services: SessionServices, peer: Peer, game: Game, queue: "Queue") -> None:
        self._queue = queue
        self._position = 0
        self.stood_up = False
        super().__init__(services, peer, game)

    def prepare(self, hello: Hello) -> None:
        if self.game.seats[1] < 2:
            raise Refused("no_queue", f"{self.game.title} is played alone, so it has no queue.")
        self.services.admission.check_new_room(self.peer.address)
        self._after = hello.after

    def arrive(self) -> None:
        if self._after is None:
            self._queue.enter(self)
        else:
            self._queue.enter_after(self, self._after)

    def depart(self) -> None:
        self._queue.leave(self)

    def tell_position(self, position: int) -> None:
        if position != self._position:
            self._position = position
            self.peer.send(checked(Waiting(self.visitor.token, position)))

    def tell_room(self, room: str) -> None:
        self.tell_position(self._position or 1)  # The first message carries a new guest's token.
        self.end_with(checked(Matched(room)))


class Queue:
    """While it has players it takes turns: it reports them, reads the line, and stores rooms for groups."""

    def __init__(
        self,
        game: Game,
        preset: str,
        store: TicketStore,
        create_room: Callable[[CreateRoom], Awaitable[str]],
        was_stood_up: Callable[[str, PlayerId], Awaitable[bool]],
        ratings: Callable[[Sequence[PlayerId]], Awaitable[Mapping[PlayerId, int]]],
        spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
    ) -> None:
        self._name = f"{game.name}/{preset}" if preset else game.name
        self._game = game
        self._preset = preset
        self._rule = game.queues.get(preset, FIRST_IN_FIRST_OUT)
        self._ratings = ratings
        self._store = store
        self._create_room = create_room
        self._was_stood_up = was_stood_up
        self._spawn = spawn
        self._waiting: dict[PlayerId, QueueSession] = {}
        self._reported: dict[QueueSession, int] = {}  # With the number that the store knows each by.
        self._numbers = count()
        # While this node has claims to settle: the places of each group for which it has stored a room.
        self._claimed: dict[str, list[int]] | None = None
        self._changed = asyncio.Event()
        self._turns: asyncio.Task[None] | None = None

    def enter(self, session: QueueSession) -> None:
        earlier = self._waiting.get(session.visitor.player)
        self._waiting[session.visitor.player] = session
        if earlier is not None:
            earlier.end(REPLACED)
        self._turn_soon()

    def enter_after(self, session: QueueSession, room: str) -> None:
        """At the front, if that room bears out that a rival never came."""

        async def ask_and_enter() -> None:
            with contextlib.suppress(Refused):
                session.stood_up = await self._was_stood_up(room, session.visitor.player)
            if not session.ended:
                self.enter(session)

        self._spawn(ask_and_enter())

    def leave(self, session: QueueSession) -> None:
        if self._waiting.get(session.visitor.player) is session:
            del self._waiting[session.visitor.player]
            self._turn_soon()

    def turn_everyone_out(self) -> None:
        for session in list(self._waiting.values()):
            session.end(STORAGE_UNAVAILABLE)

    def _turn_soon(self) -> None:
        self._changed.set()
        self._turns = self._turns or self._spawn(self._take_turns())

    async def _take_turns(self) -> None:
        try:
            while self._waiting or self._changed.is_set():
                self._changed.clear()
                try:
                    went_well = await self._take_turn()
                except StorageError:
                    self.turn_everyone_out()
                    went_well = False
                if not went_well:
                    self._changed.set()  # Tickets and claims may remain.
                    await asyncio.sleep(TURN_SECONDS)
                elif self._waiting:
                    await wait_at_most(TURN_SECONDS, self._changed)
        finally:
            self._turns = None

    async def _take_turn(self) -> bool:
        """False if a room could not be stored."""
        store = self._store
        await self._report_players()
        if self._claimed is not None:
            # If one left while the room was being stored, the others keep their places and it goes unused.
            await store.settle(self._name, self._claimed)
            self._claimed = None
        line = await store.read(self._name)
        tickets = {stored.place: _read_ticket(stored) for stored in line}
        turns = {ticket.place: turn for turn, ticket in enumerate(in_turn(list(tickets.values())))}
        self._tell_players(sorted(line, key=lambda stored: turns[stored.place]))
        free = [tickets[stored.place] for stored in line if stored.room is None and not stored.claimed]
        fewest, most = self._game.seats
        groups = match(free, store.now(), seats=max(2, fewest), seats_max=most, rule=self._rule)
        del groups[GROUPS_PER_TURN_MAX:]
        if not groups:
            return True
        claimed: dict[str, list[int]] = {}
        self._claimed = claimed
        self._changed.set()
        won = await store.claim(self._name, [[ticket.place for ticket in group] for group in groups])
        return all(await asyncio.gather(*(self._store_room(groups[index], claimed) for index in won)))

    async def _report_players(self) -> None:
        known, now = self._reported, self._store.now()
        self._reported = {
            session: known[session] if session in known else next(self._numbers)
            for session in self._waiting.values()
        }
        players = [session.visitor.player for session in self._reported if session not in known]
        ratings = await self._ratings(players) if players and self._rule.near_ratings else {}
        new = [
            NewTicket(
                number,
                session.visitor.player,
                encode(session.visitor.profile),
                encode(_Terms(now, session.stood_up, ratings.get(session.visitor.player, 0))),
            )
            for session, number in self._reported.items()
            if session not in known
        ]
        await self._store.report(self._name, new, list(self._reported.values()))

    def _tell_players(self, line: list[StoredTicket]) -> None:
        unplaced = {number: session for session, number in self._reported.items() if not session.ended}
        position, charged = 0, set()
        for stored in line:
            position += stored.room is None
            if stored.number is None or (session := unplaced.pop(stored.number, None)) is None:
                continue
            if stored.room is None:
                session.tell_position(position)
                continue
            if (stored.room, session.peer.address) not in charged:
                charged.add((stored.room, session.peer.address))
                session.services.admission.charge_for_room(session.peer.address)
            session.tell_room(stored.room)
        for session in unplaced.values():
            session.end(REPLACED)  # By a tab on another node.

    async def _store_room(self, group: Group, claimed: dict[str, list[int]]) -> bool:
        profiles = tuple(ticket.profile for ticket in group)
        settings = dict(self._game.presets[self._preset]) if self._preset else {}
        plan = CreateRoom(settings, owned=False, matched=True, reserved=profiles, queue=self._preset)
        try:
            room = await self._create_room(plan)
        except Refused as refusal:
            for profile in profiles:  # The others' own nodes will try, and tell them.
                if session := self._waiting.get(profile.player):
                    session.end(refusal)
            return False
        claimed[room] = [ticket.place for ticket in group]
        return True
