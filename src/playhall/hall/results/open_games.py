"""A player's open games: the seats that rooms have stored, and the word of those that are in memory."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Collection, Mapping

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.hall.rooms.hosted import HostedRoom, Loading
from playhall.hall.rooms.live import LiveRoom
from playhall.results.rows import key, read, under
from playhall.results.seats import OpenGame, Seat, open_games, seat_key
from playhall.storage.interface import RoomKey, RoomRecord, Storage

OPEN_GAMES_MAX = 200
SEATS_PER_SWEEP = 100
ASK_SECONDS = 2.0  # After that, what the rooms last stored will do.

Listings = list[tuple[RoomKey, OpenGame | None]]  # None where the player has no open game.


async def find_rooms(storage: Storage, keys: Collection[RoomKey]) -> dict[RoomKey, RoomRecord | None]:
    return dict(zip(keys, await asyncio.gather(*map(storage.find_room, keys)), strict=True))


async def sweep_seats(storage: Storage, after: str) -> str:
    """Forget some seats in deleted rooms, whose players may never ask again. Returns the next `after`."""
    start, end = under("open")
    rows = await storage.results.scan(max(start, after + " "), end, SEATS_PER_SWEEP)
    games = {row: read(stored, Seat).game for row, stored in rows}
    rooms = {row: RoomKey(each.game, each.room) for row, each in games.items()}
    records = await find_rooms(storage, dict.fromkeys(rooms.values()))
    if deleted := [row for row, room in rooms.items() if records[room] is None]:
        await storage.results.write(dict.fromkeys(deleted))
    return rows[-1][0] if len(rows) == SEATS_PER_SWEEP else ""


class OpenGames:
    def __init__(
        self,
        storage: Storage,
        rooms: Mapping[RoomKey, HostedRoom],
        ask_other_nodes: Callable[[PlayerId, list[RoomKey]], Awaitable[list[Listings]]],
    ) -> None:
        self._storage = storage
        self._rooms = rooms
        self._ask_other_nodes = ask_other_nodes

    async def of(self, player: PlayerId) -> list[OpenGame]:
        """Those that wait for the player first, and then the newest."""
        rows = await self._storage.results.scan(*under(key("open", player)), OPEN_GAMES_MAX)
        stored = [read(row, Seat) for _, row in rows]
        seats = {RoomKey(seat.game.game, seat.game.room): seat for seat in stored}
        records = await find_rooms(self._storage, seats)
        if deleted := [seat_key(player, *room) for room, record in records.items() if record is None]:
            await self._storage.results.write(dict.fromkeys(deleted))
        # A room whose server died is due at once, and its record may not say when it has been loaded.
        awake = [room for room, record in records.items() if record and (record.hosted or record.wake == 0)]
        listings: dict[RoomKey, OpenGame | None] = {
            room: seats[room].game
            for room, record in records.items()
            if record and (room in awake or record.id == seats[room].log)
        }
        with contextlib.suppress(Refused, TimeoutError):
            async with asyncio.timeout(ASK_SECONDS):
                listings |= (here := dict(await self.in_memory(player, awake)))
                if elsewhere := [room for room in awake if room not in here]:
                    for answer in await self._ask_other_nodes(player, elsewhere):
                        listings |= answer
        return sorted(filter(None, listings.values()), key=lambda each: (not each.your_turn, -each.at_unix))

    async def in_memory(self, player: PlayerId, keys: list[RoomKey]) -> Listings:
        found = []
        for room in filter(None, map(self._rooms.get, keys)):
            if isinstance(room.state, Loading):
                with contextlib.suppress(Refused):
                    await room.ready()
            if isinstance(live := room.state, LiveRoom):
                listed = open_games(live.machine, room.key.name, [player], live.changed_unix())[player]
                if await room.outbox.stored():  # Nothing is told before it is stored.
                    found.append((room.key, listed))
        return found
