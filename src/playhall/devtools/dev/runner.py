"""The process that holds one version of the rules, and does as the supervisor asks."""

import asyncio
import logging
import os
import signal
import socket
import textwrap
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import playhall.social  # noqa: F401 Most games import it, so a spare process does while it waits.
from playhall.calls import Call
from playhall.core.declare.game import Game
from playhall.devtools.dev.channel import Channel
from playhall.devtools.dev.faults import Fault, authors_traceback, say
from playhall.devtools.dev.hosting import Handover, Hosting, open_storage
from playhall.devtools.dev.rehearsal import Recording, Rehearsal, first_change, record_log
from playhall.devtools.dev.sources import PinnedSources
from playhall.hall.jobs.pool import WorkerProcesses
from playhall.loading import GameNotFound, load_game
from playhall.server.process.running import run_loop
from playhall.settings import Settings
from playhall.storage.interface import RoomRecord, StorageError
from playhall.storage.sqlite.storage import SqliteStorage
from playhall.testing.checker.advice import advice_on
from playhall.testing.checker.report import TITLES
from playhall.testing.checker.unyielded import unyielded_actions

Defaults = Mapping[str, Mapping[str, Any]]


class Plan(NamedTuple):
    source: str
    folder: Path
    settings: Settings
    listener: socket.socket
    wishes: Connection  # To the supervisor: the author wants the rooms started afresh.
    defaults_for: Callable[[Settings, Sequence[Game]], Defaults]


class Runner:
    """Each public method is an order. Its arguments, result or `Fault` cross between the processes."""

    game: Game

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._sources = PinnedSources(plan.folder)
        self._hosting: Hosting | None = None

    async def load(self) -> str:
        self._sources.install()
        try:
            self.game = load_game(self._plan.source)
            self._unyielded = unyielded_actions(self.game, within=str(self._plan.folder))
        except GameNotFound as error:
            raise Fault("The rules could not be loaded.", str(error)) from None
        except BaseException as error:
            raise Fault("The rules could not be imported.", authors_traceback(error)) from None
        try:
            self._defaults = self._plan.defaults_for(self._plan.settings, [self.game])
        except Exception:
            raise Fault("A --set flag does not fit the game's settings.") from None
        self._rehearsal = Rehearsal(self.game)
        return self.game.name

    async def open_rooms(self) -> list[RoomRecord]:
        return [room.record for room in self._hosting.open_rooms()] if self._hosting else []

    async def rehearse(self, rooms: list[RoomRecord]) -> None:
        """Replay while the old rules still serve, so that players wait only for what comes meanwhile."""
        storage = SqliteStorage(self._plan.settings.data, read_only=True)
        try:
            for room in rooms:
                await self._rehearsal.snapshot(storage, room)
        finally:
            await storage.close()

    async def serve(self, handover: Handover, afresh: bool) -> list[RoomRecord]:
        """Returns the rooms that were carried over."""
        plan = self._plan
        handover.rooms = [room for room in handover.rooms if room.record.game == self.game.name]
        handover.unopened = [record for record in handover.unopened if record.game == self.game.name]
        storage = await open_storage(plan.settings, self._rehearsal, handover, afresh)
        workers = WorkerProcesses(self._sources.load)
        channel = Channel(self.game, plan.folder, lambda: plan.wishes.send(None))
        self._hosting = Hosting(self.game, storage, plan.settings, self._defaults, workers, channel)
        await self._hosting.start(plan.listener, handover)
        if self._unyielded:
            detail = "\n".join(f"{slip.traceback.strip()}: {slip.message}" for slip in self._unyielded)
            channel.complain("play", Fault(f"{TITLES['unyielded']}.", detail))
        for number, (title, text) in enumerate(advice_on(self.game)):
            channel.complain(f"advice {number}", Fault(title, textwrap.fill(text, 80)))
        return [room.record for room in handover.rooms]

    async def stop(self) -> Handover:
        hosting, self._hosting = self._hosting, None
        return await hosting.stop() if hosting else Handover()

    async def logs(self, rooms: list[RoomRecord]) -> dict[str, Recording]:
        storage = SqliteStorage(self._plan.settings.data, read_only=True)
        try:
            return {room.name: record_log(self.game, await storage.read_log(room.id)) for room in rooms}
        finally:
            await storage.close()

    async def compare(self, recordings: dict[str, Recording]) -> None:
        found = {name: await first_change(self.game, recording) for name, recording in recordings.items()}
        lines = [f"First difference in {name}: {change}" for name, change in found.items() if change]
        detail = "\n".join(lines) or ("Every step so far comes out the same." if found else "")
        if detail:
            say(detail)
        if self._hosting:
            self._hosting.channel.announce("Rules reloaded", detail)

    async def complain(self, source: str, fault: Fault) -> None:
        if self._hosting:
            self._hosting.channel.complain(source, fault)

    async def look_at_view(self) -> None:
        if self._hosting:
            await self._hosting.channel.look_at_view()


class _ToAuthor(logging.Handler):
    """A fault in the rules during play goes to the page as well as the terminal."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(logging.INFO)
        self._runner = runner
        self._loop = asyncio.get_running_loop()

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1] is not None:
            fault = Fault(record.getMessage(), authors_traceback(record.exc_info[1]))
            asyncio.run_coroutine_threadsafe(self._runner.complain("play", fault), self._loop)
        else:
            say(record.getMessage())


def main(plan: Plan, orders: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the supervisor's to handle.
    run_loop(_obey(plan, orders))
    os._exit(0)  # Threads that a game has started must not keep an old version alive.


async def _obey(plan: Plan, orders: Connection) -> None:
    runner, loop = Runner(plan), asyncio.get_running_loop()
    log = logging.getLogger("playhall")
    log.addHandler(_ToAuthor(runner))
    log.propagate = False
    inbox: asyncio.Queue[Call[Any] | None] = asyncio.Queue()

    def read_orders() -> None:
        with suppress(EOFError, OSError):
            while True:
                loop.call_soon_threadsafe(inbox.put_nowait, orders.recv())
        loop.call_soon_threadsafe(inbox.put_nowait, None)

    threading.Thread(target=read_orders, daemon=True).start()
    while order := await inbox.get():
        try:
            answer = await order.on(runner)
        except (Fault, StorageError) as error:
            answer = error
        with suppress(OSError):
            orders.send(answer)
    await runner.stop()
