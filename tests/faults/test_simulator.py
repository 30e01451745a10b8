"""Seeded fault simulations. `--seeds 100000` runs more, and `--first-seed N --seeds 1` repeats one."""

import logging
from collections import Counter

import pytest

from playhall.core.run import receipts
from playhall.hall.rooms import journal, table
from playhall.hall.rooms.outbox import Outbox
from playhall.hall.rooms.pending import PendingCommit
from tests.faults.fakes import COMMIT_FAULTS
from tests.faults.simulation import simulate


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
        assert expected | {"acknowledged", "too_loud", "storage_unavailable"} <= set(events)


def test_it_notices_a_server_that_forgets_what_it_applied(monkeypatch):
    monkeypatch.setattr(receipts, "IDS_PER_TAB", 0)
    with pytest.raises(AssertionError, match="logged 2 times"):
        run_seeds(0, 50)


def test_it_notices_a_server_that_answers_before_it_stores(monkeypatch):
    class HastyOutbox(Outbox):
        def broadcast(self, *arguments):
            held, self.held = self.held, PendingCommit()
            super().broadcast(*arguments)
            self.release(self.held)
            self.held = held

    monkeypatch.setattr(table, "Outbox", HastyOutbox)
    with pytest.raises(AssertionError):
        run_seeds(0, 5)
