"""Taking connections from a port that outlasts this event loop."""

import asyncio
import contextlib
import select
import socket
from collections.abc import AsyncIterator, Callable

RETRY_SECONDS = 0.1


@contextlib.asynccontextmanager
async def accepting(listener: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> AsyncIterator[None]:
    """A thread watches the port, since Windows ties a socket for good to the first loop that is given it."""
    listener.setblocking(False)
    stopping, stop = socket.socketpair()
    with stopping:
        task = asyncio.create_task(_accept(listener, stopping, protocol))
        try:
            yield
        finally:
            stop.close()
            await task


async def _accept(
    listener: socket.socket, stopping: socket.socket, protocol: Callable[[], asyncio.Protocol]
) -> None:
    loop = asyncio.get_running_loop()
    while stopping not in (await asyncio.to_thread(select.select, [listener, stopping], [], []))[0]:
        try:
            connection, _ = listener.accept()
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await loop.connect_accepted_socket(protocol, connection)
        except OSError:  # The visitor has gone, or the process has too many files open.
            await asyncio.sleep(RETRY_SECONDS)
