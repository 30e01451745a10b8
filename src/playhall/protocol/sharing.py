"""Framing and compressing a room's tick once, however many connections it goes to.

A tick repeats most of the one before, so a room compresses its ticks as one stream. All else that a
client gets is uncompressed, which leaves its inflater's window equal to that stream, and keeps secrets
out of the compressor. A connection that missed the previous tick gets the plain frame, and the stream
then starts afresh so that it can join in.

In a game with a fixed step, each player has such a stream, which holds nothing but their own ticks.
"""

import zlib

from playhall.protocol.frames import COMPRESSED, FLUSH_MARK, TEXT, frame

COMPRESS_FROM_BYTES = 256
STEPS_FROM_BYTES = 64  # A fixed step's updates are short, and nearly the same each time.
STEPS_LEVEL = 6  # For so short a message, a closer search costs no more.
_LEVEL, _WINDOW_BITS, _MEMORY_LEVEL = 4, 13, 4  # About 50 KiB for a room, once it has a tick that long.


class Stream:
    __slots__ = ("_compressor", "_level", "from_bytes", "last")

    def __init__(self, from_bytes: int = COMPRESS_FROM_BYTES, level: int = _LEVEL) -> None:
        self._level = level
        self.from_bytes = from_bytes  # Shorter messages go plain.
        self.last: object = None  # Stands for the latest message; None to start afresh.

    def compress(self, message: bytes) -> bytes:
        if self.last is None:
            self._compressor = zlib.compressobj(self._level, zlib.DEFLATED, -_WINDOW_BITS, _MEMORY_LEVEL)
        self.last = object()
        compressed = self._compressor.compress(message) + self._compressor.flush(zlib.Z_SYNC_FLUSH)
        return compressed[: -len(FLUSH_MARK)]


class Shared(bytes):
    """A message that goes to a whole room. A peer that knows nothing of streams sees only its bytes."""

    stream: Stream
    plain: bytes
    compressed: bytes | None = None
    follows: object = None  # What a connection must have had last, to inflate `compressed`.
    mark: object = None  # What it has had last afterwards.

    def compress(self) -> bytes:
        """Called when it is first sent, so that what a failed commit held back never enters the stream."""
        self.follows = self.stream.last
        self.compressed = frame(TEXT | COMPRESSED, self.stream.compress(self))
        self.mark = self.stream.last
        return self.compressed


def share(message: bytes, stream: Stream) -> Shared:
    shared = Shared(message)
    shared.stream, shared.plain = stream, frame(TEXT, message)
    return shared
