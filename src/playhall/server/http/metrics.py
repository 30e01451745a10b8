"""Prometheus metrics. Most are read off the hall when they are asked for, so a command pays for none."""

import asyncio
from collections import Counter as Tally
from collections.abc import Iterator

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from playhall.hall.hall import Hall
from playhall.storage.interface import RoomWrite

LAG_PROBE_SECONDS = 0.25
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class _HallCollector(Collector):
    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    def collect(self) -> Iterator[Metric]:
        hall = self._hall
        for name, meaning, counts in (
            ("connections", "Open sessions.", Tally(session.game.name for session in hall.sessions)),
            ("rooms_loaded", "Rooms in memory.", Tally(key.game for key in hall.rooms)),
        ):
            by_game = GaugeMetricFamily(f"playhall_{name}", meaning, labels=["game"])
            for game in hall.games:
                by_game.add_metric([game], counts[game])
            yield by_game
        for name, meaning, value in (
            ("rooms_stored", "Rooms in storage.", hall.admission.stored_rooms),
            ("rooms_damaged", "Rooms whose log could not be read or replayed.", len(hall.damaged)),
            ("rooms_quarantined", "Rooms set aside because their code hung.", len(hall.quarantine.rooms)),
            ("storage_failing", "1 while commits fail.", hall.committer.failing),
        ):
            yield GaugeMetricFamily(f"playhall_{name}", meaning, value)
        byes = CounterMetricFamily("playhall_byes", "Connections that the server ended.", labels=["code"])
        for code, count in hall.byes.items():
            byes.add_metric([code], count)
        yield byes
        yield from self._of_jobs()
        yield from self._of_slow_rooms()

    def _of_jobs(self) -> Iterator[Metric]:
        scheduler = self._hall.scheduler
        waiting = GaugeMetricFamily("playhall_jobs_waiting", "Work that waits for a worker.", labels=["game"])
        failures = CounterMetricFamily("playhall_job_failures", "Attempts that failed.", labels=["game"])
        for game in self._hall.games:
            waiting.add_metric([game], scheduler.turns.waiting_of(game))
            failures.add_metric([game], scheduler.failures[game])
        yield from (waiting, failures)

    def _of_slow_rooms(self) -> Iterator[Metric]:
        """Only the last hundred such rooms have a label."""
        for name, meaning in (
            ("slow_steps", "Steps that held up every room."),
            ("stopped_steps", "Steps that passed the time limit."),
            ("slow_seconds", "The time that slow steps took."),
            ("delayed_writes", "Entries after which timers and jobs had to wait."),
            ("slowed_seconds", "The time for which the room was made to wait."),
        ):
            by_room = CounterMetricFamily(f"playhall_room_{name}", meaning, labels=["game", "room"])
            for key, excess in self._hall.meters.excesses.items():
                by_room.add_metric(key, getattr(excess, name))
            yield by_room


def metrics_app(hall: Hall) -> Starlette:
    registry = CollectorRegistry()
    registry.register(_HallCollector(hall))
    ProcessCollector(registry=registry)
    entries = Counter("playhall_log_entries", "Commands, timers and joins stored.", registry=registry)
    refusals = Counter("playhall_refusals", "Commands that a room refused.", ["game"], registry=registry)
    faults = Counter("playhall_game_errors", "Commands whose rules raised.", ["game"], registry=registry)
    commits = Histogram("playhall_commit_seconds", "One grouped commit.", buckets=_BUCKETS, registry=registry)
    lag = Histogram("playhall_loop_lag_seconds", "How late timers run.", buckets=_BUCKETS, registry=registry)

    def note_commit(writes: list[RoomWrite], seconds: float) -> None:
        entries.inc(sum(len(write.entries) for write in writes))
        commits.observe(seconds)

    async def probe_lag() -> None:
        while True:
            began = hall.now()
            await asyncio.sleep(LAG_PROBE_SECONDS)
            lag.observe(max(0, hall.now() - began - LAG_PROBE_SECONDS))

    async def metrics(request: Request) -> Response:
        return Response(generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    hall.committer.observers.append(note_commit)
    # A game may build its codes from what players type, so they would make a label without bounds.
    hall.refusal_observers.append(
        lambda room, session, message, refusal: (
            (faults if refusal.code == "game_error" else refusals).labels(room.key.game).inc()
        )
    )
    hall.spawn(probe_lag())
    return Starlette(routes=[Route("/metrics", metrics)])
