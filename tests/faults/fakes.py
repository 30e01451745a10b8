"""A fake clock, network and disk, on which the real hall and the real client run."""

import asyncio
import selectors
from collections import deque

from playhall.core.run.work import perform
from playhall.storage.interface import RoomKey, Storage, StorageError, StoredRoom
from playhall.storage.results import MemoryResults


class FakeClockLoop(asyncio.SelectorEventLoop):
    """Where a real loop would wait, this one moves its clock."""

    def __init__(self):
        loop = self
        self.fake_time = 0.0

        class Selector(selectors.SelectSelector):
            def select(self, timeout=None):
                assert timeout is not None, "every task is waiting, and no timer is set"
                loop.fake_time += timeout
                return []

        super().__init__(Selector())

    def time(self):
        return self.fake_time


class MemoryStorage(Storage):
    """The storage contract over dicts. Like a disk, it outlasts the servers that open it."""

    def __init__(self):
        self.signing_key = b"k" * 32
        self.clock = 0.0
        self.results = MemoryResults()
        self.records, self.logs, self.snapshots, self.bans = {}, {}, {}, {}
        self.readings = []

    def reopen(self):
        for record in list(self.records.values()):
            if record.hosted:
                self.records[record.id] = record._replace(hosted=False, wake=0.0)
        return self

    async def open_room(self, key):
        record = await self.find_room(key)
        if record is None:
            return None
        seq, snapshot = self.snapshots.get(record.id, (0, None))
        return StoredRoom(record, snapshot, self.logs[record.id][seq : seq + 30], seq, more=True)

    async def commit(self, writes, clock):
        self.clock = clock
        for write in writes:
            room, log = write.room_id, self.logs.setdefault(write.room_id, [])
            assert write.first_seq == len(log) + 1, "a gap or an overlap in a log"
            log += write.entries
            self.results.commit(write.events, write.rows or {})
            if write.record:
                self.records[room] = write.record
            if write.snapshot:
                self.snapshots[room] = write.snapshot
            if write.delete:
                await self.delete_rooms([room])

    async def due_rooms(self, before):
        asleep = (record for record in self.records.values() if not record.hosted and record.wake is not None)
        return [RoomKey(record.game, record.name) for record in asleep if record.wake <= before]

    async def find_room(self, key):
        return next((record for record in self.records.values() if (record.game, record.name) == key), None)

    async def list_rooms(self, updated_before_unix=None):
        limit = float("inf") if updated_before_unix is None else updated_before_unix
        old = (record for record in self.records.values() if record.updated_unix < limit)
        return sorted(old, key=lambda record: (record.game, record.name))

    async def latest_rooms(self, containing, count):
        found = [each for each in await self.list_rooms() if containing in f"{each.game}/{each.name}"]
        return sorted(found, key=lambda each: -each.updated_unix)[:count]

    async def rooms_beginning(self, game, prefix):
        return [each for each in self.records.values() if each.game == game and each.name.startswith(prefix)]

    async def stream_log(self, room_id, after_seq=0):
        for entry in self.logs.get(room_id, [])[after_seq:]:
            yield entry

    async def log_length(self, room_id):
        return len(self.logs.get(room_id, []))

    async def sweep(self):
        pass

    async def read_clock_readings(self):
        return list(self.readings)

    async def add_clock_reading(self, reading):
        self.readings.append(reading)

    async def count_rooms(self):
        return len(self.records)

    async def delete_rooms(self, room_ids):
        for room in room_ids:
            for table in (self.records, self.logs, self.snapshots):
                table.pop(room, None)

    async def read_bans(self):
        return {subject: until for subject, until in self.bans.items() if until is not None}

    async def write_ban(self, subject, until_unix):
        self.bans[subject] = until_unix

    async def close(self):
        pass


COMMIT_FAULTS = (
    "fail before",
    "fail after",
    "crash before",
    "crash during",
    "crash after",
    "crash on delivery",
)


class FaultyStorage:
    """One server's slow handle on the disk. `pick_fault` says what goes wrong with each commit."""

    def __init__(self, disk, random, pick_fault, crash):
        self._disk, self._random, self._pick_fault, self._crash = disk, random, pick_fault, crash
        self.dead = False

    def __getattr__(self, name):
        return getattr(self._disk, name)

    async def _wait(self):
        await asyncio.sleep(self._random.choice((0.001, 0.01, 0.1)))
        if self.dead:
            raise StorageError("This server is dead.")

    async def open_room(self, key):
        await self._wait()
        if self._pick_fault(("failed read",)):
            raise StorageError("The read failed.")
        stored = await self._disk.open_room(key)
        if stored and stored.snapshot and self._pick_fault(("damaged snapshot",)):
            return stored._replace(snapshot=stored.snapshot[:-9])
        return stored

    async def commit(self, writes, clock):
        fault = None if self.dead else self._pick_fault(COMMIT_FAULTS)
        if fault == "crash before":
            self._crash()
        await self._wait()
        if fault == "fail before":
            raise StorageError("The disk is full.")
        await self._disk.commit(writes, clock)
        if fault == "crash during":
            self._crash()
        await self._wait()
        if fault == "fail after":
            raise StorageError("The disk did not answer.")
        if fault == "crash after":
            self._crash()
        if fault == "crash on delivery":
            asyncio.get_running_loop().call_later(self._random.uniform(0, 0.03), self._crash)


class InlineWorkers:
    async def run(self, game, work, seed):
        await asyncio.sleep(0.2)
        return perform(game, work, seed)

    async def close(self):
        pass


class Pipe:
    """One direction of a connection: slow and in order."""

    def __init__(self, random, deliver):
        self._random, self._deliver = random, deliver
        self._travelling = deque()
        self.broken = False

    def put(self, message):
        if not self.broken:
            self._travelling.append(message)
            asyncio.get_running_loop().call_later(self._random.choice((0.002, 0.02, 0.15)), self._arrive)

    def _arrive(self):
        self._deliver(self._travelling.popleft())


class Connection:
    """A client's `Link` and, as `peer`, the server's end of it."""

    def __init__(self, random, begin_session, pick_fault, on_send):
        self._inbox = asyncio.Queue()
        self._pick_fault = pick_fault
        self._random = random
        self._down = Pipe(random, self._inbox.put_nowait)
        self._up = Pipe(
            random, lambda data: self.session.lost() if data is None else self.session.receive(data)
        )
        self.session = begin_session(_ServerEnd(self._down, on_send))

    async def send(self, message):
        self._up.put(message)
        if b'"t":"command"' in message and self._pick_fault(("repeat",)):
            asyncio.get_running_loop().call_later(self._random.choice((0, 0.05, 0.5)), self._up.put, message)

    async def receive(self):
        return await self._inbox.get()

    async def close(self):
        self._inbox.put_nowait(None)
        self._up.put(None)
        self._up.broken = True

    def cut(self):
        """Lose all that is sent from now on. Each end notices in its own time."""
        loop = asyncio.get_running_loop()
        self._up.broken = self._down.broken = True
        loop.call_later(self._random.choice((0, 0.05, 0.3)), self._inbox.put_nowait, None)
        loop.call_later(self._random.choice((0, 0.3, 3)), self.session.lost)


class _ServerEnd:
    address = "127.0.0.1"

    def __init__(self, pipe, on_send):
        self._pipe, self._on_send = pipe, on_send

    def send(self, *messages):
        for message in messages:
            if not self._pipe.broken:
                self._on_send(message)
            self._pipe.put(message)

    def close(self):
        self._pipe.put(None)
        self._pipe.broken = True
