"""One spell of serving in development, and what it passes on to the next."""

import asyncio
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from aiohttp import web
from msgspec import Raw

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import Disconnect
from playhall.devtools.dev.channel import Channel
from playhall.devtools.dev.faults import Fault
from playhall.devtools.dev.rehearsal import Rehearsal
from playhall.hall.hall import Hall
from playhall.hall.identity import random_id
from playhall.hall.jobs.running import Workers
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.rooms.journal import archive_name
from playhall.inspector.notes import Note, read_transient, write_transient
from playhall.server.http import inspector, pages
from playhall.server.http.app import make_app
from playhall.server.http.keys import HALL
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, RoomRecord, RoomWrite
from playhall.storage.sqlite.storage import SqliteStorage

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


class _FreshStorage(SqliteStorage):
    def drop_snapshots(self) -> None:
        self._database.execute("DELETE FROM snapshots")


async def open_storage(
    settings: Settings, rehearsal: Rehearsal, handover: Handover, afresh: bool
) -> SqliteStorage:
    """Storage with the new rules' snapshots alone. Raises `Fault` before it changes anything.

    With `afresh`, a room that does not replay is kept under another name, and leaves the handover.
    """
    storage = _FreshStorage(settings.data, survive_power_cut=False)
    try:
        writes = []
        for room in list(handover.rooms):
            try:
                writes.append(
                    RoomWrite(room.record.id, 0, snapshot=await rehearsal.snapshot(storage, room.record))
                )
            except Fault:
                if not afresh:
                    raise
                handover.rooms.remove(room)
                aside = room.record._replace(name=archive_name(room.record), hosted=False, wake=None)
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
        self.hall = Hall([game], storage, settings, defaults=defaults, workers=workers, check_purity=True)
        self._app = app = make_app(self.hall)
        app[inspector.TABS] = channel
        app[pages.EXTRA_SCRIPTS].append("dev")
        app.router.add_get("/v1/dev", channel.serve)
        app.router.add_get("/dev/{game}", _new_table)
        app.router.add_get("/dev/{game}/{room}", _table)

    async def start(self, listener: socket.socket, handover: Handover) -> None:
        self._app[inspector.REFUSALS].kept.extend(handover.refusals)
        rooms = [self.hall.room(RoomKey(each.record.game, each.record.name)) for each in handover.rooms]
        for room, earlier in zip(rooms, handover.rooms, strict=True):
            room.returning = earlier.online
        for room, earlier in zip(rooms, handover.rooms, strict=True):
            with suppress(Refused):
                machine = await room.ready()
                machine.state = machine.state | read_transient(room.game, earlier.transient)
                machine.resume()
                self.hall.spawn(_give_up_on_absent(room))
        await self.channel.look_at_view()
        self._runner = web.AppRunner(self._app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.SockSite(self._runner, listener.dup()).start()  # A copy, so that the port outlasts it.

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
        for site in self._runner.sites:
            await site.stop()
        hall, rooms = self.hall, self.open_rooms()
        await hall.stop()
        await self.channel.close()
        await self._runner.cleanup()
        # Rooms that no longer replay must not wake, and complain, after every save.
        damaged = [record for key in hall.damaged if (record := await hall.storage.find_room(key))]
        resting = [RoomWrite(each.id, 0, record=each._replace(wake=None)) for each in damaged]
        if resting:
            await hall.storage.commit(resting, hall.storage.clock)
        await hall.storage.close()
        return Handover(rooms, list(self._app[inspector.REFUSALS].kept))


async def _give_up_on_absent(room: HostedRoom) -> None:
    await asyncio.sleep(RETURN_SECONDS)
    absent = tuple(player for player in room.returning if not room.outbox.of(player))
    room.returning = frozenset()
    if absent and room.machine is not None:
        with suppress(Refused):
            await room.execute(Disconnect(absent))


async def _new_table(request: web.Request) -> web.Response:
    hall = request.app[HALL]
    path = f"/dev/{hall.game(request.match_info['game']).name}/{random_id(hall.random, 8)}"
    raise web.HTTPFound(request.rel_url.with_path(path).with_query(request.query))


async def _table(request: web.Request) -> web.Response:
    game = request.app[HALL].games.get(request.match_info["game"].lower())
    if game is None:
        return pages.no_such_game(request)
    data = {"name": game.name, "title": game.title, "seats": game.seats, "room": request.match_info["room"]}
    return pages.render(request, "players", f"{game.title} side by side · Playhall", data | {"dev": True})
