"""The result store's contract."""

from playhall.storage.interface import RoomRecord, RoomWrite


async def test_events_and_rows_are_stored_with_a_rooms_commit_and_taken_once(database):
    storage = await database.open()
    record = RoomRecord(7, "a", "room", 0.0, True, True, None, 0.0)
    events = (("a", b'"one"'), ("b", b'"two"'), ("a", '"thr\u00e9e"'.encode()))
    await storage.commit(
        [RoomWrite(7, 1, [b"{}"], record, events=events, rows={"k/1": b"1", "k/2": b"2"})], 1
    )
    await storage.commit([RoomWrite(7, 2, rows={"k/1": None, "k/2": b"3"})], 2)
    store = (await database.open()).results
    assert await store.get(["k/1", "k/2"]) == {"k/2": b"3"}
    first, third = await store.read_inbox(["a"], 9)
    assert (first.event, third.event) == (events[0][1], events[2][1])
    version = await store.version()
    assert await store.write({"n": b"1"}, version, [first.number])
    assert not await store.write({"n": b"2", "k/2": None}, version, [third.number])
    assert await store.get(["n", "k/2"]) == {"n": b"1", "k/2": b"3"}
    assert [(each.game, each.event) for each in await store.read_inbox(None, 9)] == list(events[1:])


async def test_scans_follow_the_order_of_bytes(database):
    store = (await database.open()).results
    keys = sorted(f"r/{prefix}{number}" for prefix in ("A", "a", "-", "%20", "~") for number in range(300))
    assert await store.write({**dict.fromkeys(keys, b"0"), "r": b"1", "r0": b"1"})
    assert [key for key, _ in await store.scan("r/", "r0", 9999)] == keys
    assert [key for key, _ in await store.scan("r/", "r0", 2, reverse=True)] == keys[:-3:-1]
    assert len(await store.get(keys)) == len(keys)
    await store.write(dict.fromkeys(keys))
    assert await store.scan("r/", "r0", 9) == []
