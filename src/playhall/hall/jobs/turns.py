"""Sharing the workers fairly: between games, then between a game's kinds of work, then between rooms."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")

# A game or kind that has no worker waits so long, and then takes one from another that has several.
PATIENCE_SECONDS = 1.0


class Claimant(NamedTuple):
    game: str
    kind: str
    room: str


class _Claim(Generic[T]):
    def __init__(self, by: Claimant, work: Callable[[], Coroutine[Any, Any, T]]) -> None:
        loop = asyncio.get_running_loop()
        self.by, self.work = by, work
        self.result: asyncio.Future[T] = loop.create_future()
        self.waiting_since = loop.time()


class Turns:
    """Runs `count` pieces of work at a time. One that is stopped to make way starts again later."""

    def __init__(self, count: int) -> None:
        self._count = count
        # By game, kind and room. At each level, whoever has just been served goes to the back.
        self._waiting: dict[str, dict[str, dict[str, list[_Claim[Any]]]]] = {}
        self._running: dict[_Claim[Any], asyncio.Task[Any]] = {}  # Oldest first.
        self._review: asyncio.TimerHandle | None = None

    def waiting_of(self, game: str) -> int:
        return sum(len(claims) for rooms in self._waiting.get(game, {}).values() for claims in rooms.values())

    async def run(self, by: Claimant, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        claim = _Claim(by, work)
        self._enqueue(claim)
        self._serve()
        try:
            return await claim.result
        except asyncio.CancelledError:
            if (task := self._running.get(claim)) is not None:
                task.cancel()
                await asyncio.wait([task])
            else:
                self._dequeue(claim)
            raise

    def _enqueue(self, claim: _Claim[Any]) -> None:
        game, kind, room = claim.by
        self._waiting.setdefault(game, {}).setdefault(kind, {}).setdefault(room, []).append(claim)

    def _dequeue(self, claim: _Claim[Any]) -> None:
        game, kind, room = claim.by
        if claim not in self._waiting.get(game, {}).get(kind, {}).get(room, ()):
            return
        kinds = self._waiting[game]
        kinds[kind][room].remove(claim)
        levels: tuple[dict[str, Any], ...] = kinds[kind], kinds, self._waiting
        for level, name in zip(levels, (room, kind, game), strict=True):
            if rest := level.pop(name):
                level[name] = rest

    def _held(self, *group: str) -> int:
        return sum(claim.by[: len(group)] == group for claim in self._running)

    def _next_of(self, game: str) -> _Claim[Any]:
        kinds = self._waiting[game]
        rooms = kinds[min(kinds, key=lambda kind: self._held(game, kind))]
        return next(iter(rooms.values()))[0]

    def _serve(self) -> None:
        while self._waiting and len(self._running) < self._count:
            claim = self._next_of(min(self._waiting, key=self._held))
            self._dequeue(claim)
            if not claim.result.done():
                self._running[claim] = asyncio.create_task(claim.work())
                self._running[claim].add_done_callback(self._ended)
        if self._waiting and self._review is None:
            self._review = asyncio.get_running_loop().call_later(PATIENCE_SECONDS / 4, self._make_way)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        claim = next(claim for claim, running in self._running.items() if running is task)
        del self._running[claim]
        error = None if task.cancelled() else task.exception()
        if claim.result.done():
            pass
        elif task.cancelled():
            self._enqueue(claim)
        elif error is not None:
            claim.result.set_exception(error)
        else:
            claim.result.set_result(task.result())
        self._serve()

    def _make_way(self) -> None:
        """Only the younger of two is stopped, so every game's oldest work goes on to its end."""
        self._review = None
        now = asyncio.get_running_loop().time()
        for starved in map(self._next_of, self._waiting):
            game, kind, _ = starved.by
            if now - starved.waiting_since < PATIENCE_SECONDS or self._held(game, kind):
                continue
            depth = 2 if self._held(game) else 1  # Within its own game, if that has a worker.
            rivals = [claim for claim in self._running if depth == 1 or claim.by.game == game]
            greedy = max(reversed(rivals), key=lambda claim: self._held(*claim.by[:depth]))
            if self._held(*greedy.by[:depth]) > 1:
                greedy.waiting_since = now
                self._running[greedy].cancel()
                break
        self._serve()
