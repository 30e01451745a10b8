"""One seeded run: players write through crashes, lost links and failed commits; then the log is audited."""

import asyncio
import json
import re
from collections import Counter
from random import Random

from playhall import Leave, Refused
from playhall.client import Client, Disconnected
from playhall.core.declare.codec import to_json
from playhall.hall.hall import Hall
from playhall.settings import Settings
from tests.faults.fakes import Connection, FakeClockLoop, FaultyStorage, InlineWorkers, MemoryStorage
from tests.support.ledger import Point, Write, book, game

LINE = re.compile(rb"line-\d+-\d+")


def simulate(seed):
    """Raises AssertionError if a promise is broken. Returns a count of what happened."""
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        simulation = Simulation(seed)
        runner.get_loop().set_exception_handler(lambda loop, context: simulation.errors.append(context))
        runner.run(asyncio.wait_for(simulation.run(), 600))
    assert not simulation.errors, simulation.errors
    return simulation.events


class Simulation:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.settings = Settings(
            commands_per_second=1000,
            log_entries_max=random.choice((10, 1000)),
            idle_room_seconds=random.choice((0, 60)),
        )
        self.fault_rate = random.choice((0.02, 0.1, 0.3))
        self.padding = " " * random.choice((0, 900))  # Long lines bring snapshots sooner.
        self.disk = MemoryStorage()
        self.events = Counter()
        self.errors = []
        self.answers = {}
        self.connections = []
        self.endings = []
        self.hall = None

    async def run(self):
        self.boot()
        players = asyncio.gather(*(self.play(number) for number in range(self.random.randint(2, 4))))
        for _ in range(6):
            await asyncio.sleep(self.random.uniform(0, 1.5))
            self.disturb()
        self.fault_rate = 0
        tabs = await players
        await asyncio.sleep(8)  # Long enough for reconnects, the timer and the job.
        self.audit_log()
        for _, tab in tabs:
            self.audit_view(tab)
        for client, _ in tabs:
            await client.close()
        await asyncio.gather(self.hall.stop(), *self.endings)

    def pick_fault(self, faults):
        if self.random.random() >= self.fault_rate:
            return None
        fault = self.random.choice(faults)
        self.events[fault] += 1
        return fault

    def disturb(self):
        event = self.random.choice(("cut", "cut", "cut", "crash", "deploy"))
        self.events[event] += 1
        if event == "cut" and self.connections:
            self.connections.pop(self.random.randrange(len(self.connections))).cut()
        elif event == "crash":
            self.crash(self.hall)
        elif event == "deploy" and self.hall is not None:
            hall, self.hall = self.hall, None
            self.endings.append(asyncio.create_task(self.deploy(hall)))

    def boot(self):
        storage = FaultyStorage(self.disk.reopen(), self.random, self.pick_fault, lambda: self.crash(hall))
        random = Random(self.random.random())
        self.hall = hall = Hall([game], storage, self.settings, random=random, workers=InlineWorkers())

    def crash(self, hall):
        if hall is None or hall.storage.dead:
            return
        hall.storage.dead = True
        while self.connections:
            self.connections.pop().cut()
        if hall is self.hall:
            self.hall = None
            self.endings.append(
                asyncio.create_task(hall.stop())
            )  # Cut off from everything, it only tidies up.
            asyncio.get_running_loop().call_later(self.random.uniform(0, 0.5), self.boot)

    async def deploy(self, hall):
        await hall.stop()
        hall.storage.dead = True
        self.boot()

    async def dial(self, path):
        await asyncio.sleep(0.01)
        if self.hall is None:
            raise ConnectionRefusedError
        begin = lambda peer: self.hall.room_session(peer, *path.split("/")[-2:])  # noqa: E731
        self.connections.append(Connection(self.random, begin, self.pick_fault, self.check_stored))
        return self.connections[-1]

    def check_stored(self, message):
        for line in LINE.findall(message):
            if not any(line + b" " in entry for log in self.disk.logs.values() for entry in reversed(log)):
                self.errors.append(f"{line} was sent before it was stored")

    async def play(self, number):
        random = Random(self.random.random())
        client = Client("http://simulated", dial=self.dial, random=random)
        room = random.choice(("one", "one", "two"))
        tab, sent = await self.enter(client, room), []
        for count in range(random.randint(4, 14)):
            line = f"line-{number}-{count} {self.padding}" + ("!" if random.random() < 0.1 else "")
            sent.append(asyncio.create_task(self.write(tab, line)))
            await tab.send_transient(Point(count))
            await asyncio.sleep(random.choice((0, 0, 0.05, 0.5, 1)))
            if random.random() < 0.06:
                await self.leave(tab, politely=random.random() < 0.5)
                await asyncio.sleep(random.choice((0, 4)))
                tab = await self.enter(client, room)
        await asyncio.gather(*sent)
        # A player who left in another tab may be turned out of this one too.
        await asyncio.sleep(1)
        return client, tab if tab.ended is None else await self.enter(client, room)

    async def enter(self, client, room):
        while True:
            try:
                return await client.join("ledger", room)
            except (OSError, Disconnected):
                await asyncio.sleep(0.2)

    async def leave(self, tab, politely):
        try:
            if politely:
                await tab.send(Leave())
        except (Refused, Disconnected):
            pass
        await tab.close()

    async def write(self, tab, line):
        try:
            await tab.send(Write(line))
            self.answers[line] = "acknowledged"
        except Refused as refusal:
            self.answers[line] = refusal.code
        except Disconnected:
            self.answers[line] = "unknown"
        self.events[self.answers[line]] += 1

    def logged(self, room=""):
        logs = (
            self.disk.logs[record.id] for record in self.disk.records.values() if record.name.startswith(room)
        )
        actions = (action for log in logs for entry in log for action in json.loads(entry)["actions"])
        return Counter(action["args"]["line"] for action in actions if action["name"] == "Written")

    def audit_log(self):
        logged = self.logged()
        allowed = {"acknowledged": (1,), "unknown": (0, 1)}
        for line, answer in self.answers.items():
            assert logged[line] in allowed.get(answer, (0,)), (
                f"{line[:12]}: {answer}, logged {logged[line]} times"
            )
        self.events["snapshot"] += len(self.disk.snapshots)
        self.events["roll-over"] += sum("-" in record.name for record in self.disk.records.values())

    def audit_view(self, tab):
        assert tab.connected, tab.ended
        (room,) = (room for room in self.hall.rooms.values() if room.outbox.of(tab.you))
        assert tab.state == to_json(room.machine.view(tab.you))
        assert tab[book].count == self.logged(room.key.name).total()
        assert tab[book].chime_at is None, "a timer never fired"
        assert tab[book].audited == tab[book].chimes, "a job never came back"
        online = {player for player, member in room.machine.members.people.items() if member.online}
        assert online == set(room.outbox.sessions.values())
