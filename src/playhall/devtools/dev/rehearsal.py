"""Replaying open rooms from their start through new rules, and finding where those first differ."""

from collections import Counter
from contextlib import suppress

from msgspec import Raw

from playhall.core.declare.codec import encode
from playhall.core.declare.game import Game
from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.devtools.dev.faults import Fault, authors_traceback
from playhall.replays.changes import Comparison, Difference, record, replaying_machine
from playhall.replays.history import Pace
from playhall.storage.interface import RoomRecord, Storage

# Checking a reducer for purity is many times slower than running it, so a long log gets a sample.
PURITY_CHECKS_PER_ACTION = 3

Recording = list[tuple[bytes, list[Raw]]]  # Each entry, with the patches that the old rules made of it.


class Rehearsal:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._machines: dict[int, Machine] = {}
        self._seen: Counter[str] = Counter()

    async def snapshot(self, storage: Storage, room: RoomRecord) -> tuple[int, bytes]:
        """The room under the new rules. A second call only replays what came since. Raises `Fault`."""
        machine = self._machines.setdefault(room.id, replaying_machine(self._game))
        try:
            async for stored in storage.stream_log(room.id, machine.seq):
                entry = read_entry(stored)
                names = [action.name for action in entry.actions]
                machine.check_purity = any(self._seen[name] < PURITY_CHECKS_PER_ACTION for name in names)
                self._seen.update(names)
                machine.replay(entry)
            snapshot = encode(machine.snapshot())
        except ReplayError as error:
            place = f"{error.action or 'The replay'} fails at log entry {error.seq} of the room {room.name}."
            raise Fault(place, authors_traceback(error.__cause__ or error), afresh=True) from None
        except (TypeError, ValueError) as error:
            raise Fault(f"The state of the room {room.name} cannot be stored.", str(error)) from None
        return machine.seq, snapshot


def record_log(game: Game, log: list[bytes]) -> Recording:
    machine, recording = replaying_machine(game), Recording()
    with suppress(ReplayError):
        for stored in log:
            recording.append((stored, record(machine, read_entry(stored))))
    return recording


async def first_change(game: Game, recording: Recording) -> Difference | None:
    comparison, pace = Comparison(replaying_machine(game)), Pace()
    with suppress(ReplayError):
        for stored, patches in recording:
            if difference := comparison.follow(read_entry(stored), patches):
                return difference
            await pace.breathe()
    return None
