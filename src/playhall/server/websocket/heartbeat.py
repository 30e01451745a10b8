"""Every open socket: finding those that have died, and closing all at the end."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Protocol

SOCKETS_PER_TURN = 100
SHUTDOWN_SECONDS = 1.0


class Socket(Protocol):
    def beat(self) -> None: ...

    def close(self) -> None: ...

    def abort(self) -> None: ...


class Sockets:
    def __init__(self, beat_seconds: float) -> None:
        self.open: set[Socket] = set()  # Each adds and removes itself.
        self._beat_seconds = beat_seconds

    @contextlib.asynccontextmanager
    async def tended(self) -> AsyncIterator[None]:
        heartbeat = asyncio.create_task(self._keep_beat())
        try:
            yield
        finally:
            heartbeat.cancel()
            for socket in list(self.open):
                socket.close()
            for _ in range(100):  # Clients get a moment to read their byes.
                await asyncio.sleep(SHUTDOWN_SECONDS / 100 if self.open else 0)
            for socket in list(self.open):
                socket.abort()

    async def _keep_beat(self) -> None:
        while True:
            await asyncio.sleep(self._beat_seconds)
            for number, socket in enumerate(list(self.open), 1):
                socket.beat()
                if number % SOCKETS_PER_TURN == 0:
                    await asyncio.sleep(0.005)
