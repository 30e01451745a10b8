"""Bringing a stored room back to life: its snapshot, then the log after it."""

import asyncio
import logging
from collections.abc import Callable

from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.storage.interface import Storage, StoredRoom

log = logging.getLogger("playhall")

ENTRIES_PER_TURN = 200  # Between them, other rooms get the event loop.


async def rebuild(
    storage: Storage, stored: StoredRoom, new_machine: Callable[[], Machine]
) -> tuple[Machine, int]:
    """The room, and how many bytes of log it took. Raises `ReplayError` if the log itself will not do."""
    entries = stored.entries
    if stored.snapshot is not None:
        machine = new_machine()
        try:
            machine.restore(stored.snapshot)
        except ReplayError as error:
            log.info("%s/%s is rebuilt from its log. %s.", stored.record.game, stored.record.name, error)
            entries = await storage.read_log(stored.record.id)
        else:
            return await replay_onto(machine, entries), sum(map(len, entries))
    if not entries:
        raise ReplayError("The log is empty.")
    return await replay_onto(new_machine(), entries), sum(map(len, entries))


async def replay_onto(machine: Machine, entries: list[bytes]) -> Machine:
    for count, stored in enumerate(entries, 1):
        machine.replay(read_entry(stored))
        if count % ENTRIES_PER_TURN == 0:
            await asyncio.sleep(0)
    machine.resume()
    return machine
