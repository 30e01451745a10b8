"""The ledger game with a result for each line, and a faulty way to the result store."""

import asyncio
import importlib.util
from contextvars import ContextVar

from playhall import PlayhallResult, Result, Room, State
from playhall.storage.interface import StorageError

# A copy of the module, since other tests want the game without results.
_spec = importlib.util.find_spec("tests.support.ledger")
ledger = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(ledger)

RESULT_FAULTS = ("count fails before", "count fails after", "count crashes before", "count crashes after")
hook_of_run = ContextVar("hook_of_run")


class Line(State):
    label: str


class Lines(State):
    count: int = 0


results = ledger.game.results(Line)
results.leaderboard("lines", total=lambda result, player: 1)
profiles = results.profiles(Lines)


@profiles.reducer
def add_line(lines, result, player):
    return Lines(lines.count + 1)


@ledger.game.on
def score(room: Room, action: ledger.Paid):
    yield PlayhallResult({action.player: 1}, details=Line(room[ledger.book].recent[-1].split()[0]))


@ledger.game.hook
async def tell(result: Result[Line]):
    hook_of_run.get()(result)


class FaultyResults:
    """One server's slow handle on the store, so that the work of several nodes interleaves."""

    def __init__(self, store, random, pick_fault, crash, is_cut_off):
        self._store, self._random, self._pick_fault = store, random, pick_fault
        self._crash, self._is_cut_off = crash, is_cut_off

    async def _wait(self):
        await asyncio.sleep(self._random.choice((0.001, 0.01, 0.05)))
        if self._is_cut_off():
            raise StorageError("This server does not reach the database.")

    def __getattr__(self, name):
        async def read(*arguments, **options):
            await self._wait()
            return await getattr(self._store, name)(*arguments, **options)

        return read

    async def write(self, *arguments):
        fault = None if self._is_cut_off() else self._pick_fault(RESULT_FAULTS)
        if fault == "count crashes before":
            self._crash()
        await self._wait()
        if fault == "count fails before":
            raise StorageError("The disk is full.")
        written = await self._store.write(*arguments)
        if fault == "count crashes after":
            self._crash()
        await self._wait()
        if fault == "count fails after":
            raise StorageError("The disk did not answer.")
        return written
