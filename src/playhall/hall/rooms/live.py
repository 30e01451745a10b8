"""A room at play: it feeds its machine commands, timers and answers, and passes each transition on."""

import asyncio
import time
from contextlib import suppress
from math import inf

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import DISPLAY, PlayerId, Refused, ServerCommand
from playhall.core.declare.dispatch import CommandRule
from playhall.core.members.membership import Connect, Disconnect, is_taken_over
from playhall.core.members.roster import bans, is_deserted
from playhall.core.results.events import events_of, follows_every_command, may_have_events
from playhall.core.results.records import records
from playhall.core.run.machine import TICK_SECONDS, Machine
from playhall.core.run.mistakes import FAULTS
from playhall.core.run.stepper import Stepper
from playhall.core.run.transition import Transition
from playhall.core.run.work import Answer, Work
from playhall.hall.containment.meter import Meter
from playhall.hall.jobs.running import RoomJobs
from playhall.hall.rooms.committer import CommitListener
from playhall.hall.rooms.crowding import CROWDED_OUT, TOO_MANY_DISPLAYS, TOO_MANY_TABS, Crowd
from playhall.hall.rooms.journal import Journal, is_fork
from playhall.hall.rooms.outbox import FAREWELL, Outbox
from playhall.hall.rooms.pending import PendingCommit
from playhall.hall.rooms.services import RoomListener, RoomServices
from playhall.hall.session import STORAGE_UNAVAILABLE, RoomSession, bye
from playhall.protocol.messages import Ack, CommandMessage, Pong, Refusal, Welcome, checked, phrase_of
from playhall.results.days import telling_today
from playhall.results.seats import reseated, seat_key, seat_rows
from playhall.results.spared import spared_key, spared_rows
from playhall.storage.interface import RoomKey

WAKE_EARLY_SECONDS = 2.0  # A sleeping room is loaded so long before it is due.
_SLEEP_SECONDS_MIN = 5.0  # A room with a nearer deadline stays in memory.
_KICKED = Refused("kicked", "You were removed from this room.")
_TIMER_SLACK_SECONDS = 0.002  # A timer may fire this early.
_ANSWERS_FOR_NOBODY_MAX = 100  # Jobs that keep asking for more end here, once their room is deserted.
STALLED = Refusal(
    None, "game_stalled", "Something went wrong in the game's rules, so it may not go on. The host was told."
)


