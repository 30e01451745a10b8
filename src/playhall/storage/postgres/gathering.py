"""Grouped reads: what was asked while the last query ran goes in the next."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from itertools import islice
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Gatherer(Generic[K, V]):
    """When a node dies, thousands of rooms are asked for at once, and a query each would take seconds."""

    def __init__(self, fetch: Callable[[list[K]], Awaitable[Mapping[K, V]]], keys_max: int) -> None:
        self._fetch = fetch
        self._keys_max = keys_max
        self._waiting: dict[K, list[asyncio.Future[V | None]]] = {}
        self._task: asyncio.Task[None] | None = None

    def get(self, key: K) -> Awaitable[V | None]:
        """From a fetch that begins after this call. None if that leaves the key out."""
        answer: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append(answer)
        self._task = self._task or asyncio.create_task(self._fetch_all())
        return answer

    async def _fetch_all(self) -> None:
        try:
            while self._waiting:
                group = {key: self._waiting.pop(key) for key in list(islice(self._waiting, self._keys_max))}
                found: Mapping[K, V] = {}
                failure = None
                try:
                    found = await self._fetch(list(group))
                except Exception as error:
                    failure = error
                for key, answers in group.items():
                    for answer in answers:
                        if answer.cancelled():
                            continue
                        if failure is None:
                            answer.set_result(found.get(key))
                        else:
                            answer.set_exception(failure)
        finally:
            self._task = None
