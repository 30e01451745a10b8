"""`hall.results`: it keeps the counting, the hooks and the lookups going, and answers for players."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any

from msgspec import Struct

from playhall.calls import call, remote
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.results.result import Result
from playhall.core.results.today import day_of
from playhall.hall.directory import RoomDirectory
from playhall.hall.results.counter import ResultCounter
from playhall.hall.results.deliveries import Deliveries
from playhall.hall.results.lookups import Lookups
from playhall.hall.rooms.hosted import HostedRoom
from playhall.hall.rooms.live import LiveRoom
from playhall.results import boards, players
from playhall.results.boards import Leaderboard
from playhall.results.hooks import with_typed_details
from playhall.results.players import FinishedGame, Record
from playhall.results.ratings import FIRST_RATING
from playhall.results.rows import key, read, under
from playhall.results.seats import OpenGame, Seat, open_games, seat_key
from playhall.storage.interface import RoomKey, RoomRecord, Storage

CATCH_UP_SECONDS = 1.0  # After that, a reader gets what has been counted so far.
GAMES_PER_PAGE = 20
OPEN_GAMES_MAX = 200


class YourGames(Struct):
    open: list[OpenGame]
    finished: list[FinishedGame]
    next: str | None  # The cursor of the following page, which continues both lists.


class HallResults:
    """Its methods raise `Refused` or `StorageError`."""

    def __init__(
        self,
        games: Mapping[str, Game],
        storage: Storage,
        rooms: Mapping[RoomKey, HostedRoom],
        directory: RoomDirectory,
        now: Callable[[], float],
        spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
    ) -> None:
        self._games, self._storage, self._rooms, self._directory = games, storage, rooms, directory
        self._store = store = storage.results
        hooked = [game for game in games.values() if game.result_rules.hooks]
        self._deliveries = [Deliveries(game, store, now, directory.shared) for game in hooked]
        self.counter = ResultCounter(games, store, now, self._wake_deliveries)
        self.lookups = Lookups(rooms, store, self.counter, spawn)
        spawn(self.counter.run())
        for each in self._deliveries:
            spawn(each.run())
        if any(game.result_rules.reads_today for game in games.values()):
            spawn(self.lookups.watch_the_date(now))

    def _wake_deliveries(self) -> None:
        for each in self._deliveries:
            each.wake.set()

    async def catch_up(self) -> None:
        """So that someone who has just seen a game end finds it counted."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(CATCH_UP_SECONDS):
                await self.counter.catch_up()

    async def ratings(self, game: Game, queue: str, people: Sequence[PlayerId]) -> dict[PlayerId, int]:
        """A newcomer has the first rating."""
        found = await players.read_for_room(self._store, people, game.name, queue)
        return {who: FIRST_RATING if each.rating is None else each.rating for who, each in found.items()}

    async def leaderboard(
        self, game: Game, name: str, *, day: str | None = None, queue: str = "", **options: Any
    ) -> Leaderboard:
        """`options` are those of `read_leaderboard`."""
        rule = game.result_rules.boards.get(name.lower())
        if rule is None:
            known = ", ".join(game.result_rules.boards) or "none"
            raise Refused("unknown_leaderboard", f"The leaderboards of {game.title} are: {known}.")
        await self.catch_up()
        day = day or day_of(time.time())
        return await boards.read_leaderboard(self._store, game.name, rule, day, queue=queue[:200], **options)

    async def results(
        self, game: Game, *, room: str | None, player: PlayerId | None, after: int, count: int
    ) -> list[Result[Any]]:
        await self.catch_up()
        found = await players.find_results(self._store, game.name, room, player, after, count)
        return [with_typed_details(game, result) for result in found]

    async def record(self, game: Game, player: PlayerId) -> Record:
        await self.catch_up()
        return await players.read_record(self._store, player, game.name)

    async def erase(self, player: PlayerId) -> bool:
        await self.catch_up()
        return await players.erase(self._store, player)

    async def games_of(
        self, player: PlayerId, cursor: str | None = None, count: int = GAMES_PER_PAGE
    ) -> YourGames:
        if cursor and not re.fullmatch("[0-9]{1,4}-[0-9]{1,14}", cursor):
            raise Refused("bad_request", "That cursor is not one that this list gave.")
        skipped, before = map(int, cursor.split("-")) if cursor else (0, None)
        still_open = (await self._open_games(player))[skipped:]
        await self.catch_up()
        results = await players.results_of(self._store, player, before, count + 1)
        finished = [players.finished_game(result, player) for result in results[:count]]
        records = await self._find({RoomKey(each.game, each.room) for each in finished})
        for each in finished:
            if each.game not in self._games or records[RoomKey(each.game, each.room)] is None:
                each.replay = None
        more = len(still_open) > count or len(results) > count
        following = f"{skipped + count}-{finished[-1].id if finished else 0}" if more else None
        return YourGames(still_open[:count], finished, following)

    async def _open_games(self, player: PlayerId) -> list[OpenGame]:
        rows = await self._store.scan(*under(key("open", player)), OPEN_GAMES_MAX)
        seats = {
            RoomKey(seat.game.game, seat.game.room): seat for seat in (read(row, Seat) for _, row in rows)
        }
        records = await self._find(set(seats))
        hosted = [room for room, record in records.items() if record and record.hosted]
        live = dict(await self.seats_in_memory(player, hosted))
        if elsewhere := [room for room in hosted if room not in live]:
            with contextlib.suppress(Refused):  # Then what their rooms last stored will do.
                for answer in await self._directory.ask_others(
                    call(HallResults.seats_in_memory, player, elsewhere)
                ):
                    live |= answer
        found, deleted = [], []
        for room, seat in seats.items():
            record = records[room]
            if record is None:
                deleted.append(seat_key(player, *room))
            elif listed := live.get(room, seat.game if record.hosted or record.id == seat.log else None):
                found.append(listed)
        if deleted:
            await self._store.write(dict.fromkeys(deleted))
        return sorted(found, key=lambda each: (not each.your_turn, -each.at_unix))

    @remote
    async def seats_in_memory(
        self, player: PlayerId, keys: list[RoomKey]
    ) -> list[tuple[RoomKey, OpenGame | None]]:
        found = []
        for each in keys:
            room = self._rooms.get(each)
            if room is not None and isinstance(live := room.state, LiveRoom):
                listed = open_games(live.machine, each.name, [player], live.changed_unix())[player]
                if await room.outbox.stored():  # Nothing is told before it is stored.
                    found.append((each, listed))
        return found

    async def _find(self, keys: set[RoomKey]) -> dict[RoomKey, RoomRecord | None]:
        return {each: await self._storage.find_room(each) for each in keys}
