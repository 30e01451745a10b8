"""One WebSocket, and all that keeps its client from costing the others."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from playhall.core.declare.declarations import Refused
from playhall.hall.clock import Clock
from playhall.hall.hall import Hall
from playhall.hall.session import Peer, bye
from playhall.pacing import RateLimit
from playhall.protocol.frames import (
    BAD_TEXT,
    BINARY,
    CLOSE,
    NORMAL,
    PING,
    PONG,
    TEXT,
    BrokenFrame,
    FrameReader,
    frame,
)
from playhall.protocol.sharing import Shared
from playhall.server.websocket.heartbeat import Socket
from playhall.settings import Settings

CLOSE_SECONDS = 2.0
FRAMES_PER_TURN = 16  # After so many frames or KiB from one client at once, the others get the event loop.
# A real pause: a loop that never sleeps keeps the interpreter lock from the thread that commits.
REST_SECONDS = 0.002
FLOOD_FRAMES_MIN = 256  # A burst below this is never a flood, however low the limit is set.
TOO_SLOW = Refused("too_slow", "This connection fell too far behind.")
FLOOD = Refused("too_fast", "This connection sent far too many messages.")
SILENT = Refused("no_heartbeat", "Nothing came from this connection for too long.")
NOT_TEXT = Refused("bad_message", "Messages are JSON in text frames.")


def flood_limit(limits: Settings, inputs_per_second: float = 0.0) -> RateLimit:
    """A flood is twice the rate at which commands are refused, kept up for more than two seconds."""
    rate = 2 * (limits.commands_per_second + inputs_per_second)
    return RateLimit(rate, max(2 * rate, FLOOD_FRAMES_MIN))


def is_flood(limit: RateLimit, clock: Clock, frames: int) -> bool:
    """Count frames that have been read."""
    return not (limit.take(clock.now(), frames) or limit.take_spare(clock.recent_stall(), frames))


class Conversation(Protocol):
    """What a socket carries: a session, or a gateway in front of one."""

    def receive(self, data: bytes | str) -> None: ...

    def end(self, reason: Refused) -> None: ...

    def lost(self) -> None: ...


class Connection:
    """The transport's protocol and the conversation's peer.

    It writes without waiting, since an awaited send would let one slow reader stall a room.
    """

    __slots__ = (
        "_closing",
        "_conversation",
        "_counted",
        "_deflate",
        "_excused_bytes",
        "_flood_limit",
        "_frames",
        "_hall",
        "_inputs_per_second",
        "_last_shared",
        "_limits",
        "_open",
        "_outbox_bytes_max",
        "_reader",
        "_silent_beats",
        "_stuck_beats",
        "_transport",
        "_unsent_unless_read",
        "address",
    )

    def __init__(
        self,
        hall: Hall,
        limits: Settings,
        transport: asyncio.Transport,
        address: str,
        deflate: bool,
        open: "set[Socket]",
        inputs_per_second: float = 0.0,
    ) -> None:
        self.address = address
        self._hall = hall
        self._limits = limits
        self._inputs_per_second = inputs_per_second
        self._transport = transport
        self._deflate = deflate
        self._open = open
        self._outbox_bytes_max = limits.outbox_bytes_max
        self._reader: FrameReader | None = FrameReader(limits.message_bytes_max, deflate)
        self._conversation: Conversation | None = None
        self._last_shared: object = None
        self._closing = self._counted = False
        self._frames = self._silent_beats = self._stuck_beats = 0
        self._excused_bytes = 0  # The largest write since nothing was unsent, such as a large welcome.
        self._unsent_unless_read = 0  # The unsent bytes at the last beat, and all that was written since.
        self._flood_limit: RateLimit | None = None  # Made when it is first needed.

    def start(self, begin: Callable[[Peer], Conversation]) -> None:
        self._transport.set_protocol(self)  # type: ignore[arg-type]  # A compiled class cannot inherit it.
        self._transport.resume_reading()
        self._open.add(self)
        try:
            self._hall.admission.connect(self.address)
            self._counted = True
            self._conversation = begin(self)
        except Refused as refusal:
            # It is still read until the client closes it: unread input would reset it, and lose the bye.
            self._hall.byes[refusal.code] += 1
            self.send(bye(refusal))
            self.close()

    def send(self, *messages: bytes) -> None:
        frames = b""
        for message in messages:
            frames += self._frame_shared(message) if type(message) is Shared else frame(TEXT, message)
        self._write(frames)

    def close(self, code: int = NORMAL) -> None:
        if self._closing:
            return
        self._closing = True
        if not self._transport.is_closing():
            self._transport.write(frame(CLOSE, code.to_bytes(2)))
        # A client that never reads would otherwise keep its unsent bytes here for ever.
        asyncio.get_running_loop().call_later(CLOSE_SECONDS, self.abort)

    def abort(self) -> None:
        self._transport.abort()

    def beat(self) -> None:
        """Ping a socket that was silent for a whole beat, and close one that then stays so for another."""
        unsent = self._transport.get_write_buffer_size()
        read, self._unsent_unless_read = unsent < self._unsent_unless_read, unsent
        if unsent and read:  # A ping would wait behind what it is still taking in.
            self._silent_beats = 0
        self._stuck_beats = self._stuck_beats + 1 if unsent > self._outbox_bytes_max and not read else 0
        if self._stuck_beats > 1:
            self._end(TOO_SLOW)
        self._silent_beats += 1
        if self._silent_beats == 2:
            self._write(frame(PING, b""))
        elif self._silent_beats > 2:
            self._end(SILENT)

    def _frame_shared(self, message: Shared) -> bytes:
        if not self._deflate or len(message) < message.stream.from_bytes:
            return message.plain
        compressed = message.compressed or message.compress()
        if message.follows is not self._last_shared and message.follows is not None:
            message.stream.last = None
            return message.plain
        self._last_shared = message.mark
        return compressed

    def _write(self, frames: bytes) -> None:
        transport = self._transport
        if self._closing or transport.is_closing():
            return
        unsent, size = transport.get_write_buffer_size(), len(frames)
        if unsent == 0 or unsent - self._excused_bytes <= self._outbox_bytes_max:
            if unsent == 0 or size > self._excused_bytes:
                self._excused_bytes = size
            self._unsent_unless_read += size
            transport.write(frames)
        else:
            self._hall.byes[TOO_SLOW.code] += 1
            transport.write(frame(TEXT, bye(TOO_SLOW)))
            self.close()

    def data_received(self, data: bytes) -> None:
        if self._reader is not None:
            self._reader.feed(data)
            self._read_frames()

    def _read_frames(self) -> None:
        count = 0
        try:
            while self._reader is not None and (read := self._reader.read()) is not None:
                self._handle(read[0], read[1])
                self._silent_beats = 0
                self._frames += 1
                if self._frames == FRAMES_PER_TURN:
                    self._meter()
                count += 1 + (len(read[1]) >> 10)
                if count >= FRAMES_PER_TURN:
                    self._transport.pause_reading()
                    # What is only thrown away is read slowly.
                    rest = 5 * REST_SECONDS if self._closing else REST_SECONDS
                    asyncio.get_running_loop().call_later(rest, self._read_on)
                    break
        except BrokenFrame as broken:
            self._hang_up(broken.close_code)

    def _read_on(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()
            self._read_frames()

    def _handle(self, opcode: int, payload: bytes) -> None:
        if opcode == TEXT:
            try:
                text = payload.decode()
            except UnicodeDecodeError:
                raise BrokenFrame(BAD_TEXT) from None
            if not self._closing and self._conversation is not None:
                self._conversation.receive(text)
        elif opcode == PING:
            self._write(frame(PONG, payload))
        elif opcode == BINARY:
            self._end(NOT_TEXT)
        elif opcode == CLOSE:
            self._hang_up(NORMAL)
            self._transport.close()

    def _meter(self) -> None:
        self._frames = 0
        if self._flood_limit is None:
            self._flood_limit = flood_limit(self._limits, self._inputs_per_second)
        if is_flood(self._flood_limit, self._hall.clock, FRAMES_PER_TURN):
            self._end(FLOOD)

    def _end(self, reason: Refused) -> None:
        if self._conversation is not None:
            self._conversation.end(reason)
        self.close()

    def _hang_up(self, code: int) -> None:
        """Nothing more can be read, so the client's close frame is not waited for."""
        self.close(code)
        self._forget()
        if not self._transport.is_closing():
            self._transport.write_eof()

    def _forget(self) -> None:
        conversation, self._conversation, self._reader = self._conversation, None, None
        if conversation is not None:
            conversation.lost()

    def connection_lost(self, error: Exception | None) -> None:
        self._closing = True
        self._open.discard(self)
        if self._counted:
            self._hall.admission.disconnect(self.address)
        self._forget()

    def eof_received(self) -> None:
        self.close()

    def pause_writing(self) -> None:
        """`_write` watches the unsent bytes itself."""

    def resume_writing(self) -> None:
        pass
