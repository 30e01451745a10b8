"""What only a shared database must do: leases, the fence, and the shared clock."""

import asyncio
from contextlib import AsyncExitStack

import asyncpg
import pytest

from playhall.storage.interface import HostedElsewhere, RoomKey, RoomsLost, RoomWrite, StorageError
from playhall.storage.postgres.schema import FORMAT_VERSION
from playhall.storage.postgres.storage import PostgresStorage
from tests.storage.test_contract import DEN, entries, opened, record
from tests.support.services import sql

ATTIC = RoomKey("game", "attic")


@pytest.fixture
async def url(postgres):
    return await postgres.new_database()


@pytest.fixture
async def nodes(url):
    """Two nodes that started together on an empty database. The first hosts two rooms."""
    async with AsyncExitStack() as running:
        both = await asyncio.gather(PostgresStorage.connect(url), PostgresStorage.connect(url))
        for storage in both:
            running.push_async_callback(storage.close)
        writes = [
            RoomWrite(1, 1, entries(1, 1), record(1)),
            RoomWrite(2, 1, entries(1, 1), record(2, "attic")),
        ]
        await both[0].commit(writes, 0)
        yield both


async def expire(url, storage):
    await sql(url, "UPDATE nodes SET expires = now() WHERE id = $1", storage.leases.node)


async def test_a_room_has_one_host_until_it_is_released(nodes):
    first, second = nodes
    assert first.signing_key == second.signing_key
    with pytest.raises(HostedElsewhere):
        await second.open_room(DEN)
    await second.delete_rooms([1])
    await first.commit([RoomWrite(1, 2, record=record(1, hosted=False))], 0)
    assert (await second.open_room(DEN)).entries == entries(1, 1)


async def test_a_node_whose_time_ran_out_can_neither_write_nor_renew(url, nodes):
    first, second = nodes
    await expire(url, first)
    assert await second.leases.renew() == {second.leases.node}
    assert set(await second.due_rooms(0)) == {DEN, ATTIC}
    await second.open_room(DEN)
    stale = RoomWrite(1, 2, entries(2, 2), record(1, played=True), (2, b'"stale"'))
    with pytest.raises(RoomsLost) as lost:
        await first.commit([stale, RoomWrite(2, 2, delete=True)], 0)
    assert lost.value.room_ids == {1, 2}
    with pytest.raises(StorageError, match="not renewed"):
        await first.leases.renew()
    stored = await second.open_room(DEN)
    assert (stored.record.played, stored.snapshot, stored.entries) == (False, None, entries(1, 1))
    assert await second.count_rooms() == 2


async def test_a_fenced_room_does_not_fail_the_others_in_its_commit(url, nodes):
    first, second = nodes
    await sql(url, "DELETE FROM leases WHERE name = 'den'")
    await second.open_room(DEN)
    rolled = RoomWrite(1, 2, entries(2, 2), record(1, "den-old", hosted=False), former_name="den")
    with pytest.raises(RoomsLost) as lost:
        await first.commit(
            [rolled, RoomWrite(3, 1, entries(1, 1), record(3)), RoomWrite(2, 2, entries(2, 2))], 0
        )
    assert lost.value.room_ids == {1, 3}
    assert [await first.read_log(room) for room in (1, 2, 3)] == [entries(1, 1), entries(1, 2), []]


async def test_a_commit_that_was_given_up_cannot_land_after_the_room_is_read_again(url, nodes):
    first, _ = nodes
    blocker = await asyncpg.connect(url)
    await blocker.execute("BEGIN; INSERT INTO playhall.log VALUES (1, 2, 'in the way')")
    commit = asyncio.create_task(first.commit([RoomWrite(1, 2, entries(2, 2))], 0))

    async def blocked(count):
        query = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        while (await sql(url, query))[0][0] < count:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    await blocked(1)
    first._writer.close()  # The connection is lost, and PostgreSQL carries on with the statement.
    with pytest.raises(StorageError):
        await commit
    reload = asyncio.create_task(first.open_room(DEN))
    await asyncio.wait([reload, asyncio.create_task(blocked(2))], return_when=asyncio.FIRST_COMPLETED)
    await blocker.close()
    seen = (await reload).entries
    await sql(url, "DO 'BEGIN LOCK log; END'")  # Waits for any statement that is still running.
    assert await first.read_log(1) == seen


