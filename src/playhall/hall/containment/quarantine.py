"""Rooms whose code has hung a process. They stay out of memory until the host or new code lets them back."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.hall.containment.stacks import Culprit
from playhall.storage.interface import RoomKey, Storage

log = logging.getLogger("playhall")

QUARANTINED = Refused(
    "room_quarantined",
    "This room's game got stuck, so it is closed for now. Nothing is lost.",
)
ROOMS_MAX = 10_000
_PREFIX = "quarantine/"


class Mark(Struct):
    version: int
    files: dict[str, int | None]  # The checksums of the game's files that were running.
    line: str
    since_unix: float


class Quarantine:
    """With `shared`, other nodes set rooms aside too. Its coroutines raise `StorageError`."""

    def __init__(self, games: Mapping[str, Game], storage: Storage, shared: bool) -> None:
        self.rooms: dict[RoomKey, Mark] = {}
        self._games, self._storage, self._shared = games, storage, shared
        self._unstored: set[RoomKey] = set()
        self._read = False

    def add(self, culprit: Culprit) -> None:
        """It holds here at once, and elsewhere after `store`."""
        files = {line.file: _checksum(line.file) for line in culprit.lines}
        line = str(culprit.lines[0]) if culprit.lines else "its replay"
        self.rooms[culprit.room] = Mark(culprit.version, files, line, time.time())
        self._unstored.add(culprit.room)
        remedy = "New code lets it back, or: playhall rooms release {} {}".format(*culprit.room)
        log.error("%s/%s is set aside, since it hung in %s. %s", *culprit.room, line, remedy)

    async def store(self) -> bool:
        """False if there was nothing new."""
        if rooms := set(self._unstored):
            await self._storage.results.write({_row(room): encode(self.rooms[room]) for room in rooms})
            self._unstored -= rooms
        return bool(rooms)

    async def refresh(self) -> None:
        rows = await self._storage.results.scan(_PREFIX, _PREFIX + "~", ROOMS_MAX)
        marks = {RoomKey(*row.split("/")[1:]): decoder(Mark)(mark) for row, mark in rows}
        marks |= {room: self.rooms[room] for room in self._unstored}
        self.rooms = {room: mark for room, mark in marks.items() if self._applies(room, mark)}
        self._unstored &= self.rooms.keys()
        self._read = True

    async def holds(self, room: RoomKey) -> bool:
        if not self._read:
            await self.refresh()
        elif self._shared and room not in self._unstored:
            stored = (await self._storage.results.get([_row(room)])).get(_row(room))
            if stored is not None and self._applies(room, mark := decoder(Mark)(stored)):
                self.rooms[room] = mark
            else:
                self.rooms.pop(room, None)
        return room in self.rooms

    async def release(self, *rooms: RoomKey) -> bool:
        """False if none was set aside."""
        stored = await self._storage.results.get([_row(room) for room in rooms])
        if held := [room for room in rooms if room in self.rooms or _row(room) in stored]:
            await self._storage.results.write(dict.fromkeys(map(_row, held)))
        for room in held:
            self._unstored.discard(room)
            self.rooms.pop(room, None)
        return bool(held)

    def _applies(self, room: RoomKey, mark: Mark) -> bool:
        """The mark stays stored, for a node that still has the old code, or a deploy that is rolled back."""
        game = self._games.get(room.game)
        same_files = all(_checksum(file) == checksum for file, checksum in mark.files.items())
        return game is None or (game.version == mark.version and same_files)


def _row(room: RoomKey) -> str:
    return f"{_PREFIX}{room.game}/{room.name}"


def _checksum(file: str) -> int | None:
    try:
        return crc32(Path(file).read_bytes())
    except OSError:
        return None
