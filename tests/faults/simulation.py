"""One seeded run: players write and queue through faults, on one server or several. Then all is audited."""

import asyncio
import json
import re
from collections import Counter
from random import Random

import jwt

from playhall import Game, Leave, Reader, Refused
from playhall.client import Client, Disconnected
from playhall.cluster.node import Node
from playhall.core.declare.codec import to_json
from playhall.hall.hall import Hall
from playhall.hall.results.deliveries import CLAIM_SECONDS
from playhall.results.boards import read_leaderboard
from playhall.results.players import find_results, read_for_room, results_of
from playhall.results.rows import under
from playhall.settings import Settings
from tests.faults.fake_cluster import LEASE_SECONDS, Cluster, Member, now
from tests.faults.fakes import Connection, FakeClockLoop, FaultyStorage, InlineWorkers, MemoryStorage
from tests.faults.scored import FaultyResults, hook_of_run, ledger, profiles

Point, Write, book, game = ledger.Point, ledger.Write, ledger.book, ledger.game
LINE = re.compile(rb"line-\d+-\d+")
duel = Game("duel", seats=2, queue=True, grace_seconds=1000)


class Broken(AssertionError):
    def __init__(self, invariant, details):
        super().__init__(f"{invariant}: {details}")
        self.invariant = invariant


def hold(condition, invariant, details=""):
    if not condition:
        raise Broken(invariant, details)


class HangingStorage(FaultyStorage):
    """A commit may also outlast the leases and the hall's patience, and then go on as if nothing was."""

    hangs_until = 0.0

    async def commit(self, writes, clock):
        if self._pick_fault(("hang",), 0.01):
            self.hangs_until = now() + self._random.choice((3, 14))
            await asyncio.sleep(self.hangs_until - now())
        await super().commit(writes, clock)


