"""One spell of serving in development, and what it passes on to the next."""

import asyncio
import socket
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Raw
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import Disconnect
from playhall.core.run.sampling import read_samples
from playhall.devtools.dev.accepting import accepting
from playhall.devtools.dev.channel import Channel
from playhall.devtools.dev.faults import Fault
from playhall.devtools.dev.rehearsal import Rehearsal
from playhall.hall.containment.watchdog import FromThread
from playhall.hall.hall import Hall
from playhall.hall.identity import random_id
from playhall.hall.jobs.pool import Workers
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.rooms.journal import archive_name
from playhall.inspector.notes import Note, write_transient
from playhall.server.http import pages
from playhall.server.http.app import make_app
from playhall.server.http.context import Context, hall_of
from playhall.server.http.document import render
from playhall.server.process.listening import answering
from playhall.server.websocket.sockets import socket_routes
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, RoomRecord, RoomWrite
from playhall.storage.sqlite.storage import SqliteStorage
from playhall.ui.slips import naming_slips

FINISH_SECONDS = 0.05
RETURN_SECONDS = 5.0  # After a reload, players count as online for this long without a connection.


class OpenRoom(NamedTuple):
    record: RoomRecord
    online: frozenset[PlayerId]
    transient: dict[str, Raw]


@dataclass
class Handover:
    """What is in no log."""

    rooms: list[OpenRoom] = field(default_factory=list)
    refusals: list[tuple[int, Note]] = field(default_factory=list)
    unopened: list[RoomRecord] = field(default_factory=list)  # Asked for, but their logs did not replay.
    restarted: list[str] = field(default_factory=list)


async def open_storage(
    settings: Settings, rehearsal: Rehearsal, handover: Handover, afresh: bool
) -> SqliteStorage:
    """Storage with the new rules' snapshots alone. Raises `Fault` before it changes anything.

    With `afresh`, a room that does not replay is kept under another name, and leaves the handover.
    """
    storage = SqliteStorage(settings.data, survive_power_cut=False)
    try:
        writes = []
        for record in [room.record for room in handover.rooms] + (handover.unopened if afresh else []):
            try:
                writes.append(RoomWrite(record.id, 0, snapshot=await rehearsal.snapshot(storage, record)))
            except Fault:
                if not afresh:
                    raise
                handover.rooms = [room for room in handover.rooms if room.record.id != record.id]
                handover.restarted.append(record.name)
                aside = record._replace(name=archive_name(record), hosted=False, wake=None)
                writes.append(RoomWrite(aside.id, 0, record=aside))
        storage.drop_snapshots()
        await storage.commit(writes, storage.clock)
    except BaseException:
        await storage.close()
        raise
    return storage


class Hosting:
    def __init__(
        self,
        game: Game,
        storage: SqliteStorage,
        settings: Settings,
        defaults: Mapping[str, Mapping[str, Any]],
        workers: Workers,
        channel: Channel,
    ) -> None:
        self.channel = channel
        self.hall = Hall(
            [naming_slips(game)], storage, settings, defaults=defaults, workers=workers, check_purity=True
        )
        self._context = Context(self.hall, extra_scripts=("dev",), tabs=channel)
        tables = [Route("/dev/{game}", _new_table), Route("/dev/{game}/{room}", _table)]
        self._app = make_app(self._context, [*socket_routes("/v1/dev", channel.serve), *tables])
        self._answering, self._accepting = AsyncExitStack(), AsyncExitStack()
        channel.on_room_failed = lambda room: self.hall.spawn(self._explain_failure(game, room))

    async def start(self, listener: socket.socket, handover: Handover) -> None:
        self._answering.enter_context(self.hall.meters.watchdog.watching(FromThread(lambda: None)))
        self._context.refusals.kept.extend(handover.refusals)
        self.channel.restarted_rooms = handover.restarted
        rooms = [self.hall.room(RoomKey(each.record.game, each.record.name)) for each in handover.rooms]
        for room, earlier in zip(rooms, handover.rooms, strict=True):
            room.keep_online(earlier.online)
        for room, earlier in zip(rooms, handover.rooms, strict=True):
            with suppress(Refused):
                machine = await room.ready()
                machine.state = machine.state | read_samples(room.game.rules.slices, earlier.transient)
                machine.resume()
                self.hall.spawn(_give_up_on_absent(room))
        await self.channel.look_at_view()
        protocol = await self._answering.enter_async_context(answering(self._app, FINISH_SECONDS))
        await self._accepting.enter_async_context(accepting(listener, protocol))

    async def _explain_failure(self, game: Game, name: str) -> None:
        """A room that was empty at a save meets the new rules only when it is next opened."""
        if record := await self.hall.storage.find_room(RoomKey(game.name, name.lower())):
            try:
                await Rehearsal(game).snapshot(self.hall.storage, record)
            except Fault as fault:
                self.channel.complain("room", fault)

    def open_rooms(self) -> list[OpenRoom]:
        rooms = []
        for room in self.hall.rooms.values():
            if (machine := room.machine) is None:
                continue
            people = machine.members.people
            online = frozenset(
                player for player, member in people.items() if member.online and not member.bot
            )
            if online:
                rooms.append(OpenRoom(room.journal.record, online, write_transient(machine)))
        return rooms

    async def stop(self) -> Handover:
        """Finish what was accepted. New connections wait at the port for whoever serves next."""
        await self._accepting.aclose()
        hall, rooms = self.hall, self.open_rooms()
        await hall.stop()
        await self._answering.aclose()
        # Rooms that no longer replay must not wake, and complain, after every save.
        damaged = [record for key in hall.damaged if (record := await hall.storage.find_room(key))]
        resting = [RoomWrite(each.id, 0, record=each._replace(wake=None)) for each in damaged]
        if resting:
            await hall.storage.commit(resting, hall.storage.clock)
        await hall.storage.close()
        return Handover(rooms, list(self._context.refusals.kept), damaged)


async def _give_up_on_absent(room: HostedRoom) -> None:
    await asyncio.sleep(RETURN_SECONDS)
    absent = tuple(player for player in room.returning if not room.outbox.of(player))
    room.keep_online(frozenset())
    if absent and room.machine is not None:
        with suppress(Refused):
            await room.execute(Disconnect(absent))


async def _new_table(request: Request) -> Response:
    hall = hall_of(request)
    game = hall.game(request.path_params["game"])
    return pages.redirect(request, f"dev/{game.name}/{random_id(hall.random, 8)}")


async def _table(request: Request) -> Response:
    game = hall_of(request).games.get(request.path_params["game"].lower())
    if game is None:
        return pages.no_such_game(request)
    data = {"name": game.name, "title": game.title, "seats": game.seats, "room": request.path_params["room"]}
    return render(request, "players", f"{game.title} side by side", data | {"dev": True})
