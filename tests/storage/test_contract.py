"""What every storage must do."""

from random import Random

from playhall.hall.rooms.opening import entries_after_snapshot
from playhall.storage.interface import ClockReading, RoomKey, RoomRecord, RoomWrite

DEN = RoomKey("game", "den")


def record(room_id, name="den", **changes):
    return RoomRecord(room_id, "game", name, 0.0, False, True, None, 100.0)._replace(**changes)


def entries(first, last):
    return [b'{"seq":%d,"text":"\xc3\xa9\\n"}' % seq for seq in range(first, last + 1)]


async def opened(storage, key):
    stored = await storage.open_room(key)
    return stored.snapshot, [entry async for entry in entries_after_snapshot(storage, stored)]


async def test_an_unknown_room_is_none(database):
    storage = await database.open()
    assert await storage.open_room(DEN) is None
    assert await storage.find_room(DEN) is None


async def test_the_key_and_the_clock_outlast_a_restart(database):
    storage = await database.open()
    key = storage.signing_key
    await storage.commit([], storage.clock + 5)
    clock = storage.clock
    storage = await database.open()
    assert storage.signing_key == key and len(key) >= 32
    assert storage.clock >= clock >= 5


async def test_a_room_is_its_last_snapshot_and_the_log_after_it(database):
    storage = await database.open()
    await storage.commit([RoomWrite(1, 1, entries(1, 3), record(1), (2, b'"old"'))], 0)
    await storage.commit([RoomWrite(1, 4, entries(4, 6), snapshot=(4, b'"new"'))], 0)
    storage = await database.open()
    stored = await storage.open_room(DEN)
    assert (stored.record.id, stored.snapshot, stored.entries) == (1, b'"new"', entries(5, 6))
    assert await storage.read_log(1) == entries(1, 6)
    assert await storage.read_log(1, after_seq=5) == entries(6, 6)


async def test_interleaved_logs_stay_apart_through_restarts_and_deletions(database):
    random, lengths, next_id = Random(1), {}, 1
    storage = await database.open()
    for _ in range(60):
        writes = []
        if len(lengths) < 5:
            writes.append(RoomWrite(next_id, 1, entries(1, 1), record(next_id, f"room{next_id}")))
        for room in random.sample(sorted(lengths), min(len(lengths), 2)):
            first, count = lengths[room] + 1, random.choice((0, 1, 1, 3, 300))
            writes.append(RoomWrite(room, first, entries(first, first + count - 1), delete=count == 0))
            lengths[room] += count
            if count == 0:
                del lengths[room]
                await storage.commit([writes.pop()], 0)
                assert await storage.read_log(room) == []
                if random.random() < 0.5:
                    await storage.sweep()
        if writes and writes[0].record:
            lengths[next_id], next_id = 1, next_id + 1
        await storage.commit(writes, 0)
        if random.random() < 0.2:
            storage = await database.open()
            for room, length in lengths.items():
                assert await opened(storage, RoomKey("game", f"room{room}")) == (None, entries(1, length))
    assert {each.id for each in await storage.list_rooms()} == set(lengths)
    for room, length in lengths.items():
        assert await storage.read_log(room) == entries(1, length)


async def test_a_room_is_due_at_its_wake_time_unless_it_is_hosted(database):
    storage = await database.open()
    await storage.commit([RoomWrite(1, 1, entries(1, 1), record(1))], 0)
    assert await storage.due_rooms(1e9) == []
    await storage.commit([RoomWrite(1, 2, record=record(1, hosted=False, wake=5000.0))], 0)
    assert await storage.due_rooms(4999) == []
    assert await storage.due_rooms(5000) == [DEN]


async def test_the_rooms_of_a_server_that_ended_are_due_at_once(database):
    storage = await database.open()
    await storage.commit([RoomWrite(1, 1, entries(1, 1), record(1))], 0)
    storage = await database.open()
    assert await storage.due_rooms(storage.clock + 1) == [DEN]