def simulate(seed):
    """Raises `Broken`, with the first invariant that was. Returns a count of what happened."""
    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        simulation = Simulation(seed)
        runner.get_loop().set_exception_handler(
            lambda loop, context: simulation.errors.append(Broken("no task fails", context))
        )
        try:
            runner.run(asyncio.wait_for(simulation.run(), 600))
        except TimeoutError:
            simulation.errors.append(Broken("every command is answered", "players still wait"))
        except Broken as broken:
            simulation.errors.append(broken)
    if simulation.errors:
        raise simulation.errors[0]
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
        self.connections = []  # Each with its hall.
        self.endings = []
        self.nodes = random.choice((1, 1, 2, 3))
        self.cluster = Cluster(self.disk, random, self.pick_fault) if self.nodes > 1 else None
        self.halls = []  # Those that take new connections.
        self.matches = {}  # The room that each player was sent to.
        self.hooked = set()  # The id and the line of each result that the hook took.

    async def run(self):
        hook_of_run.set(self.hook)
        for _ in range(self.nodes):
            self.boot()
        players = asyncio.gather(*(self.play(number) for number in range(self.random.randint(2, 4))))
        queuing = [asyncio.create_task(self.queue()) for _ in range(self.random.choice((0, 2, 3, 5)))]
        # A crash sends everyone a fresh state, which would hide what a lost envelope has done.
        calm = self.cluster and self.random.random() < 0.25
        self.fault_rate = 0.002 if calm else self.fault_rate
        for _ in range(6):
            await asyncio.sleep(self.random.uniform(0, 1.5))
            if not calm:
                self.disturb()
        self.fault_rate = 0
        await players
        await asyncio.sleep(max((hall.storage.hangs_until - now() for hall in self.halls), default=0))
        await asyncio.sleep(8 + 4 * LEASE_SECONDS * bool(self.cluster))  # Reconnects, the timer and the job.
        self.audit_log()
        self.audit_queue(waiting=sum(not task.done() for task in queuing))
        for _, tab in players.result():
            await self.audit_view(tab)
        await self.audit_results([tab for _, tab in players.result()])
        for task in queuing:
            task.cancel()
        for client, _ in players.result():
            await client.close()
        await asyncio.gather(*(hall.stop() for hall in self.halls), *self.endings)

    def pick_fault(self, faults, rate=None):
        if not self.fault_rate or self.random.random() >= (rate or self.fault_rate):
            return None
        fault = self.random.choice(faults)
        self.events[fault] += 1
        return fault

    def hook(self, result):
        if self.pick_fault(("hook fails",)):
            raise ConnectionError("The site is down.")
        self.hooked.add((result.id, result.details.label))

    def disturb(self):
        event = self.random.choice(
            ("cut", "cut", "cut", "crash", "deploy", *["partition"] * bool(self.cluster))
        )
        self.events[event] += 1
        hall = self.random.choice(self.halls or [None])
        if event == "cut" and self.connections:
            self.connections.pop(self.random.randrange(len(self.connections)))[1].cut()
        elif event == "crash" and hall:
            self.crash(hall)
        elif event == "deploy" and hall:
            self.halls.remove(hall)
            self.endings.append(asyncio.create_task(self.deploy(hall)))
        elif event == "partition" and hall:
            self.endings.append(asyncio.create_task(self.partition(hall)))

    def boot(self):
        disk = Member(self.cluster) if self.cluster else self.disk.reopen()
        storage = HangingStorage(disk, self.random, self.pick_fault, lambda: self.crash(hall))
        storage.results = FaultyResults(
            self.disk.results,
            self.random,
            self.pick_fault,
            lambda: self.crash(hall),
            lambda: storage.dead or bool(self.cluster and disk.cut_off),
        )
        options = {"random": Random(self.random.random()), "workers": InlineWorkers()}
        if self.cluster:
            hall = Node([game, duel], storage, disk.tickets(), disk, self.settings, **options).hall
        else:
            hall = Hall([game, duel], storage, self.settings, **options)
        self.halls.append(hall)

    def kill(self, hall):
        hall.storage.dead = True
        if self.cluster:
            hall.storage.leases.cut_off = True
        for owner, connection in self.connections:
            if owner is hall:
                connection.cut()
        self.connections = [each for each in self.connections if each[0] is not hall]

    def crash(self, hall):
        if hall.storage.dead:
            return
        self.kill(hall)
        if hall in self.halls:
            self.halls.remove(hall)
            self.endings.append(
                asyncio.create_task(hall.stop())
            )  # Cut off from everything, it only tidies up.
            asyncio.get_running_loop().call_later(self.random.uniform(0, 0.5), self.boot)

    async def deploy(self, hall):
        await hall.stop()
        hall.storage.dead = True
        if self.cluster:
            self.cluster.retire(hall.storage.leases.node)
        self.boot()

    async def partition(self, hall):
        hall.storage.leases.cut_off = True
        await asyncio.sleep(self.random.choice((0.1, 2 * LEASE_SECONDS)))
        hall.storage.leases.cut_off = hall.storage.dead

    async def dial(self, path):
        await asyncio.sleep(0.01)
        if not self.halls:
            raise ConnectionRefusedError
        hall, (_, kind, *names) = self.random.choice(self.halls), path.split("/")
        begin = hall.queue_session if kind == "queue" else hall.room_session
        connection = Connection(
            self.random, lambda peer: begin(peer, *names), self.pick_fault, self.check_stored
        )
        self.connections.append((hall, connection))
        return connection

    def check_stored(self, message):
        for line in LINE.findall(message):
            if not any(line + b" " in entry for log in self.disk.logs.values() for entry in reversed(log)):
                self.errors.append(Broken("nothing is sent before it is stored", line))
        if b'"t":"matched"' in message and not self.seated(json.loads(message)["room"]):
            self.errors.append(Broken("a match is stored before it is told", message))

    async def queue(self):
        random = Random(self.random.random())
        client = Client("http://simulated", dial=self.dial, random=random)
        await asyncio.sleep(random.uniform(0, 4))
        while True:
            try:
                room = await client.queue("duel")
                break
            except OSError:
                await asyncio.sleep(0.2)
        self.matches[jwt.decode(client.token, options={"verify_signature": False})["sub"]] = room
        self.events["matched"] += 1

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

    def actions(self, kind, game, room):
        records = (
            each for each in self.disk.records.values() if each.game == game and each.name.startswith(room)
        )
        entries = (json.loads(entry) for record in records for entry in self.disk.logs[record.id])
        return [action["args"] for entry in entries for action in entry["actions"] if action["name"] == kind]

    def logged(self, room=""):
        return Counter(args["line"] for args in self.actions("Written", "ledger", room))

    def seated(self, room):
        return [args["player"] for args in self.actions("Seated", "duel", room)]

    def audit_log(self):
        logged = self.logged()
        for line, answer in self.answers.items():
            details = f"{line[:12]}: {answer}, logged {logged[line]} times"
            hold(logged[line] <= 1, "no command is applied twice", details)
            hold(logged[line] or answer != "acknowledged", "no acknowledged command is lost", details)
            hold(
                not logged[line] or answer in ("acknowledged", "unknown"),
                "a refusal changes nothing",
                details,
            )
        self.events["snapshot"] += len(self.disk.snapshots)
        self.events["roll-over"] += sum("-" in record.name for record in self.disk.records.values())

    async def audit_results(self, tabs):
        store, once = self.disk.results, "each result counts once"
        for _ in range(2 * int(CLAIM_SECONDS)):  # A dead node may have claimed an event.
            if await store.read_inbox(None, 1) or await store.scan(*under("hook"), 1):
                await asyncio.sleep(1)
        results = await find_results(store, "ledger", None, None, 0, 1000)
        counted = {(result.id, result.details["label"]) for result in results}
        logged = sorted(line.split()[0] for line in self.logged().elements())
        hold(sorted(label for _, label in counted) == logged, once, f"{len(counted)} of {len(logged)}")
        hold(self.hooked == counted, "the hook gets each result", self.hooked ^ counted)
        paid = Counter(args["player"] for args in self.actions("Paid", "ledger", ""))
        for player, record in (await read_for_room(store, list(paid), "ledger", "")).items():
            board = await read_leaderboard(store, "ledger", game.result_rules.boards["lines"], "", you=player)
            history = await results_of(store, player, None, 1000)
            found = (len(history), profiles.read(record.profile).count, board.you.value)
            hold(found == (paid[player],) * 3, once, found)
            rank = 1 + sum(other > paid[player] for other in paid.values())
            hold((board.you.rank, board.players) == (rank, len(paid)), "ranks follow the scores", board)
        for room in [room for hall in self.halls for room in hall.rooms.values() if room.game is game]:
            for player in [tab.you for tab in tabs if room.outbox.of(tab.you)]:
                known = profiles.of(Reader(room.machine.state), player).count
                hold(known == paid[player], "a room learns each profile", (known, paid[player]))
        self.events["result"] += len(results)

    def audit_queue(self, waiting):
        hold(waiting < 2, "the queue leaves no two waiting", waiting)
        for player, room in self.matches.items():
            seats = self.seated(room)
            hold(player in seats and len(set(seats)) == 2, "a match seats its player and a rival", seats)

    async def audit_view(self, tab):
        hold(tab.connected, "every client gets back in", tab.ended)
        rooms = [room for hall in self.halls for room in hall.rooms.values() if room.outbox.of(tab.you)]
        hold(len(rooms) == 1, "one node has the room", len(rooms))
        (room,) = rooms
        for _ in range(5):  # An update may be on its way, as when somebody's grace has just ended.
            view = to_json(room.machine.view(tab.you))
            if not (differing := [name for name, value in view.items() if tab.state[name] != value]):
                break
            await asyncio.sleep(0.5)
        hold(not differing, "every client ends on the server's state", differing)
        hold(tab[book].count == self.logged(room.key.name).total(), "the state is what the log says")
        hold(tab[book].chime_at is None, "every timer fires")
        hold(tab[book].audited == tab[book].chimes, "every job comes back")
        online = {player for player, member in room.machine.members.people.items() if member.online}
        hold(online == set(room.outbox.sessions.values()), "only those who are connected are online")
        self.events["relayed"] += any(
            type(each.peer).__name__ == "RelayedPeer" for each in room.outbox.sessions
        )
