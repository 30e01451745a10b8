"""WebSocket frames (RFC 6455) as a server reads and writes them, with permessage-deflate (RFC 7692)."""

import struct
import zlib

FRAGMENT, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
FINAL, COMPRESSED = 0x80, 0x40
NORMAL, PROTOCOL_ERROR, BAD_TEXT, TOO_BIG = 1000, 1002, 1007, 1009  # Close codes.
FLUSH_MARK = b"\x00\x00\xff\xff"  # Ends each compressed message, and is left out on the wire.

_SHORT_BYTES_MAX = 125  # What a length of one byte can say, and the limit of a control frame.
_STREAM_END = FLUSH_MARK + b"\x01" + FLUSH_MARK  # Then an empty block that says it is the last.
_from_bytes = int.from_bytes


def _header(kind: int, length: int) -> bytes:
    if length < 126:
        return bytes((FINAL | kind, length))
    if length < 65536:
        return struct.pack("!BBH", FINAL | kind, 126, length)
    return struct.pack("!BBQ", FINAL | kind, 127, length)


_TEXT_HEADERS = [_header(TEXT, length) for length in range(512)]


def frame(kind: int, payload: bytes) -> bytes:
    """One whole message. `kind` is an opcode, with `COMPRESSED` if the payload is."""
    length = len(payload)
    usual = kind == TEXT and length < len(_TEXT_HEADERS)
    return (_TEXT_HEADERS[length] if usual else _header(kind, length)) + payload


class BrokenFrame(Exception):
    def __init__(self, close_code: int) -> None:
        super().__init__(close_code)
        self.close_code = close_code


class FrameReader:
    """Takes a client's bytes in any pieces. It holds no more than it was fed and one message."""

    __slots__ = ("_at", "_begun", "_bytes", "_deflate", "_fragments", "_message_bytes_max")

    def __init__(self, message_bytes_max: int, deflate: bool) -> None:
        self._message_bytes_max = message_bytes_max
        self._deflate = deflate
        self._bytes = b""
        self._at = 0
        self._begun = 0  # The first byte of a message that is not finished.
        self._fragments = b""

    def feed(self, data: bytes) -> None:
        self._bytes = self._bytes[self._at :] + data if self._bytes else data
        self._at = 0

    def read(self) -> tuple[int, bytes] | None:
        """The next frame's opcode and message, or None until it has all come. Raises `BrokenFrame`.

        A frame that does not finish its message is an empty `FRAGMENT`.
        """
        data, at = self._bytes, self._at
        if len(data) < at + 2:
            return None
        first, second = data[at], data[at + 1]
        if second < 0x80:
            raise BrokenFrame(PROTOCOL_ERROR)  # A client must mask what it sends.
        length, start = second & 0x7F, at + 6
        if length > 125:
            start += 2 if length == 126 else 8
            if len(data) < start:
                return None
            length = min(_from_bytes(data[at + 2 : start - 4]), self._message_bytes_max + 126)
        usual = first == FINAL | TEXT and not self._begun and length <= self._message_bytes_max
        if not usual:
            self._check(first, length)
        end = start + length
        if len(data) < end:
            return None
        if end == len(data):
            self._bytes, self._at = b"", 0
        else:
            self._at = end
        payload = _unmasked(data, start, length)
        return (TEXT, payload) if usual else self._assemble(first, payload)

    def _check(self, first: int, length: int) -> None:
        opcode, reserved = first & 0x0F, first & 0x70
        if opcode in (CLOSE, PING, PONG):
            if reserved or not first & FINAL or length > _SHORT_BYTES_MAX:
                raise BrokenFrame(PROTOCOL_ERROR)
            return
        if self._begun:
            valid = opcode == FRAGMENT and not reserved
        else:
            valid = opcode in (TEXT, BINARY) and (not reserved or (reserved == COMPRESSED and self._deflate))
        if not valid:
            raise BrokenFrame(PROTOCOL_ERROR)
        if len(self._fragments) + length > self._message_bytes_max:
            raise BrokenFrame(TOO_BIG)

    def _assemble(self, first: int, payload: bytes) -> tuple[int, bytes]:
        if first & 0x0F >= CLOSE:
            if first & 0x0F == CLOSE and payload:
                _check_close(payload)
            return first & 0x0F, payload
        begun, message = self._begun or first, self._fragments + payload
        if not first & FINAL:
            self._begun, self._fragments = begun, message
            return FRAGMENT, b""
        self._begun, self._fragments = 0, b""
        return begun & 0x0F, self._inflate(message) if begun & COMPRESSED else message

    def _inflate(self, message: bytes) -> bytes:
        """Clients are asked to compress each message by itself, so a connection keeps no window."""
        try:
            if len(message) <= _SHORT_BYTES_MAX:  # Quicker, but unbounded: this much gives 130 kB at most.
                message = zlib.decompress(message + _STREAM_END, -zlib.MAX_WBITS, 256)
            else:
                inflater = zlib.decompressobj(-zlib.MAX_WBITS)
                message = inflater.decompress(message + FLUSH_MARK, self._message_bytes_max + 1)
        except zlib.error:
            raise BrokenFrame(PROTOCOL_ERROR) from None
        if len(message) > self._message_bytes_max:
            raise BrokenFrame(TOO_BIG)
        return message


def _check_close(payload: bytes) -> None:
    """A close frame that is not empty has a code that may be sent, and then a reason in UTF-8."""
    code = _from_bytes(payload[:2])
    if not (1000 <= code <= 1003 or 1007 <= code <= 1014 or 3000 <= code <= 4999):
        raise BrokenFrame(PROTOCOL_ERROR)
    try:
        payload[2:].decode()
    except UnicodeDecodeError:
        raise BrokenFrame(BAD_TEXT) from None


def _unmasked(data: bytes, start: int, length: int) -> bytes:
    if length > _SHORT_BYTES_MAX:  # As two long integers, which is quick without a compiler too.
        mask = (data[start - 4 : start] * (length // 4 + 1))[:length]
        return (_from_bytes(data[start : start + length]) ^ _from_bytes(mask)).to_bytes(length)
    plain = bytearray(length)
    for index in range(length):
        plain[index] = data[start + index] ^ data[start - 4 + (index & 3)]
    return bytes(plain)
