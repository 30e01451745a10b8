"""Several rooms of a game that share results, profiles, ratings and leaderboards."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.results.events import waited_for
from playhall.core.results.result import Result, YourTurn
from playhall.core.results.today import day_of, unix_of
from playhall.offline.outside import FIRST_DAY, NOON_SECONDS, Outside, at_once
from playhall.results import boards, hooks, players
from playhall.results.boards import Leaderboard
from playhall.results.rows import read, under
from playhall.storage.results import MemoryResults
from playhall.testing.room import TestRoom, raise_fault

_ALL = 10**9


class TestHall:
    """It begins at noon on `day`. Results count at once; a fault in counting one raises `GameFault`."""

    __test__ = False

    def __init__(self, game: Game, *, day: str = FIRST_DAY, seed: int = 0) -> None:
        self.game = game
        self.rooms: list[TestRoom] = []
        self._unix = unix_of(day) + NOON_SECONDS
        self._secret = str(seed).encode()
        self._store = MemoryResults()

    @property
    def day(self) -> str:
        return day_of(self._now())

    def room(self, name: str | None = None, **options: Any) -> TestRoom:
        """A new room. `options` are those of `TestRoom`; with `matched`, its games are rated."""
        name = name or f"room-{len(self.rooms) + 1}"
        outside = Outside(self.game, raise_fault, self._store, name, self._now(), self._secret)
        self.rooms.append(TestRoom(self.game, **options, _outside=outside))
        return self.rooms[-1]

    def advance(self, seconds: float) -> None:
        """Move the date, and the clock of every room."""
        self._unix = self._now() + seconds
        for room in self.rooms:
            assert room.outside is not None
            room.advance(self._unix - room.outside.zero_unix - room.now)

    @property
    def results(self) -> list[Result[Any]]:
        """Oldest first."""
        rows = at_once(self._store.scan(*under("result"), _ALL))
        return [hooks.with_typed_details(self.game, read(stored, Result[Any])) for _, stored in rows]

    def profile(self, player: PlayerId) -> Any:
        profiles = self.game.result_rules.profiles
        if profiles is None:
            raise LookupError(f"{self.game.title} has no profiles. Declare them with results.profiles(...).")
        found = at_once(players.read_for_room(self._store, [player], self.game.name, ""))
        return profiles.read(found[player].profile)

    def rating(self, player: PlayerId, queue: str = "") -> int | None:
        """None before a first rated game."""
        return at_once(players.read_for_room(self._store, [player], self.game.name, queue))[player].rating

    def leaderboard(
        self, name: str, *, you: PlayerId | None = None, day: str | None = None, queue: str = ""
    ) -> Leaderboard:
        """As its route gives it, with every entry and the counts."""
        rule, day = self.game.result_rules.boards[name], day or self.day
        return at_once(
            boards.read_leaderboard(
                self._store, self.game.name, rule, day, queue=queue, you=you, count=_ALL, counts=True
            )
        )

    def waiting_for(self, player: PlayerId) -> list[TestRoom]:
        """The rooms in which it is that player's turn."""
        return [room for room in self.rooms if player in waited_for(room.machine, room.machine.state)]

    def run_hooks(self) -> list[Result[Any] | YourTurn]:
        """Give the game's hooks what waits for them, and return that. If one raises, its event waits on."""
        if not _is_in_a_loop():
            return asyncio.run(self._run_hooks())
        with ThreadPoolExecutor(1) as thread:  # The test's own loop is busy with this call.
            return thread.submit(asyncio.run, self._run_hooks()).result()

    async def _run_hooks(self) -> list[Result[Any] | YourTurn]:
        delivered = []
        async for row, delivery in hooks.waiting_deliveries(self._store):
            await hooks.deliver(self.game, delivery.event)
            await self._store.write({row: None})
            event = delivery.event
            typed = hooks.with_typed_details(self.game, event) if isinstance(event, Result) else event
            delivered.append(typed)
        return delivered

    def _now(self) -> float:
        """A room that has been advanced by itself takes the date along."""
        return max([self._unix, *(room.outside.zero_unix + room.now for room in self.rooms if room.outside)])


def _is_in_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
