"""Faults done to three real nodes, PostgreSQL and Redis, under load and at the default lease time."""

import asyncio
import signal
import time
from collections import Counter
from contextlib import AsyncExitStack
from itertools import count

import pytest

from playhall import Refused
from playhall.settings import Settings
from tests.cluster.nodes import PATIENCE_SECONDS, until
from tests.server.test_queue import line_up
from tests.support.ledger import Write, book
from tests.support.services import sql
from tests.support.wire import Wire

LEASE_SECONDS = Settings().lease_seconds


class Load:
    """Three rooms, one hosted by each node. Each has a player on every node, who keeps writing."""

    def __init__(self, cluster, name):
        self.cluster = cluster
        self.rooms = {f"{name}-{number}": [] for number in range(3)}
        self.dialled = {}
        self.acknowledged = {room: Counter() for room in self.rooms}
        self._numbers = count()
        self._busy = True
        self._pause = 0.005

    async def start(self, http, stack):
        for host, (room, tabs) in enumerate(self.rooms.items()):
            for offset in range(3):
                dialled = []
                client = await stack.enter_async_context(
                    self.cluster.client(http, (host + offset) % 3, dialled)
                )
                tabs.append(await client.join("ledger", room))
                self.dialled[tabs[-1]] = dialled
        writing = (self._write(room, tab) for room, tabs in self.rooms.items() for tab in tabs * 3)
        self._writers = asyncio.gather(*writing)
        stack.callback(self._writers.cancel)
        await self.flows()

    async def _write(self, room, tab):
        while self._busy:
            line = f"line {next(self._numbers)}"
            try:
                await tab.send(Write(line))
                self.acknowledged[room][line] += 1
            except Refused as refusal:
                assert refusal.code == "storage_unavailable"
            await asyncio.sleep(self._pause)

    def ease(self):
        """For the wait on a lease: the fault has struck at full load, and other tests need the CPU."""
        self._pause = 0.1

    async def flows(self):
        """Wait until every player has had a new command acknowledged."""

        async def write_once(room, tab):
            while True:
                line = f"line {next(self._numbers)}"
                try:
                    await tab.send(Write(line))
                except Refused as refusal:
                    assert refusal.code == "storage_unavailable"
                else:
                    self.acknowledged[room][line] += 1
                    return

        writing = (write_once(room, tab) for room, tabs in self.rooms.items() for tab in tabs)
        await asyncio.wait_for(asyncio.gather(*writing), PATIENCE_SECONDS)

    async def audit(self, http):
        """The log holds each acknowledged line once and no other, and every client has the host's state."""
        await self.flows()
        self._busy = False
        await asyncio.wait_for(self._writers, PATIENCE_SECONDS)
        for room, tabs in self.rooms.items():
            entries = await self.cluster.entries(room)
            actions = [action for entry in entries for action in entry["actions"]]
            lines = Counter(action["args"]["line"] for action in actions if action["name"] == "Written")
            assert lines == self.acknowledged[room]
            assert [entry["seq"] for entry in entries] == list(range(1, len(entries) + 1))
            assert [entry["at"] for entry in entries] == sorted(entry["at"] for entry in entries)
            for tab in tabs:

                async def converged(room=room, tab=tab):
                    fresh = await Wire.join(http, self.cluster.nodes[-1], "ledger", room, token=tab.token)
                    await fresh.close()
                    return fresh.state == tab.state

                await until(converged)
                assert tab[book].count == lines.total()

    async def longest_pause(self):
        """Between two entries, on the rooms' own clocks."""
        logs = [[entry["at"] for entry in await self.cluster.entries(room)] for room in self.rooms]
        return max(later - earlier for log in logs for earlier, later in zip(log, log[1:], strict=False))  # noqa: RUF007

    def sockets_opened(self, node):
        """By each player who began on that node."""
        return [len(dialled) for dialled in self.dialled.values() if dialled[0] is node]


@pytest.fixture
async def load(cluster, http, room_name):
    async with AsyncExitStack() as stack:
        load = Load(cluster, room_name)
        await load.start(http, stack)
        assert len({await cluster.host_of(room) for room in load.rooms}) == 3
        yield load


async def test_after_kill_9_of_a_host_play_resumes_within_10_seconds(cluster, load, http, room_name):
    victim, survivor, _ = cluster.nodes
    deserted, haunted = f"{room_name}-deserted", f"{room_name}-haunted"
    loner = await Wire.join(http, victim, "ledger", deserted)
    witness = await Wire.join(http, survivor, "ledger", haunted)
    ghost = await Wire.join(http, victim, "ledger", haunted)
    await witness.until(lambda state: ghost.you in state["members"]["people"])
    await line_up(http, victim)
    await loner.command("Write", {"line": "sets a timer"})
    victim.kill()
    killed_at = time.monotonic()
    load.ease()
    await load.flows()
    assert time.monotonic() - killed_at < 10
    await load.audit(http)
    assert load.sockets_opened(survivor) == [1, 1, 1]
    assert await load.longest_pause() < LEASE_SECONDS / 2
    await witness.until(lambda state: not state["members"]["people"][ghost.you]["online"])
    await until(lambda: cluster.has_logged(deserted, "Chimed"))
    assert await sql(cluster.database, "SELECT FROM queue") == []


async def test_a_host_that_was_paused_past_its_lease_writes_nothing_more(cluster, load, http):
    sleeper, room = cluster.nodes[0], next(iter(load.rooms))
    host = await cluster.host_of(room)
    sleeper.process.send_signal(signal.SIGSTOP)
    load.ease()
    try:

        async def moved():
            return await cluster.host_of(room) not in (host, None)

        await until(moved)
        await load.rooms[room][1].send(Write("meanwhile"))
        load.acknowledged[room]["meanwhile"] += 1
    finally:
        sleeper.process.send_signal(signal.SIGCONT)
    await load.audit(http)
    assert "gives up its" in sleeper.output
    assert await cluster.host_of(room) != host


async def test_a_restart_of_redis_is_mended_without_closing_a_socket(cluster, load, http, redis):
    redis.stop()
    for room, tabs in load.rooms.items():  # Those on their room's own node need no bus.
        await tabs[0].send(Write("meanwhile"))
        load.acknowledged[room]["meanwhile"] += 1
    await asyncio.to_thread(redis.start)
    await load.audit(http)
    for node in cluster.nodes:
        assert load.sockets_opened(node) == [1, 1, 1]
    for room in load.rooms:
        assert not await cluster.has_logged(room, "WentOffline")


async def test_a_restart_of_postgresql_costs_no_move_and_no_time(cluster, load, http, postgres):
    await asyncio.to_thread(postgres.stop)
    await asyncio.sleep(3)  # The outage itself, which the rooms' clocks must not count.
    health = await cluster.health(http)
    await asyncio.to_thread(postgres.start)
    await load.audit(http)
    assert await load.longest_pause() < 2.5
    assert health == [503] * 3


async def test_in_a_rolling_restart_rooms_are_handed_over_at_once(cluster, load, http):
    for node in cluster.nodes:
        ((before,),) = await sql(cluster.database, "SELECT array(SELECT id FROM nodes)")
        assert await asyncio.to_thread(node.stop) == 0
        assert await sql(cluster.database, "SELECT count(*) FROM nodes") == [(len(before) - 1,)]
        await asyncio.gather(load.flows(), cluster.start_missing())
    await load.audit(http)
