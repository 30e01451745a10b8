"""Framing and compressing a room's tick once, however many connections it goes to.

A tick repeats most of the one before, so a room compresses its ticks as one stream. All else that a
client gets is uncompressed, which leaves its inflater's window equal to that stream, and keeps secrets
out of the compressor. A connection that missed the previous tick gets the plain frame, and the stream
then starts afresh so that it can join in.

In a game with a fixed step, each player has such a stream, which holds nothing but their own ticks.
"""

import zlib

from playhall.protocol.frames import COMPRESSED, FLUSH_MARK, TEXT, frame

_LEVEL = 4


class Stream:
    __slots__ = ("_compressor", "_size", "from_bytes", "last")

    def __init__(self, personal: bool = False) -> None:
        """A room's takes about 50 KiB, once it has a message to compress.

        A player's own takes a third of that, or a step would spend its time waiting for memory. Their updates
        are short, and nearly the same each time.
        """
        self._size = (-11, 2) if personal else (-13, 4)  # zlib's window bits and memory level.
        self.from_bytes = 64 if personal else 256  # Shorter messages go plain.
        self.last: object = None  # Stands for the latest message; None to start afresh.

    def compress(self, message: bytes) -> bytes:
        if self.last is None:
            self._compressor = zlib.compressobj(_LEVEL, zlib.DEFLATED, *self._size)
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
