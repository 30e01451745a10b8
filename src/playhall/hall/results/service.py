"""`hall.results`: it keeps the counting, the hooks and the lookups going, and answers for players."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any

from msgspec import Struct

from playhall.calls import call, remote
from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.results.result import Result
from playhall.core.results.today import day_of
from playhall.hall.containment.meter import Meters
from playhall.hall.directory import RoomDirectory
from playhall.hall.results.counter import GATHER_SECONDS, ResultCounter
from playhall.hall.results.deliveries import Deliveries
from playhall.hall.results.lookups import Lookups
from playhall.hall.results.open_games import Listings, OpenGames, find_rooms
from playhall.hall.rooms.hosted import HostedRoom
from playhall.results import boards, players
from playhall.results.boards import Leaderboard
from playhall.results.hooks import with_typed_details
from playhall.results.players import FinishedGame, Record
from playhall.results.ratings import FIRST_RATING
from playhall.results.seats import OpenGame
from playhall.storage.interface import RoomKey, Storage

CATCH_UP_SECONDS = 1.0  # After that, a reader gets what has been counted so far.
GAMES_PER_PAGE = 20
ERASE_WAITS_MAX = 30  # Longer than a node leaves the inbox unread.
INBOX_SEARCHED_MAX = 2000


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
        meters: Meters,
    ) -> None:
        self._games, self._storage = games, storage
        self._open_games = OpenGames(storage, rooms, self._ask_other_nodes)
        self._directory = directory
        self._store = store = storage.results
        hooked = [game for game in games.values() if game.result_rules.hooks]
        step = meters.outside(RoomKey("*", "results"), 0, "A profile's reducer or a hook")
        self._deliveries = [Deliveries(game, store, now, directory.shared, step) for game in hooked]
        self.counter = ResultCounter(games, store, now, self._wake_deliveries, step)
        self.lookups = Lookups(rooms, store, self.counter, spawn)
        spawn(self.counter.run())
        for each in self._deliveries:
            spawn(each.run())
        if any(game.result_rules.reads_today for game in games.values()):
            spawn(self.lookups.watch_the_date(now))

    @remote
    async def seats_in_memory(self, player: PlayerId, keys: list[RoomKey]) -> Listings:
        return await self._open_games.in_memory(player, keys)

    async def _ask_other_nodes(self, player: PlayerId, keys: list[RoomKey]) -> list[Listings]:
        return await self._directory.ask_others(call(HallResults.seats_in_memory, player, keys))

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
        # A result that was counted afterwards would bring the record back.
        uncounted = await self._uncounted(player)
        for _ in range(ERASE_WAITS_MAX):
            await self.catch_up()
            if not uncounted or not (uncounted := uncounted & await self._uncounted(player)):
                return await players.erase(self._store, player)
            await asyncio.sleep(GATHER_SECONDS)
        raise Refused("busy", "A result of that player's waits for a server of its game. Try again later.")

    async def _uncounted(self, player: PlayerId) -> set[int]:
        named, inbox = encode(player), await self._store.read_inbox(None, INBOX_SEARCHED_MAX)
        return {each.number for each in inbox if named in each.event}

    async def games_of(
        self, player: PlayerId, cursor: str | None = None, count: int = GAMES_PER_PAGE
    ) -> YourGames:
        if cursor and not re.fullmatch("[0-9]{1,4}-[0-9]{1,14}", cursor):
            raise Refused("bad_request", "That cursor is not one that this list gave.")
        skipped, before = map(int, cursor.split("-")) if cursor else (0, None)
        still_open = (await self._open_games.of(player))[skipped:]
        await self.catch_up()
        results = await players.results_of(self._store, player, before, count + 1)
        finished = await self._as_finished(results[:count], player)
        more = len(still_open) > count or len(results) > count
        following = f"{skipped + count}-{finished[-1].id if finished else 0}" if more else None
        return YourGames(still_open[:count], finished, following)

    async def games_in(self, room: RoomKey, player: PlayerId, count: int) -> YourGames:
        """The player's own among the room's last results."""
        await self.catch_up()
        results = await players.results_in(self._store, *room, player, count)
        return YourGames([], await self._as_finished(results, player), None)

    async def _as_finished(self, results: list[Result[Any]], player: PlayerId) -> list[FinishedGame]:
        finished = [players.finished_game(result, player) for result in results]
        records = await find_rooms(self._storage, {RoomKey(each.game, each.room) for each in finished})
        for each in finished:
            if each.game not in self._games or records[RoomKey(each.game, each.room)] is None:
                each.replay = None
        return finished
