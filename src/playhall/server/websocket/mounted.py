"""One WebSocket inside another site, where its server reads the frames and passes on ASGI's messages."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from playhall.core.declare.declarations import Refused
from playhall.hall.hall import Hall
from playhall.hall.session import Peer, bye
from playhall.protocol.frames import NORMAL, TOO_BIG
from playhall.server.websocket.connection import (
    CLOSE_SECONDS,
    FLOOD,
    FRAMES_PER_TURN,
    NOT_TEXT,
    REST_SECONDS,
    SILENT,
    TOO_SLOW,
    Conversation,
    flood_limit,
    is_flood,
)
from playhall.server.websocket.heartbeat import Socket

# ASGI has no ping frames, so this counts on Playhall's own. A hidden tab may send only one a minute.
SILENT_BEATS_MAX = 6
_GONE = (WebSocketDisconnect, OSError, RuntimeError)  # Servers differ in how they refuse a late send.


class MountedConnection:
    """The conversation's peer, with `Connection`'s limits. A send joins a bounded queue, and never waits."""

    def __init__(
        self, hall: Hall, socket: WebSocket, address: str, pings: bool, inputs_per_second: float = 0.0
    ) -> None:
        """`pings` says whether its clients send any, so that silence means that one has gone."""
        self.address = address
        self._hall = hall
        self._inputs_per_second = inputs_per_second
        self._socket = socket
        self._pings = pings
        self._conversation: Conversation | None = None
        self._unsent: deque[bytes] | None = None  # Only while `_writer` runs.
        self._unsent_bytes = self._silent_beats = 0
        self._excused_bytes = 0  # The largest message since nothing was unsent, such as a large welcome.
        self._writer: asyncio.Task[None] | None = None
        self._close_code: int | None = None
        self._deadline: asyncio.Timeout | None = None

    async def run(self, begin: Callable[[Peer], Conversation], open: set[Socket]) -> None:
        """Returns when the socket has closed, or has been given up."""
        admission, counted = self._hall.admission, False
        open.add(self)
        try:
            async with asyncio.timeout(None) as self._deadline:
                try:
                    admission.connect(self.address)
                    counted = True
                    self._conversation = begin(self)
                except Refused as refusal:
                    self._hall.byes[refusal.code] += 1
                    self.send(bye(refusal))
                    self.close()
                await self._read()
        except TimeoutError:
            pass
        finally:
            self._deadline, self._close_code = None, self._close_code or NORMAL
            open.discard(self)
            if self._writer is not None:
                self._writer.cancel()
            if counted:
                admission.disconnect(self.address)
            if self._conversation is not None:
                self._conversation.lost()

    def send(self, *messages: bytes) -> None:
        if self._close_code is not None:
            return
        unsent = self._start_writing()
        if self._unsent_bytes - self._excused_bytes <= self._hall.settings.outbox_bytes_max:
            self._excused_bytes = max(self._excused_bytes if unsent else 0, *map(len, messages))
            unsent.extend(messages)
            self._unsent_bytes += sum(map(len, messages))
        else:
            self._hall.byes[TOO_SLOW.code] += 1
            unsent.append(bye(TOO_SLOW))
            self.close()

    def close(self, code: int = NORMAL) -> None:
        if self._close_code is None:
            self._close_code = code
            self._start_writing()
            self._give_up_in(CLOSE_SECONDS)

    def abort(self) -> None:
        self._give_up_in(0)

    def beat(self) -> None:
        self._silent_beats += 1
        if self._pings and self._silent_beats > SILENT_BEATS_MAX:
            self._end(SILENT)

    def _give_up_in(self, seconds: float) -> None:
        if self._deadline is not None and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + seconds)

    def _start_writing(self) -> deque[bytes]:
        if self._unsent is None:
            self._unsent = deque()
            self._writer = asyncio.create_task(self._write(self._unsent))
        return self._unsent

    async def _write(self, unsent: deque[bytes]) -> None:
        with suppress(*_GONE):
            while unsent:
                message = unsent.popleft()
                self._unsent_bytes -= len(message)
                await self._socket.send({"type": "websocket.send", "text": message.decode()})
            if self._close_code is None:
                self._unsent = self._writer = None
                return
            await self._socket.close(self._close_code)
        self.close()

    async def _read(self) -> None:
        hall, frames, kibibytes = self._hall, 0, 0
        limit, bytes_max = (
            flood_limit(hall.settings, self._inputs_per_second),
            hall.settings.message_bytes_max,
        )
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            self._silent_beats = 0
            text = message.get("text")
            size = len(message["bytes"] if text is None else text.encode())
            if size > bytes_max:
                self.close(TOO_BIG)
            elif text is None:
                self._end(NOT_TEXT)
            elif self._close_code is None and self._conversation is not None:
                self._conversation.receive(text)
            frames, kibibytes = frames + 1, kibibytes + (size >> 10)
            if frames + kibibytes >= FRAMES_PER_TURN:
                if is_flood(limit, hall.clock, frames):
                    self._end(FLOOD)
                frames = kibibytes = 0
                await asyncio.sleep(REST_SECONDS)  # Messages that are waiting would be read without a pause.

    def _end(self, reason: Refused) -> None:
        if self._conversation is not None:
            self._conversation.end(reason)
        self.close()
