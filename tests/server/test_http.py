"""HTTP's limits and errors, and the opening and closing handshakes of RFC 6455, on a bare socket."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys

import pytest

from playhall.games import scavenger, tictactoe
from playhall.server.http import protocol
from playhall.server.http.limits import OpenConnections
from playhall.server.open_files import OpenFiles
from playhall.settings import Settings
from tests.support.application import application, application_port

HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
ROOM = "/v1/rooms/scavenger/den"


@pytest.fixture
async def connect():
    async with application_port([tictactoe.game, scavenger.game], hello_seconds=60) as port:
        with contextlib.ExitStack() as opened:

            async def connect():
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                opened.callback(writer.close)
                return reader, writer

            yield connect


async def ask(stream, path, headers=None, method="GET"):
    """The answer's status and headers. Its body is left to read."""
    reader, writer = stream
    lines = "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
    writer.write(f"{method} {path} HTTP/1.1\r\nHost: here\r\n{lines}\r\n".encode())
    first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    return int(first.split()[1]), {name.lower(): value for name, value in (s.split(": ", 1) for s in rest)}


async def closed(reader):
    with contextlib.suppress(ConnectionError):
        await reader.read()
    return True


async def test_a_handshake_is_answered_with_the_digest_of_its_key(connect):
    status, headers = await ask(await connect(), ROOM, HANDSHAKE | {"Cookie": "name=José"})
    assert (status, headers["sec-websocket-accept"]) == (101, "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")


@pytest.mark.parametrize(
    "wrong",
    [
        {"Sec-WebSocket-Version": "12"},
        {"Sec-WebSocket-Version": "8"},
        {"Sec-WebSocket-Key": "é" * 24},
        {"Sec-WebSocket-Key": "c2hvcnQ="},
        {"sec-websocket-key": HANDSHAKE["Sec-WebSocket-Key"]},
        {"Connection": "close"},
    ],
)
async def test_a_wrong_handshake_is_told_the_version(connect, wrong, caplog):
    stream = await connect()
    status, headers = await ask(stream, ROOM, HANDSHAKE | wrong)
    assert (status, headers["sec-websocket-version"]) == (400, "13")
    assert json.loads(await stream[0].read())["code"] == "bad_request"
    assert not caplog.messages


async def test_only_a_get_to_a_socket_address_is_upgraded(connect):
    head = await connect()
    assert ((await ask(head, ROOM, HANDSHAKE, "HEAD"))[0], await head[0].read()) == (400, b"")
    assert (await ask(await connect(), ROOM, HANDSHAKE, "POST"))[0] == 405
    assert (await ask(await connect(), "/v1/nowhere", HANDSHAKE))[0] == 404
    assert (await ask(await connect(), ROOM, HANDSHAKE | {"Content-Length": "3"}))[0] == 400


@pytest.mark.parametrize(
    ("payload", "answer"),
    [
        (b"", 1000),
        (b"\x03", 1002),
        ((1000).to_bytes(2) + b"\xff", 1007),
        *((code.to_bytes(2) + "adiós".encode(), 1000) for code in (1000, 1001, 1011, 3000, 4999)),
        *((code.to_bytes(2), 1002) for code in (0, 999, 1004, 1005, 1006, 1015, 2999, 5000)),
    ],
)
async def test_a_close_frame_is_checked(connect, payload, answer):
    reader, writer = stream = await connect()
    await ask(stream, ROOM, HANDSHAKE)
    writer.write(bytes([0x88, 0x80 | len(payload)]) + bytes(4) + payload)
    assert await reader.read() == b"\x88\x02" + answer.to_bytes(2)


WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)"


@pytest.mark.parametrize(
    ("agent", "compressed"),
    [
        (f"Mozilla/5.0 (Macintosh) {WEBKIT} Version/18.1 Safari/605.1.15", False),
        (f"Mozilla/5.0 (iPhone) {WEBKIT} CriOS/131.0 Mobile/15E148 Safari/604.1", False),
        (f"Mozilla/5.0 (iPad) {WEBKIT} Mobile/15E148", False),
        ("Mozilla/5.0 (Android) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0 Safari/537.36", True),
        ("Mozilla/5.0 (Macintosh) Gecko/20100101 Firefox/133.0", True),
    ],
)
async def test_safari_and_ios_get_no_compression(connect, agent, compressed):
    offer = {"Sec-WebSocket-Extensions": "permessage-deflate", "User-Agent": agent}
    status, headers = await ask(await connect(), ROOM, HANDSHAKE | offer)
    assert (status, "sec-websocket-extensions" in headers) == (101, compressed)