async def test_a_rooms_clock_stands_still_from_its_hosts_last_sign_of_life(url, nodes):
    first, second = nodes
    await first.commit([], 100)
    await first.leases.renew()
    await expire(url, first)
    await second.commit([], 130)
    await second.leases.renew()
    assert 130 - (await second.open_room(DEN)).record.origin == pytest.approx(100, abs=5)
    await second.commit([], 150)
    assert 150 - (await second.open_room(DEN)).record.origin == pytest.approx(120, abs=5)


async def test_an_outage_delays_the_deadline_of_a_sleeping_room(nodes):
    first, _ = nodes
    await first.commit([RoomWrite(1, 2, record=record(1, hosted=False, wake=50.0))], 10)
    await first.leases.renew()
    first.forfeit()
    first.leases.set_clock(1010)  # The hall's own clock went on.
    await first.leases.rejoin()
    assert DEN not in await first.due_rooms(1040)
    assert DEN in await first.due_rooms(1060)


async def test_a_damaged_snapshot_falls_back_to_the_log(url, nodes, caplog):
    first, _ = nodes
    await first.commit([RoomWrite(1, 2, entries(2, 3), snapshot=(2, b'"sound"'))], 0)
    await sql(url, "UPDATE snapshots SET snapshot = 'rubbish'")
    assert await opened(first, DEN) == (None, entries(1, 3))
    assert "game/den is rebuilt from its log. Its snapshot fails its checksum." in caplog.text


async def test_a_newer_format_is_refused(url, nodes):
    await sql(url, "UPDATE format SET version = $1", FORMAT_VERSION + 1)
    with pytest.raises(StorageError, match="A newer Playhall wrote"):
        await PostgresStorage.connect(url)


@pytest.mark.parametrize(
    ("default", "power", "wanted"),
    [("off", True, "on"), ("remote_apply", True, "remote_apply"), ("on", False, "off")],
)
async def test_durability_decides_whether_commits_wait_for_the_disk(url, default, power, wanted):
    await sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = {default}")
    storage = await PostgresStorage.connect(url, survive_power_cut=power)
    assert (await storage._writer.fetch("SHOW synchronous_commit"))[0][0] == wanted
    await storage.close()


async def test_a_sweep_erases_the_deleted_logs_alone(url, nodes):
    first, second = nodes
    await first.commit([RoomWrite(1, 2, entries(2, 2000))], 0)
    await first.commit([RoomWrite(1, 2001, delete=True)], 0)
    await asyncio.gather(first.sweep(), second.sweep())
    assert (await sql(url, "SELECT room FROM log"), await sql(url, "TABLE discarded")) == ([(2,)], [])


async def test_a_sweep_goes_on_when_another_has_just_taken_rows_of_its_page(url, nodes):
    first, _ = nodes
    await first.commit([RoomWrite(1, 2, entries(2, 2000))], 0)
    await first.commit([RoomWrite(1, 2001, delete=True)], 0)
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    async with AsyncExitStack() as stack:
        other = await asyncpg.connect(url)
        stack.push_async_callback(other.close)
        async with other.transaction(), asyncio.timeout(30):
            await other.execute("DELETE FROM playhall.log WHERE room = 1 AND seq % 2 = 0")
            sweep = asyncio.create_task(first.sweep())
            while not await sql(url, waiting):
                pass
    await sweep
    assert (await sql(url, "SELECT room FROM log"), await sql(url, "TABLE discarded")) == ([(2,)], [])
