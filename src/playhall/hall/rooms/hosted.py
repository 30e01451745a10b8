"""A room in memory: it feeds its machine commands, timers and answers, and passes each transition on."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import Refused, ServerCommand
from playhall.core.declare.dispatch import CommandRule
from playhall.core.members.membership import Connect, CreateRoom, Disconnect
from playhall.core.members.roster import bans
from playhall.core.run.machine import TICK_SECONDS, Machine
from playhall.core.run.transition import Transition
from playhall.core.run.work import Answer, Work
from playhall.hall.admission import LOOPBACK
from playhall.hall.jobs.running import RoomJobs
from playhall.hall.rooms.committer import Parcel
from playhall.hall.rooms.journal import Journal
from playhall.hall.rooms.outbox import FAREWELL, WELCOME, Outbox
from playhall.hall.rooms.tenancy import Tenancy
from playhall.hall.session import STORAGE_UNAVAILABLE, RoomSession, bye
from playhall.protocol.messages import Ack, CommandMessage, Pong, Refusal, Welcome, checked
from playhall.storage.interface import RoomKey

if TYPE_CHECKING:
    from playhall.hall.hall import Hall

log = logging.getLogger("playhall")

_NOBODY: frozenset[str] = frozenset()
_TIMER_SLACK_SECONDS = 0.002  # A timer may fire this early.


class HostedRoom:
    """While `machine` is None the room is loading or unloading, which is its `tenancy`'s business."""

    def __init__(self, hall: "Hall", key: RoomKey, plan: CreateRoom | None) -> None:
        self.hall = hall
        self._clock, self._committer = hall.clock, hall.committer
        self.key = key
        self.game = hall.games[key.game]
        self.plan = plan  # How to create it, should storage not have it.
        self.planner = LOOPBACK  # The address that the plan came from.
        self.machine: Machine | None = None
        self.journal: Journal
        self.outbox = Outbox()
        self.gone: Refused | None = None  # Why the hall no longer has this room.
        self.returning = _NOBODY  # Players who stay online through a reload of the game's code.
        self.jobs: RoomJobs | None = None
        self.origin = 0.0  # The hall's clock when the room's read zero.
        self._timer: tuple[float, asyncio.TimerHandle] | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._gathered: list[tuple[RoomSession, CommandMessage, float]] = []
        self.tenancy = Tenancy(self)

    def now(self) -> float:
        return int((self._clock.now() - self.origin) * 1000) / 1000

    def report(self, message: str, error: BaseException | None) -> None:
        log.error("%s/%s: %s.", *self.key, message, exc_info=error)

    async def ready(self) -> Machine:
        """Wait until the room is loaded. Raises `Refused` if it cannot be."""
        while self.machine is None:
            if self.gone is not None:
                raise self.gone.with_traceback(None)  # A shared exception would keep every frame.
            await self.tenancy.wait()
        return self.machine

    async def execute(self, command: ServerCommand) -> None:
        """Run a command of the server's own, and wait until it is stored. Raises `Refused`."""
        self._apply((await self.ready()).server_command(command, self.now()))
        if not await self.outbox.stored():
            raise STORAGE_UNAVAILABLE

    def admit(self, session: RoomSession) -> None:
        machine = self.machine
        if machine is None:
            return self._postpone(session, partial(self.admit, session))
        if session.ended:
            return None
        people = machine.members.people
        try:
            if session.player not in people and len(people) >= self.hall.settings.members_max:
                raise Refused("room_full", "This room is full.")
            self._apply(machine.server_command(Connect(session.visitor.profile, session.watch), self.now()))
        except Refused as refusal:
            return self.outbox.send(session, bye(refusal), FAREWELL)
        self.outbox.sessions[session] = session.player
        self.hall.idle.pop(self, None)
        self.tenancy.deserted_at = None
        self._welcome(machine, session)
        return self._turn_out_strangers(machine)

    def dismiss(self, session: RoomSession) -> None:
        self._run_gathered()
        if self.outbox.sessions.pop(session, None) is None:
            return
        self._note_if_idle()
        if self.machine is not None and not self.outbox.of(session.player):
            self._disconnect(self.machine, (session.player,))

    def command(self, session: RoomSession, message: CommandMessage) -> None:
        machine = self.machine
        if machine is None:
            return self._postpone(session, partial(self.command, session, message))
        rule = machine.rules.commands.get(message.name)
        if rule is not None and rule.transient:
            self._gathered.append((session, message, self.now()))
            return self._ask_for_tick(machine)
        self._run_gathered()
        return self._run(machine, session, message, rule, self.now())

    def _run_gathered(self) -> None:
        """Transient commands wait for the tick, since in a row they find the processor's caches warm.

        A stored command, a timer, a ping and a disconnect call this first, so that their order holds.
        """
        machine = self.machine
        if self._gathered and machine is not None:
            gathered, self._gathered = self._gathered, []
            commands = machine.rules.commands
            for session, message, arrived in gathered:
                self._run(machine, session, message, commands[message.name], arrived)

    def _run(
        self,
        machine: Machine,
        session: RoomSession,
        message: CommandMessage,
        rule: CommandRule | None,
        now: float,
    ) -> None:
        command_id = message.id
        deadline = machine.agenda.deadline
        if deadline is not None and deadline <= now:
            self._fire_timers(machine)
        if session not in self.outbox.sessions:
            return None
        try:
            if rule is not None and rule.transient:
                command_id = None
            elif rule is not None and command_id is None:
                raise Refused("bad_message", "That command needs an `id`.")
            transition = machine.command(
                session.player, session.tab, command_id, message.name, message.args, now
            )
        except Refused as refusal:
            if self.hall.refusal_observers:
                for observe in self.hall.refusal_observers:
                    observe(self, session, message, refusal)
            return self.outbox.send(
                session, checked(Refusal(message.id, refusal.code, refusal.message)), command_id
            )
        if transition is None:
            return self.outbox.send(session, encode(Ack(command_id or 0)), command_id)
        if not self.journal.record.played and transition.entry is not None and message.name != "Leave":
            self.journal.mark_played()
        return self._apply(transition, session, command_id)

    def ping(self, session: RoomSession) -> None:
        self._run_gathered()
        if session.welcomed:
            session.peer.send(encode(Pong(self.now())))
        elif self.machine is None:
            self._postpone(session, partial(self.ping, session))
        else:
            self.outbox.send(session, encode(Pong(self.now())))

    def finish_work(self, key: str, work: Work, answer: Answer | None) -> None:
        if self.machine is not None:
            self._apply(self.machine.finish_work(key, work, answer, self.now()))

    def _postpone(self, session: RoomSession, request: Callable[[], None]) -> None:
        if self.gone is not None:
            session.end(self.gone)
        else:
            self.tenancy.postpone(session, request)

    def _disconnect(self, machine: Machine, players: tuple[str, ...]) -> None:
        try:
            transition = machine.server_command(Disconnect(players), self.now())
        except Refused:
            transition = (
                None  # A reducer failed and was reported. Loads and heartbeats must not fail with it.
            )
        self._apply(transition)

    def _apply(
        self, transition: Transition | None, sender: RoomSession | None = None, command_id: int | None = None
    ) -> None:
        machine = self.machine
        assert machine is not None
        if transition is not None and transition.entry is not None:
            self.journal.append(self.parcel(), transition.entry)
            self.outbox.broadcast(transition.updates, sender, command_id)
            if "members" in transition.changed:
                self._turn_out_strangers(machine)
        if machine.needs_tick:
            self._ask_for_tick(machine)
        agenda = machine.agenda
        deadline = agenda.deadline
        # A deadline that moves later is left to the timer that is already set, which looks again.
        if deadline is not None and (self._timer is None or deadline < self._timer[0]):
            self._set_timer(machine, deadline)
        if agenda.work or (self.jobs and self.jobs.running):
            self.jobs = self.jobs or RoomJobs(self)
            self.jobs.follow(agenda.work)

    def parcel(self) -> Parcel:
        parcel = self.outbox.held = self._committer.parcel_for(self)
        return parcel

    def _welcome(self, machine: Machine, session: RoomSession) -> None:
        welcome = Welcome(session.visitor.token, session.player, self.now(), machine.view(session.player))
        self.outbox.send(session, encode(welcome), WELCOME)

    def _turn_out_strangers(self, machine: Machine) -> None:
        people = machine.members.people
        for session in [session for session in self.outbox.sessions if session.player not in people]:
            del self.outbox.sessions[session]
            if machine.state[bans.name].until.get(session.player, 0) > self.now():
                reason = Refused("kicked", "You were removed from this room.")
            else:
                reason = Refused("left", "You have left this room.")
            self.outbox.send(session, bye(reason), FAREWELL)
        self._note_if_idle()

    def _note_if_idle(self) -> None:
        if not self.outbox.sessions and self.gone is None:
            self.hall.idle.setdefault(self, self.hall.now())

    def _ask_for_tick(self, machine: Machine) -> None:
        if self._tick is None:
            # On a steady beat of the room's clock, whenever in it the first change comes.
            delay = TICK_SECONDS - (self.now() + _TIMER_SLACK_SECONDS) % TICK_SECONDS + _TIMER_SLACK_SECONDS
            self._tick = asyncio.get_running_loop().call_later(delay, self._send_tick, machine)

    def _send_tick(self, machine: Machine) -> None:
        self._run_gathered()
        self._tick = None
        self.outbox.broadcast_tick(machine.tick(self.now()).updates)

    def _set_timer(self, machine: Machine, deadline: float) -> None:
        if self._timer is not None:
            self._timer[1].cancel()
        delay = min(max(deadline - self.now(), 0) + 0.001, 3600)
        self._timer = deadline, asyncio.get_running_loop().call_later(delay, self._fire_timers, machine)

    def _fire_timers(self, machine: Machine) -> None:
        self._run_gathered()
        if self._timer is not None:
            self._timer[1].cancel()
            self._timer = None
        now = self.now()
        # Bounded, so that timers which keep waking each other cannot hold the event loop.
        for _ in machine.rules.timers:
            if machine.agenda.deadline is not None and machine.agenda.deadline <= now:
                self._apply(machine.fire_timer(now))
        self._apply(None)

    def halt(self) -> None:
        """Stop acting. What is being committed is still delivered."""
        self.machine = None
        for handle in (self._tick, self._timer and self._timer[1]):
            if handle is not None:
                handle.cancel()
        self._tick = self._timer = None
        self._gathered = []
        if self.jobs is not None:
            self.jobs.follow({})

    def close(self, reason: Refused) -> None:
        """Leave the hall at once, and end every session."""
        self.halt()
        self.gone = reason
        self.hall.forget(self)
        for session in list(self.outbox.sessions):
            session.end(reason)
        self.tenancy.run_backlog()

    def new_machine(self) -> Machine:
        return Machine(self.game, self.hall.random, self.report, self.hall.check_purity)

    def go_live(self, machine: Machine) -> None:
        """Start acting on this machine, and give everyone who is connected its whole state."""
        self.machine = machine
        people = machine.members.people
        for session in list(self.outbox.sessions):
            if session.player in people:
                self._welcome(machine, session)
            elif not session.welcomed:
                session.end(STORAGE_UNAVAILABLE)
        self.tenancy.settle_answers(machine)
        self._turn_out_strangers(machine)
        connected = {session.player: session for session in self.outbox.sessions}
        absent = (player for player, member in people.items() if not member.bot and player not in connected)
        offline = tuple(player for player in absent if player not in self.returning)
        self._disconnect(machine, offline)
        for player, session in connected.items():
            if player in people and not people[player].online:
                self.outbox.sessions.pop(session, None)
                self.admit(session)
        self.tenancy.run_backlog()
