"""The `Bus` on Redis: one channel for each node, no storage, and no promise of delivery."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import Any

from redis import RedisError
from redis.asyncio import ConnectionPool, Redis

from playhall.cluster.envelopes import Envelope, pack, unpack
from playhall.cluster.interface import Seal
from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

RECONNECT_SECONDS = 0.2
FLUSH_SECONDS = 1.0
_FAILURES = (RedisError, OSError, RuntimeError)  # uvloop raises the last for a write to a closed socket.


def _channel(node: int) -> bytes:
    # The number is the version of the envelopes: nodes that could not read each other never hear each other.
    return b"playhall:1:%x" % node


class RedisBus:
    def __init__(self, url: str, node: int, patience_seconds: float) -> None:
        """Raises `StorageError` for an address that cannot be read."""
        self.node = node
        self._patience = patience_seconds
        waits = {"socket_timeout": patience_seconds, "socket_connect_timeout": patience_seconds}
        try:
            pool: Any = ConnectionPool.from_url(url, protocol=2, **waits)
            self._outgoing = pool.make_connection()
        except (ValueError, TypeError, RedisError) as error:
            raise StorageError(f"The address of Redis cannot be used: {error}") from None
        self._pool = pool
        self._subscription: Any = Redis(connection_pool=pool).pubsub()
        self._posts: list[tuple[int, Seal]] = []
        self._publishing: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        """Raises `StorageError`."""
        try:
            await self._subscription.subscribe(_channel(self.node))
            if await self._subscription.get_message(timeout=self._patience) is None:
                raise TimeoutError("it did not answer in time")
        except _FAILURES as error:
            raise StorageError(f"Cannot connect to Redis: {str(error).rstrip('.')}.") from error

    def post(self, node: int, seal: Seal) -> None:
        self._posts.append((node, seal))
        if self._publishing is None:
            self._publishing = asyncio.create_task(self._publish_all())

    async def listen(self, deliver: Callable[[Envelope], None]) -> None:
        while True:
            try:
                message = await self._subscription.get_message(timeout=self._patience)
                if message is None:
                    raise TimeoutError("It has fallen silent.")
            except _FAILURES as error:
                log.error("Players whose rooms are on other nodes must wait for Redis. %s", error)
                await self._reconnect()
                log.info("Redis works again.")
                continue
            if message["type"] == "message":
                try:
                    deliver(unpack(message["data"]))
                except Exception:
                    log.exception("A message from another node could not be handled.")

    async def close(self) -> None:
        if self._publishing is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._publishing, FLUSH_SECONDS)
        await self._outgoing.disconnect(nowait=True)
        with contextlib.suppress(*_FAILURES):
            await self._subscription.aclose()
            await self._pool.disconnect()

    async def _reconnect(self) -> None:
        while True:
            with contextlib.suppress(*_FAILURES):
                await self._subscription.aclose()
            with contextlib.suppress(StorageError):
                return await self.connect()
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _publish_all(self) -> None:
        # A bare connection: the client's pool and retries would cost more than the rest of the relay.
        connection = self._outgoing
        try:
            while self._posts:
                posts, self._posts = self._posts, []
                commands = [(b"PUBLISH", _channel(node), pack(seal())) for node, seal in posts]
                try:
                    await connection.send_packed_command(connection.pack_commands(commands))
                    for _ in commands:
                        await connection.read_response()
                except _FAILURES:
                    await connection.disconnect(nowait=True)  # The receivers notice what is missing.
        finally:
            self._publishing = None
