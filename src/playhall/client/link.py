"""A connection that carries messages. Tests and the simulator put their own in its place."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeAlias

import aiohttp


class MessageTooLarge(ConnectionError):
    """The server closed the connection over a message past its limit."""


class Link(Protocol):
    async def send(self, message: bytes) -> None:
        """Raises `OSError` if the connection is gone."""

    async def receive(self) -> bytes | str | None:
        """The next message, or None once the connection is gone. Raises `MessageTooLarge`."""

    async def close(self) -> None: ...


Dial: TypeAlias = Callable[[str], Awaitable[Link]]  # From a path such as v1/queue/x. Raises `OSError`.


class WebSocketLink:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    @classmethod
    async def open(cls, http: aiohttp.ClientSession, address: str) -> "WebSocketLink":
        try:
            timeout = aiohttp.ClientWSTimeout(ws_close=1.0)
            return cls(await http.ws_connect(address, max_msg_size=0, timeout=timeout))
        except aiohttp.ClientError as error:
            raise ConnectionError(f"Cannot reach {address}: {error}") from error

    async def send(self, message: bytes) -> None:
        await self._socket.send_frame(message, aiohttp.WSMsgType.TEXT)

    async def receive(self) -> str | None:
        message = await self._socket.receive()
        if message.type is aiohttp.WSMsgType.CLOSE and message.data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
            raise MessageTooLarge
        return message.data if message.type is aiohttp.WSMsgType.TEXT else None

    async def close(self) -> None:
        await self._socket.close()