async def test_a_request_that_never_ends_is_cut_off_but_a_websocket_is_not(connect, monkeypatch):
    socket = await connect()
    kept_alive = await connect()
    monkeypatch.setattr(protocol, "IDLE_HTTP_SECONDS", 0.3)
    # The second request comes with the first, so the socket is open before its time is up.
    socket[1].write(b"HEAD /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
    assert (await ask(socket, ROOM, HANDSHAKE))[0] == 200
    assert b" 101 " in await socket[0].readuntil(b"\r\n\r\n")
    await ask(kept_alive, "/healthz")
    silent, dripping = await connect(), await connect()
    for reader, writer in (dripping, kept_alive):
        writer.write(b"GET / HTTP/1.1\r\nX: ")
        ending = asyncio.create_task(closed(reader))
        while not (await asyncio.wait([ending], timeout=0.05))[0]:
            writer.write(b"x")
    assert await closed(silent[0])
    socket[1].write(b"\x89\x80" + bytes(4))
    assert await socket[0].readexactly(2) == b"\x8a\x00"


async def test_a_head_has_a_limited_size(connect):
    assert (await ask(await connect(), "/healthz", {"Cookie": "x" * 8000}))[0] == 200
    assert (await ask(await connect(), "/healthz", {"Cookie": "x" * 9000}))[0] == 400
    assert (await ask(await connect(), "/healthz?" + "x" * 9000))[0] == 400
    assert (await ask(await connect(), "/healthz", {f"X-{n}": "x" for n in range(200)}))[0] == 400
    reader, writer = await connect()
    writer.write(b"GET / HTTP/1.1\r\nX: " + b"x" * protocol.HEAD_BYTES_MAX)
    assert (await reader.read()).startswith(b"HTTP/1.1 400")


async def test_a_body_is_limited_in_time_and_in_size_even_with_no_stated_length():
    async def body(piece):
        yield piece
        await asyncio.Event().wait()

    for piece, seconds, expected in ((b"{", 0.1, (408, "no_hello")), (b" " * 20_000, 60, (413, "too_large"))):
        async with application([tictactoe.game], hello_seconds=seconds) as site:
            response = await site.post("/v1/rooms/tictactoe", data=body(piece))
            assert (response.status, (await response.json())["code"]) == expected


async def test_errors_are_json_under_v1_and_text_elsewhere():
    async with application([tictactoe.game]) as site:
        for path in ("/v1/nowhere", "/v1/games/", "/v1/replays/tictactoe/den/match/1"):
            assert await (await site.get(path)).json() == {"code": "not_found", "message": "404: Not Found"}
        wrong = await site.post("/v1/games")
        assert (wrong.status, wrong.headers["Allow"]) == (405, "GET,HEAD")
        assert (await wrong.json())["code"] == "method_not_allowed" and "Date" in wrong.headers
        assert await (await site.get("/nowhere")).text() == "404: Not Found"
        async with site.ws_connect("/v1/rooms/tictactoe/a%2Fb") as socket:
            assert (await socket.receive_json())["code"] == "bad_room_name"


async def test_requests_are_limited_by_address_but_not_on_loopback_or_for_health():
    async with application([tictactoe.game], proxy=["127.0.0.1"], requests_per_address_per_minute=3) as site:

        async def statuses(path, address):
            return [(await site.get(path, headers={"X-Forwarded-For": address})).status for _ in range(5)]

        assert await statuses("/", "192.0.2.1") == [200, 200, 200, 429, 429]
        refused = await site.get("/v1/games", headers={"X-Forwarded-For": "192.0.2.1"})
        assert ((await refused.json())["code"], refused.headers["Retry-After"]) == ("too_many_requests", "1")
        assert await statuses("/healthz", "192.0.2.1") == await statuses("/", "127.0.0.1") == [200] * 5
        assert (await statuses("/", "192.0.2.2"))[0] == 200


async def test_a_school_of_200_can_load_a_game_within_the_defaults():
    async with application([tictactoe.game]) as site:
        files = len(re.findall('(?:href|src)="static/', await (await site.get("/play/tictactoe")).text()))
    # The lobby, the queue and the room, each with a few requests of its own; six connections a browser.
    assert 200 * (files + 3 * 10) <= Settings().requests_per_address_per_minute
    assert Settings().http_connections_per_address_max >= 200 * 6


async def test_open_connections_are_limited_by_address_until_they_end_or_upgrade(monkeypatch):
    counted = OpenConnections(Settings(proxy=["10.0.0.1"], http_connections_per_address_max=1), OpenFiles())
    assert all(counted.enter(peer, 0) for peer in 3 * ["10.0.0.1", "::1"])
    monkeypatch.setattr(protocol.HttpProtocol, "_peer", "192.0.2.1")
    async with application_port([scavenger.game], counted=counted) as port:
        first, second = [await asyncio.open_connection("127.0.0.1", port) for _ in range(2)]
        assert await closed(second[0])
        assert (await ask(first, ROOM, HANDSHAKE))[0] == 101
        third = await asyncio.open_connection("127.0.0.1", port)
        assert (await ask(third, "/healthz"))[0] == 200
        for _, writer in (first, second, third):
            writer.close()


def test_the_server_does_not_load_aiohttp():
    code = "import sys, playhall.cli.serve, playhall.cli.dev; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
