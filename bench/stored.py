"""What a full data folder costs: starting the server, and opening a room with a long log."""

import asyncio
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import aiohttp

from bench.games.turns import game
from bench.loads import Figures
from bench.servers import Failed, game_file, scratch_folder, serving
from playhall.core.declare.codec import encode
from playhall.core.members.membership import Connect, CreateRoom, Profile
from playhall.core.run.machine import Machine
from playhall.core.run.transition import Transition
from playhall.hall.rooms.journal import SNAPSHOT_AFTER_BYTES
from playhall.storage.interface import RoomRecord, RoomWrite
from playhall.storage.sqlite.storage import SqliteStorage

PLAYERS = ("first", "second")
WRITES_PER_COMMIT = 2000

folders = ExitStack()  # Each is filled once, and kept until this is closed.


@dataclass(frozen=True)
class Startup:
    rooms: int

    def __call__(self, contender: str, seconds: float) -> Figures:
        """Serves the bundled games, as a host would."""
        with serving(contender, data=_filled(_many_rooms, self.rooms)) as server:
            asked = time.perf_counter()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(f"http://127.0.0.1:{server.port}/healthz").close()
            return {"ms": 1000 * (server.startup_seconds + time.perf_counter() - asked)}


@dataclass(frozen=True)
class Opening:
    actions: int

    def __call__(self, contender: str, seconds: float) -> Figures:
        arguments = [game_file("turns"), f"--log-entries-max={10 * self.actions}"]
        with serving(contender, arguments, data=_filled(_long_log, self.actions)) as server:
            return {"ms": 1000 * asyncio.run(self._time_to_welcome(server.port))}

    async def _time_to_welcome(self, port: int) -> float:
        async with aiohttp.ClientSession() as http:
            started = time.perf_counter()
            async with http.ws_connect(f"http://127.0.0.1:{port}/v1/rooms/turns/room-0") as socket:
                await socket.send_json({"t": "hello", "tab": "bench"})
                welcome = await socket.receive_json(timeout=120)
                elapsed = time.perf_counter() - started
        if welcome["t"] != "welcome" or welcome["state"]["board"]["turn"] != self.actions:
            raise Failed(f"The room did not open at turn {self.actions}: {welcome}")
        return elapsed


@cache
def _filled(writes_of: Callable[[int], Iterator[RoomWrite]], size: int) -> Path:
    folder = folders.enter_context(scratch_folder())

    async def fill() -> None:
        storage, writes = SqliteStorage(folder, survive_power_cut=False), writes_of(size)
        while batch := list(islice(writes, WRITES_PER_COMMIT)):
            await storage.commit(batch, 0.0)
        await storage.close()

    asyncio.run(fill())
    return folder


def play(moves: int) -> Iterator[tuple[Machine, bytes]]:
    """The entries of a real game, each with the machine that has just made it."""

    def complain(message: str, error: BaseException | None) -> None:
        raise Failed(message) from error

    def logged(transition: Transition | None) -> tuple[Machine, bytes]:
        assert transition is not None and transition.entry is not None
        return machine, transition.entry

    machine = Machine(game, Random(0), complain)
    yield logged(machine.server_command(CreateRoom(), 0.0))
    for player in PLAYERS:
        yield logged(machine.server_command(Connect(Profile(player)), 0.0))
    for turn in range(moves):
        args = b'{"cell":%d}' % (turn % 9)
        yield logged(machine.command(PLAYERS[turn % 2], "tab", turn // 2 + 1, "Place", args, 0.0))


def room_record(number: int) -> RoomRecord:
    return RoomRecord(number + 1, game.name, f"room-{number}", 0.0, True, False, None, time.time())


def _many_rooms(rooms: int) -> Iterator[RoomWrite]:
    entries = [entry for _, entry in play(7)]
    for number in range(rooms):
        yield RoomWrite(number + 1, 1, entries, room_record(number))


def _long_log(actions: int) -> Iterator[RoomWrite]:
    """The worst case: the last snapshot is as far from the end as the server lets it get."""
    yield RoomWrite(1, 1, [], room_record(0)._replace(hosted=True))
    snapshot = None
    for machine, entry in play(actions):
        left = actions - machine.state["board"].turn
        if snapshot is None and machine.seq > 3 and left * len(entry) <= SNAPSHOT_AFTER_BYTES:
            snapshot = machine.seq, encode(machine.snapshot())
        yield RoomWrite(1, machine.seq, [entry], snapshot=None if left else snapshot)
