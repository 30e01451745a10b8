"""What the host does to a hall: list and delete rooms, and kick and ban players."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import TypeVar

from msgspec import Struct

from playhall.calls import Call, call, remote
from playhall.core.declare.declarations import DISPLAY, PlayerId, Refused
from playhall.core.members.membership import Expel
from playhall.core.members.names import name_key
from playhall.core.members.roster import Member
from playhall.core.results.today import DAY_SECONDS
from playhall.hall.admission import BANNED, LOOPBACK
from playhall.hall.containment.meter import Excess
from playhall.hall.containment.quarantine import QUARANTINED
from playhall.hall.deletion import delete_rooms, sweep_soon
from playhall.hall.hall import Hall
from playhall.hall.identity import is_player_id
from playhall.hall.retention import Retention
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.session import Session
from playhall.results import boards
from playhall.storage.interface import RoomKey, StorageError

log = logging.getLogger("playhall")

ROUND_SECONDS = 60.0

R = TypeVar("R")


class RoomRow(Struct):
    game: str
    room: str
    state: str  # A phase for a room in memory; otherwise "stored", "damaged" or "quarantined".
    online: int
    used_unix: float


class MemberRow(Struct):
    player: PlayerId
    name: str
    role: str
    online: bool
    addresses: list[str]


class BanRow(Struct):
    subject: str
    until_unix: float | None  # None: for good.


class Admin:
    """Its methods raise `Refused`, with a message for the host, or `StorageError`.

    `members`, `kick` and `delete` must be called on the node that holds the room, if one does.
    """

    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    @remote
    async def rooms(self, game: str | None = None) -> list[RoomRow]:
        found = await self._on_each_node(call(Admin.rooms_in_memory))
        in_memory = {(row.game, row.room): row for row in chain(*found)}
        await self._hall.quarantine.refresh()
        for key, mark in self._hall.quarantine.rooms.items():
            in_memory[key] = RoomRow(*key, "quarantined", 0, mark.since_unix)
        rows = [
            in_memory.get((record.game, record.name))
            or RoomRow(record.game, record.name, "stored", 0, record.updated_unix)
            for record in await self._hall.storage.list_rooms()
            if game is None or record.game == game
        ]
        return sorted(rows, key=lambda row: (-row.online, -row.used_unix))

    @remote
    async def rooms_in_memory(self) -> list[RoomRow]:
        """And those that could not be loaded."""
        hall, rows = self._hall, []
        for key in list(hall.damaged):
            if record := await hall.storage.find_room(key):
                rows.append(RoomRow(*key, "damaged", 0, record.updated_unix))
        for key, room in hall.rooms.items():
            if room.machine is not None:
                online = len(set(room.outbox.sessions.values()) - {DISPLAY})
                used = time.time() if online else room.journal.record.updated_unix
                rows.append(RoomRow(*key, room.machine.members.phase, online, used))
        return rows

    @remote
    async def people_called(self, who: str) -> list[tuple[PlayerId, Member]]:
        """The members of rooms in memory who have that id or name."""
        machines = [room.machine for room in self._hall.rooms.values() if room.machine is not None]
        people = (each for machine in machines for each in machine.members.people.items())
        return [each for each in people if _identify(who, [each])]

    @remote
    async def addresses_of(self, player: PlayerId) -> list[str]:
        return [session.peer.address for session in self._sessions(lambda each, _: each == player)]

    @remote
    async def members(self, game: str, room: str) -> list[MemberRow]:
        hosted = self._room(game, room)
        members = (await hosted.ready()).members
        return [
            MemberRow(
                player,
                member.name,
                "bot" if member.bot else "seated" if player in members.seats else "watching",
                member.online,
                sorted({session.peer.address for session in hosted.outbox.of(player)}),
            )
            for player, member in members.people.items()
        ]

    @remote
    async def delete(self, game: str, room: str) -> None:
        """Delete a room's log for good, and turn out whoever is in it. Its game need not be served."""
        record = await self._hall.storage.find_room(RoomKey(game, room))
        if record is None:
            raise Refused("unknown_room", f"There is no room {game}/{room}.")
        await delete_rooms(self._hall, [record])
        await sweep_soon(self._hall)
        log.info("The host deleted %s/%s.", game, room)

    @remote
    async def release(self, game: str, room: str) -> None:
        if not await self._hall.quarantine.release(RoomKey(game, room)):
            raise Refused("not_quarantined", f"{game}/{room} is not set aside.")
        await self._on_each_node(call(Admin.refresh_quarantine))
        log.info("The host let %s/%s back.", game, room)

    @remote
    async def refresh_quarantine(self) -> None:
        hall = self._hall
        await hall.quarantine.refresh()
        for key in hall.quarantine.rooms.keys() & hall.rooms.keys():
            hall.rooms[key].close(QUARANTINED)

    @remote
    async def slow_rooms(self) -> list[Excess]:
        found = chain(*await self._on_each_node(call(Admin.slow_rooms_here)))
        return sorted(found, key=lambda row: (-row.slow_seconds, -row.slowed_seconds))

    @remote
    async def slow_rooms_here(self) -> list[Excess]:
        return list(self._hall.meters.excesses.values())

    @remote
    async def kick(self, game: str, room: str, who: str, seconds: float) -> PlayerId:
        hosted = self._room(game, room)
        player = _identify(who, list((await hosted.ready()).members.people.items()))
        if player is None:
            raise Refused("unknown_player", f"Nobody in {game}/{room} has the id or name {who!r}.")
        await hosted.execute(Expel(player, seconds))
        log.info("The host kicked %s from %s/%s.", player, game, room)
        return player

    @remote
    async def ban_player(self, who: str, days: float | None, with_addresses: bool) -> list[str]:
        """Ban a player, by id or by the name in an open room, and return all that was banned."""
        known = _identify(who, list(chain(*await self._on_each_node(call(Admin.people_called, who)))))
        player = known or who.lower()
        # A name such as Margarethe has the length and the letters of an id.
        if not is_player_id(player) or (not known and who.isalpha() and who.istitle()):
            raise Refused("unknown_player", f"{who!r} is no address, player's id, or name in an open room.")
        addresses = set()
        if with_addresses:
            addresses = set(chain(*await self._on_each_node(call(Admin.addresses_of, player)))) - {LOOPBACK}
            if not addresses:
                raise Refused("no_address", f"{player} is not connected, or only from this machine.")
        return await self._ban([player, *sorted(addresses)], days)

    @remote
    async def ban_address(self, address: str, days: float | None) -> list[str]:
        if address == LOOPBACK:
            raise Refused("no_address", "That is this machine. If it is a proxy, name it with --proxy.")
        return await self._ban([address], days)

    @remote
    async def unban(self, subject: str) -> None:
        if subject not in await self._hall.storage.read_bans():
            raise Refused(
                "not_banned", f"{subject!r} is not banned. Bans go by id or address: see `rooms bans`."
            )
        await self._hall.storage.write_ban(subject, None)
        await self._on_each_node(call(Admin.enforce_bans))
        log.info("The host lifted the ban on %s.", subject)

    @remote
    async def bans(self) -> list[BanRow]:
        bans = sorted((await self._hall.storage.read_bans()).items())
        now = time.time()
        return [BanRow(who, None if math.isinf(until) else until) for who, until in bans if until > now]

    @remote
    async def erase_record(self, player: PlayerId) -> None:
        if not await self._hall.results.erase(player):
            raise Refused("unknown_player", f"No record has the id {player!r}. `results board` shows ids.")
        log.info("The host erased the record of %s.", player)

    @remote
    async def strike_entry(self, game: str, board: str, queue: str, day: str, player: PlayerId) -> None:
        await self._hall.results.catch_up()
        store = self._hall.storage.results
        if not await boards.strike(store, await boards.find_board(store, game, board, queue, day), player):
            raise Refused("unknown_player", f"{player!r} has no entry there. `results board` shows ids.")
        log.info("The host struck %s from %s/%s.", player, game, board)

    async def catch_up(self) -> None:
        """Bring admission up to date with storage. Call it before letting anyone in."""
        with suppress(StorageError):  # A server starts on a full disk too. The next round tries again.
            if await self._hall.quarantine.store():
                self._hall.spawn(self._tell_others_of_quarantine())
        await self.refresh_quarantine()
        self._hall.admission.note_stored_rooms(await self._hall.storage.count_rooms())
        await self.enforce_bans()

    async def keep_up(self) -> None:
        """Run until cancelled."""
        self._hall.spawn(Retention(self._hall).run())
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            try:
                await self.catch_up()
            except StorageError as error:
                log.error("Could not look for new bans. %s", error)

    async def _tell_others_of_quarantine(self) -> None:
        """One may have taken the room over already."""
        with suppress(Refused, StorageError):
            await self._hall.directory.ask_others(call(Admin.refresh_quarantine))

    async def _ban(self, subjects: list[str], days: float | None) -> list[str]:
        for subject in subjects:
            until = math.inf if days is None else time.time() + days * DAY_SECONDS
            await self._hall.storage.write_ban(subject, until)
        log.info("The host banned %s.", " and ".join(subjects))
        await self._on_each_node(call(Admin.enforce_bans))
        return subjects

    @remote
    async def enforce_bans(self) -> None:
        new = self._hall.admission.note_bans(await self._hall.storage.read_bans())
        if not new:
            return
        sessions = self._sessions(lambda player, address: player in new or address in new)
        players = new | {session.visitor.player for session in sessions}
        for session in sessions:
            session.end(BANNED)
        for room in list(self._hall.rooms.values()):
            people = room.machine.members.people if room.machine is not None else ()
            for player in [player for player in people if player in players]:
                try:
                    await room.execute(Expel(player, 0))  # So that nobody waits out their grace period.
                except Refused as refusal:
                    log.warning("%s keeps a seat in %s/%s for now. %s", player, *room.key, refusal.message)

    async def _on_each_node(self, wish: Call[R]) -> list[R]:
        return [await wish.on(self), *await self._hall.directory.ask_others(wish)]

    def _sessions(self, wanted: Callable[[PlayerId, str], bool]) -> list[Session]:
        greeted = (session for session in self._hall.sessions if session.greeted)
        return [session for session in greeted if wanted(session.visitor.player, session.peer.address)]

    def _room(self, game: str, room: str) -> HostedRoom:
        return self._hall.room(RoomKey(self._hall.game(game).name, room))


NEED_THE_GAME = Admin.members, Admin.kick  # These load the room, so its game must be served.


def _identify(who: str, people: list[tuple[PlayerId, Member]]) -> PlayerId | None:
    by_id = {player for player, _ in people if player == who.lower()}
    found = by_id or {player for player, member in people if name_key(member.name) == name_key(who)}
    if len(found) > 1:
        raise Refused("ambiguous", f"Several players are called {who!r}: {', '.join(sorted(found))}.")
    return next(iter(found), None)
