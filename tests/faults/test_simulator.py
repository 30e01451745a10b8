"""Seeded fault simulations. `--seeds 100000` runs more, and `--first-seed N --seeds 1` repeats one."""

import logging
from collections import Counter

import pytest

from playhall.cluster.tunnel import Tunnel
from playhall.core.run import receipts
from playhall.hall.hall import Hall
from playhall.hall.matching import queue
from playhall.hall.rooms import journal, table
from playhall.hall.rooms.outbox import Outbox
from playhall.hall.rooms.pending import PendingCommit
from playhall.storage.interface import RoomKey
from playhall.storage.results import MemoryResults
from tests.faults.fakes import COMMIT_FAULTS
from tests.faults.scored import RESULT_FAULTS
from tests.faults.simulation import Broken, simulate


@pytest.fixture(autouse=True)
def quiet_log_and_early_snapshots(caplog, monkeypatch):
    caplog.set_level(logging.CRITICAL, "playhall")
    monkeypatch.setattr(journal, "SNAPSHOT_AFTER_BYTES", 2048)


def run_seeds(first, count):
    events = Counter()
    for seed in range(first, first + count):
        try:
            events += simulate(seed)
        except Exception as error:
            error.add_note(f"Repeat it with: pytest {__file__} --first-seed {seed} --seeds 1")
            raise
    return events


@pytest.mark.timeout(0)
def test_nothing_acknowledged_is_lost_or_doubled_and_every_client_converges(pytestconfig):
    count = pytestconfig.getoption("seeds")
    events = run_seeds(pytestconfig.getoption("first_seed"), count)
    if count >= 100:
        expected = {*COMMIT_FAULTS, "cut", "repeat", "crash", "deploy", "damaged snapshot", "roll-over"}
        expected |= {"hang", "partition", "lost envelope", "relayed", "matched"}
        expected |= {*RESULT_FAULTS, "hook fails", "result"}
        assert expected | {"acknowledged", "too_loud", "storage_unavailable"} <= set(+events)


class HastyOutbox(Outbox):
    def broadcast(self, *arguments):
        held, self.held = self.held, PendingCommit()
        super().broadcast(*arguments)
        self.release(self.held)
        self.held = held


async def create_room_hastily(hall, game, plan):
    room = hall.room(RoomKey(game.name, f"{hall.random.getrandbits(64):x}"), plan)
    await room.ready()
    return room.key.name


def accept_any_envelope(tunnel, seq, *rest, accept=Tunnel.accept):
    return accept(tunnel, tunnel._heard + 1, *rest)


def write_whatever_came_between(store, rows, if_version=None, counted=(), write=MemoryResults.write):
    return write(store, rows, None, counted)


@pytest.mark.parametrize(
    ("owner", "name", "bug", "invariant"),
    [
        (receipts, "IDS_PER_TAB", 0, "no command is applied twice"),
        (table, "Outbox", HastyOutbox, "nothing is sent before it is stored"),
        (Hall, "create_room", create_room_hastily, "a match is stored before it is told"),
        (queue, "match", lambda *_, **__: [], "the queue leaves no two waiting"),
        (
            queue,
            "match",
            lambda tickets, *_, **__: [(each,) for each in tickets],
            "a match seats its player and a rival",
        ),
        (MemoryResults, "write", write_whatever_came_between, "each result counts once"),
        (Tunnel, "accept", accept_any_envelope, "every command is answered"),
    ],
)
def test_each_planted_bug_trips_its_own_invariant(monkeypatch, owner, name, bug, invariant):
    monkeypatch.setattr(owner, name, bug)
    for seed in range(200):
        try:
            simulate(seed)
        except Broken as broken:
            if broken.invariant == invariant:
                return
    pytest.fail(f"No run broke it: {invariant}")
