"""Bringing a stored room back to life: its snapshot, then the log after it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from operator import call

from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.hall.containment.meter import Meter
from playhall.storage.interface import Storage, StoredRoom

log = logging.getLogger("playhall")

ENTRIES_PER_TURN = 200  # Between them, other rooms get the event loop.


async def rebuild(
    storage: Storage, stored: StoredRoom, new_machine: Callable[[], Machine], meter: Meter | None = None
) -> tuple[Machine, int]:
    """The room, and how many bytes of log it took. Raises `ReplayError` if the log itself will not do."""
    step = call if meter is None else meter.step
    machine = step(new_machine)
    if stored.snapshot is not None:
        try:
            step(machine.restore, stored.snapshot)
        except ReplayError as error:
            log.info("%s/%s is rebuilt from its log. %s.", stored.record.game, stored.record.name, error)
            machine, stored = step(new_machine), StoredRoom(stored.record, None, [], more=True)
    log_bytes = await replay_onto(machine, entries_after_snapshot(storage, stored), meter)
    if not machine.seq:
        raise ReplayError("The log is empty.")
    return machine, log_bytes


async def entries_after_snapshot(storage: Storage, stored: StoredRoom) -> AsyncIterator[bytes]:
    for entry in stored.entries:
        yield entry
    if stored.more:
        async for entry in storage.stream_log(stored.record.id, stored.snapshot_seq + len(stored.entries)):
            yield entry


async def replay_onto(machine: Machine, entries: AsyncIterator[bytes], meter: Meter | None = None) -> int:
    """Returns their bytes."""
    log_bytes, step = 0, call if meter is None else meter.step
    async for stored in entries:
        step(machine.replay, read_entry(stored))
        log_bytes += len(stored)
        if meter is not None and meter.resting:
            await asyncio.sleep(meter.delay())
        elif machine.seq % ENTRIES_PER_TURN == 0:
            await asyncio.sleep(0)
    step(machine.resume)
    return log_bytes
