"""A bare WebSocket client that knows only the wire contract, and keeps every byte it gets."""

import json
import secrets

import aiohttp

from playhall.core.replicate.patch import apply_patch

PATIENCE_SECONDS = 30


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.received = []
        self.state = self.token = self.you = self.tab = None
        self.last_id = 0

    @classmethod
    async def open(cls, http, server, path, **options):
        return cls(await http.ws_connect(server.url + path, **options))

    @classmethod
    async def join(cls, http, server, game, room, **hello):
        wire, answer = await cls.knock(http, server, f"/v1/rooms/{game}/{room}", **hello)
        assert answer["t"] == "welcome", answer
        return wire

    @classmethod
    async def knock(cls, http, server, path, *, address=None, **hello):
        """Say hello, as if through a proxy for that address, and return the wire and its first message."""
        wire = await cls.open(http, server, path, headers={"X-Forwarded-For": address} if address else {})
        await wire.hello(**hello)
        return wire, await wire.receive()

    async def hello(self, **fields):
        hello = {"t": "hello", "token": None, "tab": secrets.token_hex(4), "watch": False, **fields}
        self.tab = hello["tab"]
        await self.socket.send_json(hello)

    async def receive(self):
        """The next message, or None when the socket closes."""
        frame = await self.socket.receive(PATIENCE_SECONDS)
        if frame.type is not aiohttp.WSMsgType.TEXT:
            return None
        self.received.append(frame.data)
        message = json.loads(frame.data)
        self.token = message.get("token", self.token)
        if message["t"] == "welcome":
            self.state, self.you = message["state"], message["you"]
        elif message["t"] == "update":
            self.state = apply_patch(self.state, message["patch"])
        return message

    async def expect(self, *kinds):
        while (message := await self.receive()) is not None:
            if message["t"] in kinds:
                return message
        raise AssertionError(f"closed while waiting for {kinds}; last: {self.received[-2:]}")

    async def until(self, condition):
        while not condition(self.state):
            assert await self.receive() is not None, f"closed; last: {self.received[-2:]}"

    async def command(self, name, args=None, *, id=None):
        """Send a command and return its ack or refusal."""
        self.last_id = self.last_id + 1 if id is None else id
        args = {} if args is None else args
        await self.socket.send_json({"t": "command", "id": self.last_id, "name": name, "args": args})
        return await self.expect("ack", "refused")

    async def close(self):
        await self.socket.close()