async def test_one_commit_can_hand_a_name_to_a_fresh_log(database):
    storage = await database.open()
    await storage.commit([RoomWrite(1, 1, entries(1, 2), record(1))], 0)
    archive = RoomWrite(1, 3, entries(3, 3), record(1, "den-old", hosted=False))
    await storage.commit([archive, RoomWrite(2, 1, entries(1, 1), record(2))], 0)
    assert (await storage.find_room(DEN)).id == 2
    assert await storage.read_log((await storage.find_room(RoomKey("game", "den-old"))).id) == entries(1, 3)


async def test_rooms_can_be_listed_by_age(database):
    storage = await database.open()
    old, new = record(1, "old"), record(2, "new", updated_unix=200.0)
    await storage.commit([RoomWrite(1, 1, entries(1, 1), old), RoomWrite(2, 1, entries(1, 1), new)], 0)
    assert [each.name for each in await storage.list_rooms()] == ["new", "old"]
    assert [each.name for each in await storage.list_rooms(150)] == ["old"]
    assert [each.name for each in await storage.latest_rooms("", 1)] == ["new"]
    assert [each.name for each in await storage.latest_rooms("game/o", 5)] == ["old"]
    assert await storage.latest_rooms("%", 5) == []


async def test_rooms_are_counted_and_deleted_whole_without_being_opened(database):
    storage = await database.open()
    await storage.commit([RoomWrite(1, 1, entries(1, 9), record(1), (2, b'"old"'))], 0)
    await storage.commit([RoomWrite(2, 1, entries(1, 2), record(2, "attic"))], 0)
    storage = await database.open()
    assert await storage.count_rooms() == 2
    await storage.delete_rooms([1, 99])
    storage = await database.open()
    assert (await storage.count_rooms(), await storage.open_room(DEN)) == (1, None)
    assert (await storage.read_log(1), await storage.read_log(2)) == ([], entries(1, 2))


async def test_a_long_log_is_read_from_any_place_whatever_the_size_of_its_entries(database):
    storage, random = await database.open(), Random(2)
    log = [b'"%d%s"' % (seq, b"x" * random.choice((0, 0, 0, 9000))) for seq in range(1, 1025)]
    log[700] = b'"%s"' % (b"y" * 600_000)
    await storage.commit([RoomWrite(1, 1, log, record(1))], 0)
    assert (await storage.log_length(1), await storage.log_length(2)) == (1024, 0)
    for after in (0, 255, 256, 700, 1023, 1024):
        assert await storage.read_log(1, after) == log[after:]
    assert sum(map(len, (await storage.open_room(DEN)).entries)) < 300_000
    assert await opened(storage, DEN) == (None, log)


async def test_rooms_are_found_by_the_start_of_their_name(database):
    storage = await database.open()
    names = ("de", "den", "den-1", "den-z", "den_1", "denser")
    await storage.commit(
        [RoomWrite(n, 1, entries(1, 1), record(n, name)) for n, name in enumerate(names, 1)], 0
    )
    assert sorted(each.name for each in await storage.rooms_beginning("game", "den-")) == ["den-1", "den-z"]
    assert await storage.rooms_beginning("other", "den-") == []


async def test_clock_readings_outlast_a_restart_in_their_order(database):
    readings = [ClockReading(5.0, 2e9), ClockReading(3.0, 1e9)]
    storage = await database.open()
    for reading in readings:
        await storage.add_clock_reading(reading)
    assert await (await database.open()).read_clock_readings() == readings


async def test_bans_outlast_a_restart_until_they_are_lifted(database):
    storage = await database.open()
    for subject, until in (
        ("ada", 5.0),
        ("ada", float("inf")),
        ("192.0.2.1", 7.0),
        ("bo", 1.0),
        ("bo", None),
    ):
        await storage.write_ban(subject, until)
    assert await (await database.open()).read_bans() == {"ada": float("inf"), "192.0.2.1": 7.0}
