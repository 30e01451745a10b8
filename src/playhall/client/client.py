"""One player's way into a server."""

import asyncio
from collections.abc import Mapping
from random import Random
from typing import Any, Self
from urllib.parse import urlencode

import aiohttp

from playhall.client.link import Dial, Link, WebSocketLink
from playhall.client.room import RECONNECT, Disconnected, RoomClient
from playhall.core.declare.declarations import Refused
from playhall.protocol.messages import Bye, Hello, Matched, Waiting, checked, decode_server_message, room_name


class Client:
    """Use it with `async with`. Without a token it becomes a new guest, and keeps that guest's `token`."""

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        name: str | None = None,
        color: str | None = None,
        dial: Dial | None = None,
        random: Random | None = None,
    ) -> None:
        self.url = url.rstrip("/")
        self.token = token
        self.name = name
        self.color = color
        self._dial = dial or self._dial_websocket
        self._random = random or Random()
        self._http: aiohttp.ClientSession | None = None
        self._rooms: list[RoomClient] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        for room in self._rooms:
            await room.close()
        if self._http is not None:
            await self._http.close()

    async def join(self, game: str, room: str, *, watch: bool = False) -> RoomClient:
        """Enter a room as a new tab. Raises `Disconnected` if turned away, `OSError` if nobody answers."""
        joined = RoomClient(
            self._dial, f"v1/rooms/{game}/{room_name(room)}", self._hello(watch), self._random
        )
        self._rooms = [*(other for other in self._rooms if other.ended is None), joined]
        await joined.open()
        self.token = joined.token
        return joined

    async def create_room(
        self,
        game: str,
        *,
        settings: Mapping[str, Any] | None = None,
        bot: str | None = None,
        listed: bool = False,
    ) -> str:
        """Make a room that this player owns, and return its name. Raises `Refused`."""
        wish = {"token": self.token, "name": self.name, "color": self.color, "bot": bot, "listed": listed}
        address = f"{self.url}/v1/rooms/{game}"
        async with self._session().post(address, json={**wish, "settings": dict(settings or {})}) as response:
            answer = await response.json()
        if not response.ok:
            raise Refused(answer["code"], answer["message"])
        self.token = answer["token"]
        return str(answer["room"])

    async def queue(self, game: str, preset: str = "") -> str:
        """Wait for rivals, through lost connections too, and return the room's name. Cancel to leave."""
        path = f"v1/queue/{game}?{urlencode({'preset': preset})}" if preset else f"v1/queue/{game}"
        link: Link | None = await self._dial(path)
        failures = 0
        while True:
            try:
                if room := await self._wait_in_queue(link or await self._dial(path)):
                    return room
            except OSError:
                pass
            link, failures = None, failures + 1
            await asyncio.sleep(RECONNECT.seconds(failures + 1, self._random))

    async def _wait_in_queue(self, link: Link) -> str | None:
        try:
            await link.send(checked(self._hello()))
            while (data := await link.receive()) is not None:
                match decode_server_message(data):
                    case Waiting(token=token):
                        self.token = token
                    case Matched(room=room):
                        return room
                    case Bye(code=code, message=message, retry=False):
                        raise Disconnected(code, message)
            return None
        finally:
            await link.close()

    def _hello(self, watch: bool = False) -> Hello:
        return Hello(f"{self._random.getrandbits(48):x}", self.token, watch, self.name, self.color)

    def _session(self) -> aiohttp.ClientSession:
        if self._http is None:
            timeout = aiohttp.ClientTimeout(total=None, sock_connect=10)
            self._http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=timeout)
        return self._http

    async def _dial_websocket(self, path: str) -> Link:
        return await WebSocketLink.open(self._session(), f"{self.url}/{path}")
