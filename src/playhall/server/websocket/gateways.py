"""Serves games' translators: each foreign client is a guest, on an ordinary session with its room."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from starlette.routing import BaseRoute
from starlette.websockets import WebSocket

from playhall.core.declare.codec import encode, from_json
from playhall.core.declare.declarations import Action, Command, PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.declare.slices import AnySlice, S
from playhall.core.members.membership import Leave
from playhall.core.run.mistakes import FAULTS
from playhall.hall.hall import Hall
from playhall.hall.session import TOO_FAST, Peer, Session
from playhall.pacing import RateLimit
from playhall.protocol.messages import CommandMessage, Hello
from playhall.protocol.replica import Replica
from playhall.server.http.context import Context, hall_of
from playhall.server.websocket.sockets import serve_socket, socket_routes
from playhall.storage.interface import RoomKey

log = logging.getLogger("playhall")

WAITING_MAX = 64  # Frames that wait for the welcome, and commands that wait for an answer.
# A foreign client may reconnect at once, whatever it is told. Staying open keeps that from being a loop.
TURNED_AWAY_SECONDS = 30.0


class _RoomEnd:
    """The session's peer. A peer may not call back into its session, so all is passed on a moment later."""

    def __init__(self, gateway: "Gateway", address: str) -> None:
        self.address = address
        self._gateway = gateway

    def send(self, *messages: bytes) -> None:
        for message in messages:
            asyncio.get_running_loop().call_soon(self._gateway.hear_room, message)

    def close(self) -> None:
        asyncio.get_running_loop().call_soon(self._gateway.end, Refused("closed", "The room has closed."))


class Gateway:
    """One foreign connection. It is the socket's conversation, and the translator's `Link`."""

    player: PlayerId

    def __init__(self, hall: Hall, client: Peer, game: Game, path: str, room: str) -> None:
        self.room = room
        self._hall = hall
        self._client = client
        self._game = game
        self._loop = asyncio.get_running_loop()
        self._session: Session | None = None
        self._ended = False
        self._replica = Replica()
        self._clock_offset = 0.0
        self._early: deque[str] | None = None
        self._unanswered: dict[int, Command] = {}
        self._last_id = 0
        # A translator answers many frames by itself, so the session's limit never sees them.
        self._rate_limit = RateLimit(hall.settings.commands_per_second, 2 * hall.settings.commands_per_second)
        silent = Refused("no_hello", "The client did not introduce itself in time.")
        self._timer = self._loop.call_later(hall.settings.hello_seconds, self.end, silent)
        self._step = hall.meters.outside(RoomKey(game.name, room.lower()), game.version, "A translator")
        self._translator = game.translators[path](self)
        self._tell(self._translator.opened)

    @property
    def now(self) -> float:
        return self._loop.time() + self._clock_offset

    def __getitem__(self, piece: AnySlice[S]) -> S:
        return self._replica[piece]

    def join(self) -> None:
        if self._session is not None or self._ended:
            return
        self._timer.cancel()
        self._early = deque(maxlen=WAITING_MAX)
        hall, address = self._hall, self._client.address
        try:
            token = hall.identity.passing_guest(address, f"{self._game.name}/{self.room.lower()}")
            self._session = hall.room_session(_RoomEnd(self, address), self._game.name, self.room)
        except Refused as refusal:
            self._loop.call_soon(self._turn_away, refusal)
        else:
            self._session.receive(encode(Hello(tab="gateway", token=token)))

    def command(self, command: Command) -> None:
        if self._session is None:
            raise RuntimeError("Call link.join(), and wait for `welcomed`, before sending a command.")
        name = type(command).__name__
        message = CommandMessage(name, msgspec.Raw(encode(command)))
        if not self._game.rules.commands[name].transient:
            if len(self._unanswered) >= WAITING_MAX and not isinstance(command, Leave):
                self._loop.call_soon(self._tell, self._translator.answered, command, TOO_FAST)
                return
            message.id = self._last_id = self._last_id + 1
            self._unanswered[self._last_id] = command
        self._session.receive(encode(message))

    def send(self, message: object) -> None:
        self._client.send(encode(message))

    def receive(self, data: bytes | str) -> None:
        limit, clock = self._rate_limit, self._hall.clock
        if self._ended or not (limit.take(clock.now()) or limit.take_spare(clock.recent_stall())):
            return
        text = data if isinstance(data, str) else data.decode(errors="replace")
        if self._early is None:
            self._tell(self._translator.received, text)
        else:
            self._early.append(text)

    def hear_room(self, data: bytes) -> None:
        if self._ended:
            return
        message, translator = msgspec.json.decode(data), self._translator
        match message["t"]:
            case "welcome":
                self.player = message["you"]
                self._replica.welcome(message["state"], self.player)
                self._clock_offset = message["at"] - self._loop.time()
                early, self._early = self._early, None
                self._tell(translator.welcomed)
                for text in early or ():
                    self._tell(translator.received, text)
            case "update":
                self._replica.update(message["patch"])
                self._tell(translator.updated, self._read_actions(message["actions"]))
            case "ack" | "refused" if message["id"] in self._unanswered:
                refusal = Refused(message["code"], message["message"]) if "code" in message else None
                self._tell(translator.answered, self._unanswered.pop(message["id"]), refusal)
            case "bye":
                reason = Refused(message["code"], message["message"])
                (self.end if self._replica.you or message["retry"] else self._turn_away)(reason)

    def _read_actions(self, heard: list[dict[str, Any]]) -> list[Action]:
        rules = self._game.rules.actions_by_name
        known = (action for action in heard if "args" in action and action["name"] in rules)
        return [from_json(action["args"], rules[action["name"]].kind) for action in known]

    def _tell(self, method: Callable[..., None], *arguments: object) -> None:
        if self._ended:
            return
        try:
            self._step(method, *arguments)
        except FAULTS:
            log.exception("The translator of %s failed, and its connection was closed.", self._game.name)
            self.lost()
            self._client.close()

    def _turn_away(self, reason: Refused) -> None:
        self.end(reason, TURNED_AWAY_SECONDS)

    def end(self, reason: Refused, after_seconds: float = 0.0) -> None:
        self._tell(self._translator.ended, reason)
        if not self._ended:
            self.lost()
            self._timer = self._loop.call_later(after_seconds, self._client.close)

    def lost(self) -> None:
        self._timer.cancel()
        ended, self._ended = self._ended, True
        if not ended and self._session is not None:
            # Nobody else holds this guest's token, so there is no return to keep a place for.
            self.command(Leave())
            self._session.lost()


async def _gateway_socket(game: Game, path: str, socket: WebSocket) -> None:
    hall, room = hall_of(socket), socket.path_params["room"]
    await serve_socket(socket, lambda peer: Gateway(hall, peer, game, path, room), foreign=True)


def routes(context: Context) -> list[BaseRoute]:
    hall = context.hall
    if not (hall.settings.translators and hall.settings.guests):
        return []
    found: list[BaseRoute] = []
    owners: dict[str, str] = {}
    for game in hall.games.values():
        for path in game.translators:
            if owners.setdefault(path, game.name) == game.name:
                found += socket_routes(path, partial(_gateway_socket, game, path))
            else:
                log.warning("%s is served for %s, so it is not served for %s.", path, owners[path], game.name)
    return found
