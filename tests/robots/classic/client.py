"""A classic client of our own. It replies by reflex as the real one does, and is as strict about shapes."""

import json
from typing import Annotated, Literal

import aiohttp
import msgspec
from msgspec import Meta, Struct

from tests.support.wire import PATIENCE_SECONDS

Coordinate = Annotated[int, Meta(ge=0, le=15)]
Symbol = Annotated[str, Meta(pattern="^(Red|Green|Blue|Yellow)(Moon|Planet|Cross|Gear)$")]


class Point(Struct):
    x: Coordinate
    y: Coordinate


class Goal(Struct):
    pos: Point
    symbol: Symbol
    active: bool


class Clock(Struct):
    timer: int
    countdown: int


class RobotA(Struct):
    pos: Point
    color: Literal["red", "green", "blue", "yellow", "silver"]
    moves: list[Literal["up", "down", "left", "right"]]


class RobotB(RobotA):
    pos: Annotated[int, Meta(ge=0, le=255)]


class UserA(Struct):
    username: str
    color: str
    score: int
    is_admin: bool
    is_muted: bool


class UserB(UserA):
    nickname: str
    team: int


class LineA(Struct):
    user: UserA
    msg: str
    kind: int


class SystemLineB(Struct, forbid_unknown_fields=True):
    room_name: str
    message: str
    timestamp: str


class PlayerLineB(SystemLineB):
    user: UserB


_SHARED = {
    "connect_to_server": str,
    "ping": str,
    "clear_moves_queue": str,
    "update_board": Annotated[list[list[int]], Meta(min_length=16, max_length=16)],
    "update_goals": list[Goal],
    "switch_to_timer": Clock,
    "switch_to_countdown": Clock,
}
SHAPES = {
    "A": {
        **_SHARED,
        "update_robots": list[RobotA],
        "update_user": UserA,
        "update_scoreboard": list[UserA],
        "update_chat": LineA,
    },
    "B": {
        **_SHARED,
        "update_robots": list[RobotB],
        "update_user": UserB,
        "update_scoreboard": dict[str, UserB],
        "player_chat_new_message": PlayerLineB,
        "system_chat_new_message": SystemLineB,
        "system_chat_to_player_new_message": SystemLineB,
    },
}


class Classic:
    """`copies` is how many times it sends each message, as the real page does after reconnecting."""

    def __init__(self, socket, dialect, copies):
        self.socket, self.dialect, self.copies = socket, dialect, copies
        self.name_field = "username" if dialect == "A" else "nickname"
        self.actions = []
        self.latest = {}
        self.chat = []  # (name or None, text)

    @classmethod
    async def open(cls, http, server, room, dialect, *, copies=1):
        path = f"/ws/{room}" if dialect == "A" else f"/ws/robots/{room}"
        client = cls(
            await http.ws_connect(server.url + path, origin="http://elsewhere.test"), dialect, copies
        )
        if dialect == "A":
            await client.send("create_user")
        return client

    @classmethod
    async def join(cls, *arguments, **options):
        client = await cls.open(*arguments, **options)
        await client.until(lambda: "clear_moves_queue" in client.latest)
        await client.settle()
        return client

    async def send(self, action, content=""):
        for _ in range(self.copies):
            await self.socket.send_json({"action": action, "content": content})

    async def send_moves(self, moves):
        queue = [{"color": move.color, "direction": move.direction} for move in moves]
        if self.dialect == "A":
            await self.send("submit_movelist", queue)
        else:
            await self.send("game_action", {"action": "submit_movelist", "content": queue})

    async def say(self, text):
        field = "msg" if self.dialect == "A" else "message"
        await self.send("update_chat", {"user": self.user, field: text, "kind": 0})

    async def receive(self):
        """False once the socket has closed."""
        frame = await self.socket.receive(PATIENCE_SECONDS)
        if frame.type is not aiohttp.WSMsgType.TEXT:
            return False
        action, content = (json.loads(frame.data)[key] for key in ("action", "content"))
        msgspec.convert(content, SHAPES[self.dialect][action])
        self.actions.append(action)
        self.latest[action] = content
        if action == "connect_to_server":
            await self.send(*(("create_user",) if self.dialect == "A" else ("get_user", content)))
        elif action == "clear_moves_queue":
            await self.send_moves(())
        elif "chat" in action:
            speaker = (
                content["user"][self.name_field] if content.get("kind", "user" not in content) == 0 else None
            )
            self.chat.append((speaker, content.get("msg", content.get("message"))))
        return True

    async def until(self, condition):
        while not condition():
            assert await self.receive(), f"closed; the chat ends with {self.chat[-2:]}"

    async def expect(self, action):
        seen = self.actions.count(action)
        await self.until(lambda: self.actions.count(action) > seen)
        return self.latest[action]

    async def hear(self, words):
        """Wait for a system line that holds these words."""
        await self.until(lambda: any(name is None and words in text for name, text in self.chat))

    async def settle(self):
        """Read all that the translator itself has to say to what was sent so far."""
        pongs = self.actions.count("ping")
        await self.socket.send_json({"action": "ping", "content": "ping"})
        await self.until(lambda: self.actions.count("ping") > pongs)
        await self.receive()  # The clock that follows each pong.

    @property
    def user(self):
        return self.latest["update_user"]

    @property
    def name(self):
        return self.user[self.name_field]

    @property
    def users(self):
        board = self.latest["update_scoreboard"]
        return {user[self.name_field]: user for user in (board if self.dialect == "A" else board.values())}

    @property
    def squares(self):
        places = (robot["pos"] for robot in self.latest["update_robots"])
        return tuple(at if self.dialect == "B" else 16 * at["y"] + at["x"] for at in places)
