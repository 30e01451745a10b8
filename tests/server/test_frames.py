"""The server's own WebSocket framing, against frames built here and against aiohttp's client."""

import asyncio
import json
import zlib
from random import Random

import pytest

from playhall.protocol import frames
from playhall.protocol.frames import BINARY, COMPRESSED, FINAL, FRAGMENT, PING, TEXT, BrokenFrame, FrameReader
from tests.support.server import Server
from tests.support.wire import Wire

LIMIT = 70_000
GAMES = ("bench/games/crowd.py", "bench/games/turns.py")


def sent(first, payload=b"", mask=b"\x81\x00\xfe\x07"):
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2) if size < 2**16 else None
    masked = bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))
    return bytes([first]) + (length or b"\xff" + size.to_bytes(8)) + mask + masked


def deflated(message):
    compressor = zlib.compressobj(wbits=-15)
    return (compressor.compress(message) + compressor.flush(zlib.Z_SYNC_FLUSH))[:-4]


def read_all(pieces, deflate=True):
    reader, found = FrameReader(LIMIT, deflate), []
    for piece in pieces:
        reader.feed(piece)
        found += iter(reader.read, None)
    return [message for message in found if message[0] != FRAGMENT]


@pytest.mark.parametrize("seed", range(20))
def test_messages_arrive_whole_however_they_are_fragmented_compressed_and_cut(seed):
    random, wire, expected = Random(seed), b"", []
    for size in random.choices([0, 1, 3, 4, 125, 126, 127, 500, 65535, 65536], [9] * 8 + [1, 1], k=12):
        opcode, message = random.choice([TEXT, TEXT, BINARY]), random.randbytes(size)
        first, rest = (opcode | COMPRESSED, deflated(message)) if random.random() < 0.3 else (opcode, message)
        while random.random() < 0.4:
            cut = random.randint(0, len(rest))
            wire += sent(first, rest[:cut], random.randbytes(4)) + sent(FINAL | PING, b"between")
            expected.append((PING, b"between"))
            first, rest = FRAGMENT, rest[cut:]
        wire += sent(FINAL | first, rest, random.choice([bytes(4), random.randbytes(4)]))
        expected.append((opcode, message))
    pieces, at = [], 0
    while at < len(wire):
        pieces.append(wire[at : (at := at + random.choice([1, 1, 2, 5, 3000]))])
    assert read_all(pieces) == read_all([wire]) == expected


BROKEN = {
    "unmasked": (b"\x81\x02hi", 1002),
    "unknown opcode": (sent(FINAL | 3), 1002),
    "unknown control opcode": (sent(FINAL | 11), 1002),
    "reserved bit": (sent(FINAL | 0x20 | TEXT), 1002),
    "stray fragment": (sent(FINAL | FRAGMENT), 1002),
    "message in a message": (sent(TEXT) + sent(FINAL | TEXT), 1002),
    "compressed continuation": (sent(TEXT) + sent(FINAL | COMPRESSED), 1002),
    "fragmented ping": (sent(PING), 1002),
    "long ping": (sent(FINAL | PING, bytes(126)), 1002),
    "not deflate": (sent(FINAL | COMPRESSED | TEXT, b"\xff\xff\xff"), 1002),
    "huge header alone": (b"\x81\xff" + b"\xff" * 8 + bytes(4), 1009),
    "long in fragments": (sent(TEXT, bytes(LIMIT)) + sent(FRAGMENT, b"x"), 1009),
    "far too long once inflated": (sent(FINAL | COMPRESSED | TEXT, deflated(bytes(50 * LIMIT))), 1009),
    "long once inflated": (sent(FINAL | COMPRESSED | TEXT, deflated(bytes(LIMIT + 1))), 1009),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_frame_gets_its_close_code(name):
    with pytest.raises(BrokenFrame) as raised:
        read_all([BROKEN[name][0]])
    assert raised.value.close_code == BROKEN[name][1]


def test_compression_must_have_been_agreed():
    with pytest.raises(BrokenFrame):
        read_all([sent(FINAL | COMPRESSED | TEXT, deflated(b"hi"))], deflate=False)


def test_each_length_takes_its_shortest_header():
    headers = [frames.frame(TEXT, bytes(size))[:-size] for size in (125, 126, 65535, 65536)]
    assert headers == [b"\x81\x7d", b"\x81\x7e\0\x7e", b"\x81\x7e\xff\xff", b"\x81\x7f\0\0\0\0\0\1\0\0"]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory, pytestconfig):
    with Server(
        tmp_path_factory.mktemp("crowd"), *(pytestconfig.rootpath / game for game in GAMES)
    ) as server:
        yield server


async def test_ticks_are_compressed_for_those_who_ask_and_latecomers_keep_in_step(http, crowd, room_name):
    wires, where = [], {}
    for step in range(8):
        for compress in (15, 15, 15, 0):
            wire = await Wire.open(http, crowd, f"/v1/rooms/crowd/{room_name}", compress=compress)
            assert wire.socket.compress == compress
            await wire.hello()
            await wire.expect("welcome")
            wires.append(wire)
        for turn in range(3):
            for number, wire in enumerate(wires):
                x, y = where[wire.you] = [number, 3 * step + turn]
                await wire.socket.send_json({"t": "command", "name": "Move", "args": {"x": x, "y": y}})
            for wire in wires:
                await wire.until(lambda state: state["crowd"]["at"] == where)


async def test_a_game_without_ticks_is_not_compressed(http, crowd, room_name):
    wire = await Wire.open(http, crowd, f"/v1/rooms/turns/{room_name}", compress=15)
    assert wire.socket.compress == 0


async def test_a_plain_request_to_a_socket_address_is_told_so(http, crowd):
    async with http.get(f"{crowd.url}/v1/rooms/crowd/plain") as response:
        assert response.status == 400 and "WebSocket" in await response.text()


@pytest.mark.parametrize(
    ("last", "code"),
    [(sent(FINAL | TEXT, b'"\xff"'), 1007), (b"\x81\x00", 1002), (sent(FINAL | frames.CLOSE), 1000)],
)
async def test_the_server_hangs_up_after_its_close_frame(crowd, room_name, last, code):
    reader, writer = await asyncio.open_connection("127.0.0.1", crowd.port)
    writer.write(
        f"GET /v1/rooms/crowd/{room_name} HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: cGxheWhhbGwtYmVuY2gtMQ==\r\n\r\n".encode()
    )
    assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 101")
    hello = json.dumps({"t": "hello", "tab": "raw"}).encode()
    writer.write(sent(TEXT, hello[:9]) + sent(FINAL | PING, b"there?") + sent(FINAL | FRAGMENT, hello[9:]))
    assert (await reader.readuntil(b'"welcome"')).startswith(b"\x8a\x06there?")
    writer.write(last)
    assert (await reader.read()).endswith(b"\x88\x02" + code.to_bytes(2))
    writer.close()
    assert "Traceback" not in crowd.output