class LiveRoom:
    """The state of a `HostedRoom` that has a machine. After `halt` it is thrown away, never mended."""

    def __init__(
        self,
        key: RoomKey,
        machine: Machine,
        journal: Journal,
        outbox: Outbox,
        meter: Meter,
        services: RoomServices,
        listener: RoomListener,
        commit_listener: CommitListener,
    ) -> None:
        self.key = key
        self.machine = machine
        self.journal = journal
        self._outbox = outbox
        self._meter = meter
        self._faults_told = 0
        self._services = services
        self._clock, self._committer = services.clock, services.committer
        self._listener, self._commit_listener = listener, commit_listener
        self._clock_zero = journal.record.origin
        self._any_command_counts = follows_every_command(machine.game)
        self._jobs: RoomJobs | None = None
        self._timer: tuple[float, asyncio.TimerHandle] | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._sample: asyncio.TimerHandle | None = None
        self._crowd = Crowd(machine.game, services.settings.members_max)
        self._gathered: list[tuple[RoomSession, CommandMessage, float]] = []
        self._deserted_at: float | None = None  # The time of its last entry, when it was found deserted.

    def now(self) -> float:
        return self._clock.since(self._clock_zero)

    def start(self, unanswered: list[tuple[RoomSession, int]], returning: frozenset[PlayerId]) -> None:
        """Give everyone who is connected the whole state, and answer the commands whose commit failed."""
        outbox, people = self._outbox, self.machine.members.people
        for session in list(outbox.sessions):
            if session.player in people or session.display:
                self._welcome(session)
            elif not session.welcomed:
                session.end(STORAGE_UNAVAILABLE)
        for session, command_id in unanswered:
            outbox.send(session, self._answer_from_log(session, command_id), command_id)
        self._turn_out_strangers()
        self.tell_today()
        self._ask_for_records()
        connected = {session.player: session for session in outbox.sessions}
        absent = (player for player, member in people.items() if not member.bot and player not in connected)
        self._disconnect(tuple(player for player in absent if player not in returning))
        for player, session in connected.items():
            if player in people and not people[player].online:
                outbox.remove(session)
                self.admit(session)

    def halt(self) -> None:
        for handle in (self._tick, self._sample, self._timer and self._timer[1]):
            if handle is not None:
                handle.cancel()
        if self._jobs is not None:
            self._jobs.halt()
        # These close cycles, which would keep the room in memory until a rare full collection.
        self._tick = self._sample = self._timer = self._jobs = None

    # People.

    def admit(self, session: RoomSession) -> None:
        if session.ended:
            return None
        if session.display:
            return self._admit_display(session)
        defaults = self._services.defaults.get(self.key.game, {})
        try:
            displaced = self._crowd.make_way(session, self.machine.members)
            self.execute(Connect(session.visitor.profile, session.watch, dict(defaults), displaced))
        except Refused as refusal:
            return self._outbox.send(session, bye(refusal), FAREWELL)
        finally:
            self._crowd.note_arrival(session, self.machine.members)
        if tabs := self._outbox.of(session.player):
            session.share_rate_with(tabs[0])
            if len(tabs) >= self._services.settings.tabs_per_player_max:
                self._outbox.remove(tabs[0])
                self._outbox.send(tabs[0], bye(TOO_MANY_TABS), FAREWELL)
        self._outbox.add(session)
        self._listener.note_busy(self.key)
        self._deserted_at = None
        self._welcome(session)
        if self._jobs is not None:
            self._jobs.note_visitor()
        return self._turn_out_strangers()

    def _admit_display(self, session: RoomSession) -> None:
        """It is no member, so the rules never hear of it, and nothing is logged."""
        for earlier in self._outbox.of(DISPLAY):
            if earlier.tab == session.tab:  # It has come back before its old socket was found dead.
                self._outbox.remove(earlier)
                self._outbox.send(earlier, bye(TOO_MANY_DISPLAYS), FAREWELL)
        if self._is_kicked(session):
            self._outbox.send(session, bye(_KICKED), FAREWELL)
        elif len(self._outbox.of(DISPLAY)) >= self._services.settings.displays_max:
            self._outbox.send(session, bye(TOO_MANY_DISPLAYS), FAREWELL)
        else:
            self._outbox.add(session)
            self._listener.note_busy(self.key)
            self._welcome(session)
        self._note_if_idle()

    def _is_kicked(self, session: RoomSession) -> bool:
        return bool(self.machine.state[bans.name].until.get(session.visitor.player, 0) > self.now())

    def dismiss(self, session: RoomSession) -> None:
        self._run_gathered()
        if self._outbox.remove(session):
            self._note_if_idle()
            if not (session.display or self._outbox.of(session.player)):
                self._disconnect((session.player,))

    def ping(self, session: RoomSession) -> None:
        self._run_gathered()
        if session.welcomed:
            session.peer.send(encode(Pong(self.now())))
        else:
            self._outbox.send(session, encode(Pong(self.now())))

    def _welcome(self, session: RoomSession) -> None:
        view = self.machine.view(session.player)
        self._outbox.welcome(
            session, encode(Welcome(session.visitor.token, session.player, self.now(), view))
        )
        if self.machine.agenda.is_stalled() or (self._jobs is not None and self._jobs.failing):
            self._outbox.send(session, encode(STALLED))

    def _disconnect(self, players: tuple[PlayerId, ...]) -> None:
        try:
            self.execute(Disconnect(players))
        except Refused:  # A reducer failed and was reported. Loads and heartbeats must not fail with it.
            self._apply(None)

    def _turn_out_strangers(self) -> None:
        people = self.machine.members.people
        for session in list(self._outbox.sessions):
            member = people.get(session.player)
            if member is not None and not (member.bot and is_taken_over(session.player, member)):
                continue
            if self._is_kicked(session):
                reason = _KICKED
            elif session.display:
                continue
            elif session.player == self._crowd.making_way:
                reason = CROWDED_OUT
            else:
                reason = Refused("left", "You have left this room.")
            self._outbox.remove(session)
            self._outbox.send(session, bye(reason), FAREWELL)
        self._note_if_idle()

    def _note_if_idle(self) -> None:
        if not self._outbox.sessions:
            self._listener.note_idle(self.key)

    # Commands.

    def execute(self, command: ServerCommand) -> None:
        """Raises `Refused`."""
        self._meter.step(self._execute, command)

    def _execute(self, command: ServerCommand) -> None:
        self._meter.doing = type(command).__name__
        self._apply(self.machine.server_command(command, self.now()))

    def command(self, session: RoomSession, message: CommandMessage) -> None:
        rule = self.machine.rules.commands.get(message.name)
        if rule is not None and rule.transient:
            if self.machine.stepper is not None and message.name == self.machine.stepper.input_name:
                self._take_input(session, message, rule)
            else:
                self._gathered.append((session, message, self.now()))
                self._ask_for_tick()
        else:
            self._meter.run(self._run_in_order, (session, message, rule))

    def _run_in_order(self, session: RoomSession, message: CommandMessage, rule: CommandRule | None) -> None:
        self._run_gathered()
        self._run(session, message, rule, self.now())

    def _take_input(self, session: RoomSession, message: CommandMessage, rule: CommandRule) -> None:
        stepper = self.machine.stepper
        assert stepper is not None
        try:
            command = self._meter.run(rule.decode, (message.args,))
        except FAULTS:
            self._meter.step(self._run_in_order, session, message, rule)  # Which refuses it, and says why.
            return
        if not self.journal.record.played and stepper.due is not None:
            self.journal.mark_played()
        stepper.offer(session.player, session.tab, command, message.step, message.seen)

    def _run_gathered(self) -> None:
        """Transient commands wait for the tick, since in a row they find the processor's caches warm.

        A stored command, a timer, a ping and a disconnect call this first, so that their order holds.
        """
        if self._gathered:
            gathered, self._gathered = self._gathered, []
            commands, watchdog = self.machine.rules.commands, self._meter.watchdog
            for session, message, arrived in gathered:
                if watchdog.overdue is watchdog.began:
                    break
                self._run(session, message, commands[message.name], arrived)

    def _run(
        self, session: RoomSession, message: CommandMessage, rule: CommandRule | None, now: float
    ) -> None:
        machine, command_id = self.machine, message.id
        deadline = machine.agenda.deadline
        if deadline is not None and deadline <= now:
            self._fire_timers()
        if session not in self._outbox.sessions:
            return None
        try:
            if rule is not None and rule.transient:
                command_id = None
            elif rule is not None and command_id is None:
                raise Refused("bad_message", "That command needs an `id`.")
            self._meter.doing = "A command" if rule is None else rule.name
            transition = machine.command(
                session.player, session.tab, command_id, message.name, message.args, now
            )
        except Refused as refusal:
            for observe in self._services.refusal_observers:
                observe(self, session, message, refusal)
            return self._outbox.send(
                session,
                checked(Refusal(message.id, refusal.code, refusal.message, phrase_of(refusal))),
                command_id,
            )
        if transition is None:
            return self._outbox.send(session, encode(Ack(command_id or 0)), command_id)
        if not self.journal.record.played and transition.entry is not None and message.name != "Leave":
            self.journal.mark_played()
        return self._apply(transition, session, command_id)

    def _apply(
        self, transition: Transition | None, sender: RoomSession | None = None, command_id: int | None = None
    ) -> None:
        machine = self.machine
        if transition is not None and transition.entry is not None:
            self.store(transition.entry)
            if self._any_command_counts or "members" in transition.changed:
                self.store_results(transition)
            self._outbox.broadcast(transition.updates, sender, command_id)
            if "members" in transition.changed:
                self._turn_out_strangers()
        if machine.needs_tick or (machine.stepper is not None and machine.stepper.due is not None):
            self._ask_for_tick()
        agenda = machine.agenda
        deadline = agenda.deadline
        # A deadline that moves later is left to the timer that is already set, which looks again.
        if deadline is not None and (self._timer is None or deadline < self._timer[0]):
            self._set_timer(deadline)
        if agenda.work or (self._jobs and self._jobs.running):
            self._follow_agenda()
        if agenda.faults != self._faults_told:
            self._faults_told = agenda.faults
            self._tell_of_stall()

    def _apply_unasked(self, transition: Transition | None) -> None:
        """What a timer, job or bot did. No connection's rate limit bounds those."""
        if transition is not None and transition.entry is not None:
            self._meter.note_written(len(transition.entry))
        self._apply(transition)

    def _tell_of_stall(self) -> None:
        for session in self._outbox.sessions:
            self._outbox.send(session, encode(STALLED))

    def store(self, entry: bytes) -> None:
        """Add the entry that the machine has just made to the next commit."""
        self.journal.append(self._pending(), entry)

    def _pending(self) -> PendingCommit:
        pending = self._committer.pending_for(self._commit_listener)
        self._outbox.hold_for(pending)
        return pending

    def _answer_from_log(self, session: RoomSession, command_id: int) -> bytes:
        receipts = self.machine.receipts
        try:
            if receipts.was_applied(session.player, session.tab, command_id):
                return encode(Ack(command_id))
            raise STORAGE_UNAVAILABLE.with_traceback(None)
        except Refused as refusal:
            receipts.note_refused(session.player, session.tab, command_id, refusal)
            return checked(Refusal(command_id, refusal.code, refusal.message, phrase_of(refusal)))

    # Beyond the room.

    def store_results(self, transition: Transition) -> None:
        """Put what outlives the room in the commit that has the transition's entry."""
        machine, name, log = self.machine, self.key.name, self.journal.record.id
        if may_have_events(machine.game, transition) and not is_fork(name):
            events = events_of(machine, name, transition, time.time())
            players = reseated(transition)
            if events or players:
                rows = seat_rows(machine, name, log, players, time.time())
                self.journal.add_results(self._pending(), list(map(encode, events)), rows)
        if records.name in transition.changed:
            self._ask_for_records()

    def changed_unix(self) -> float:
        return round(time.time() - (self.now() - self.machine.at), 3)

    def tell_today(self) -> None:
        if self.machine.game.result_rules.reads_today:
            secret, (game, name) = self._services.storage.signing_key, self.key
            with suppress(Refused):  # A fault in the game's handlers has been reported.
                self.execute(telling_today(secret, game, name, self.now(), time.time()))

    def _ask_for_records(self) -> None:
        if self.machine.game.result_rules.reads_records:
            self._services.read_records(self.key)

    # Ticks, timers and jobs.

    def _ask_for_tick(self) -> None:
        if self._tick is None:
            stepper, now = self.machine.stepper, self.now()
            if stepper is not None and stepper.due is not None:
                delay = max(stepper.due - now, _TIMER_SLACK_SECONDS)  # A real pause, however slow a step is.
            else:  # On a steady beat of the room's clock, whenever in it the first change comes.
                delay = TICK_SECONDS - (now + _TIMER_SLACK_SECONDS) % TICK_SECONDS + _TIMER_SLACK_SECONDS
            self._tick = asyncio.get_running_loop().call_later(delay, self._tick_is_due)

    def _tick_is_due(self) -> None:
        if self._meter.resting:
            self._tick = asyncio.get_running_loop().call_later(self._meter.delay(), self._tick_is_due)
        else:
            self._meter.doing = "A tick"
            self._meter.step(self._send_tick)

    def _send_tick(self) -> None:
        self._run_gathered()
        machine, stepper = self.machine, self.machine.stepper
        if stepper is not None and stepper.due is not None:
            self._run_steps(stepper, stepper.due)
        self._tick, now = None, self.now()
        if stepper is None or stepper.due is None:
            self._outbox.broadcast_tick(machine.tick(now).updates)
        else:
            self._ask_for_tick()
            if stepper.send_due:
                self._outbox.broadcast_step(machine.tick(stepper.at).updates)
        if self._sample is None and machine.sampler is not None and machine.sampler.due is not None:
            self._sample = asyncio.get_running_loop().call_later(machine.sampler.due - now, self._log_sample)

    def _run_steps(self, stepper: Stepper, due: float) -> None:
        if self._clock.stands() and due > self.now():
            # A slow commit stops other rooms' clocks. A simulation goes on, and takes its clock along.
            self._clock_zero -= due - self.now()
            self.journal.move_clock(self._clock_zero)
        now = self.now()
        while stepper.due is not None and stepper.due <= now + _TIMER_SLACK_SECONDS:
            if (transition := self.machine.step(now)) is None:
                break
            if transition.entry is not None and not self.journal.record.played:
                self.journal.mark_played()
            self._apply_unasked(transition)

    def _log_sample(self) -> None:
        machine, self._sample = self.machine, None
        transition = machine.sample(self.now()) if machine.sampler and machine.sampler.due else None
        if transition is not None and transition.entry is not None:
            # No message depends on a sample, so none waits for its commit.
            self.journal.append(self._committer.pending_for(self._commit_listener), transition.entry)

    def _set_timer(self, deadline: float) -> None:
        if self._timer is not None:
            self._timer[1].cancel()
        due, held = deadline - self.now(), max(self._meter.delay(), self._meter.timers_delay())
        if held > 0 and held > due:
            self.machine.agenda.note_delayed()
        delay = min(max(due, held) + 0.001, 3600)
        self._timer = deadline, asyncio.get_running_loop().call_later(delay, self._timer_is_due)

    def _timer_is_due(self) -> None:
        if self._timer is not None and (self._meter.resting or self._meter.timers_delay()):
            self._set_timer(self._timer[0])
        else:
            self._meter.step_timers(self._fire_timers)

    def _fire_timers(self) -> None:
        self._run_gathered()
        if self._timer is not None:
            self._timer[1].cancel()
            self._timer = None
        machine, now = self.machine, self.now()
        # Bounded, so that timers which keep waking each other cannot hold the event loop.
        for _ in machine.rules.timers:
            if machine.agenda.deadline is not None and machine.agenda.deadline <= now:
                self._meter.doing = f"`{machine.agenda.next_timer()[1].name}`"
                self._apply_unasked(machine.fire_timer(now))
        self._apply(None)

    def _follow_agenda(self) -> None:
        if self._jobs is None:
            self._jobs = RoomJobs(
                self.key,
                self.machine,
                self._meter,
                self._services.jobs,
                self.now,
                self._finish,
                self._tell_of_stall,
            )
        self._jobs.follow(self.machine.agenda.work)

    def _finish(self, key: str, work: Work, answer: Answer | None) -> None:
        self._meter.doing = f"`{work.name}`"
        self._apply_unasked(self.machine.finish_work(key, work, answer, self.now()))

    # Going to sleep.

    def note_if_deserted(self) -> None:
        if self._deserted_at is None and is_deserted(self.machine.members):
            self._deserted_at = self.machine.at

    def leave_to_storage(self) -> bool:
        """Make the room's last write, which says when to wake it or deletes it. False if it is busy."""
        if self._outbox.held is not None:
            return False
        self.note_if_deserted()
        machine, now, deserted_at = self.machine, self.now(), self._deserted_at
        deadline = machine.agenda.deadline
        if deserted_at is not None and machine.at > deserted_at:
            deadline = None  # A timer that repeats would otherwise fill the disk, for nobody.
        jobs, attempt = self._jobs, inf
        if jobs is not None and (deserted_at is None or jobs.answers_for_nobody < _ANSWERS_FOR_NOBODY_MAX):
            attempt = jobs.next_attempt(with_bots=deserted_at is None)
        if attempt < (inf if deadline is None else deadline):
            deadline = attempt
        if deadline is not None and deadline < now + _SLEEP_SECONDS_MIN:
            return False
        if machine.members.seats and machine.members.phase != "finished" and not is_fork(self.key.name):
            seats, log = machine.members.seats, self.journal.record.id
            rows = seat_rows(machine, self.key.name, log, seats, self.changed_unix())
            self.journal.add_results(self._pending(), [], rows)
        if machine.rules.may_hold_seats and not is_fork(self.key.name):
            self.journal.add_results(self._pending(), [], spared_rows(self.journal.record, machine.members))
        settings = self._services.settings
        kept_seconds = settings.visited_room_seconds
        if machine.members.casual or machine.members.holds_seats or machine.members.creator is not None:
            # It was made on purpose.
            kept_seconds = max(kept_seconds, settings.invited_room_days * 86_400)
        if deserted_at is None or self.journal.record.played:
            self.journal.release(self._pending(), deadline)
        elif deserted_at + kept_seconds > now + WAKE_EARLY_SECONDS:
            self.journal.release(self._pending(), min(machine.at + kept_seconds, attempt))
        else:
            gone = [seat_key(player, *self.key) for player in machine.members.seats]
            if machine.rules.may_hold_seats:
                gone.append(spared_key(self.journal.record))
            self.journal.add_results(self._pending(), [], dict.fromkeys(gone))
            self.journal.delete(self._pending())
            self._services.admission.note_deleted_rooms(1)
        return True
