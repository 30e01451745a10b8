"""A running room: a state machine that is given commands and the time, and returns transitions."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import msgspec
from msgspec import Raw

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import Command, PlayerId, Refused, ServerCommand
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import BadValue, unsendable
from playhall.core.members.membership import Disconnect
from playhall.core.members.roster import Members
from playhall.core.replicate.replication import Replicator
from playhall.core.replicate.views import Views, view_of
from playhall.core.run.agenda import Agenda
from playhall.core.run.draft import Draft
from playhall.core.run.entries import Entry, ReplayError, Snapshot, read_entry, write_state
from playhall.core.run.mistakes import FAULTS, Report, with_remedies
from playhall.core.run.receipts import Receipts
from playhall.core.run.reduction import reduce_action
from playhall.core.run.sampling import Sampler
from playhall.core.run.stepper import SteppedContext, Stepper
from playhall.core.run.transition import Transition
from playhall.core.run.upcasting import can_upcast_snapshot, read_action, read_state
from playhall.core.run.work import Answer, Work

TICK_SECONDS = 0.05
_SEATS_SCANNED_MAX = 8
_SAMPLE = "PlayhallSample"  # In place of a command's name in the log.
_THROWAWAY_RANDOM = Random()  # Shared by forks, since making one costs more than a fork does.


def _yield_nothing(room: object, command: object) -> None:
    pass


class Machine:
    """One room. A method that changes it returns a `Transition`, which the caller stores and then sends.

    `report` is told of faults in the game's code. With `check_purity`, reducers run on copies first.
    """

    def __init__(self, game: Game, random: Random, report: Report, check_purity: bool = False) -> None:
        self.game = game
        self.rules = game.rules
        self.random = random
        self.report = with_remedies(report)
        self.check_purity = check_purity
        self.state: RoomState = {name: piece.initial() for name, piece in self.rules.slices.items()}
        self.seq = 0
        self.at = 0.0
        self.receipts = Receipts()
        self.agenda = Agenda(self.rules, self.report)
        self.agenda.refresh(self.state)
        self.views = Views(self.rules, 0.0, check_purity)
        self.replicator: Replicator | None = Replicator(self.rules, self.views)  # None where nobody watches.
        self.needs_tick = False
        self.stepper = None if self.rules.tick is None else Stepper(self.rules)
        sampler = Sampler(self.rules, self.state)
        self.sampler = sampler if sampler.names else None
        self._told_of_slip = False
        self._seated: tuple[tuple[PlayerId, ...], frozenset[PlayerId]] | None = None

    def fork(self, random: Random | None = None, watched: bool = False) -> "Machine":
        """A machine that goes on from here by itself. States are immutable, so little is copied.

        It draws from `random`, never from this room's chance, and remembers no command's id. Unless
        it is `watched`, it builds no updates and no turns for bots: its owner moves for every seat.
        """
        twin: Machine = Machine.__new__(Machine)
        twin.game, twin.rules, twin.report = self.game, self.rules, self.report
        twin.random = _THROWAWAY_RANDOM if random is None else random
        twin.check_purity = watched and self.check_purity
        twin.state, twin.seq, twin.at = self.state, self.seq, self.at
        twin.receipts = Receipts()
        twin.agenda = self.agenda.fork(watched)
        if watched and self.replicator is not None:
            twin.views = self.views.fork()
            twin.replicator = self.replicator.fork(twin.views)
        else:
            twin.views, twin.replicator = Views(self.rules), None
        twin.needs_tick = watched and self.needs_tick
        twin.stepper = self.stepper and self.stepper.fork()
        twin.sampler = self.sampler and self.sampler.fork()
        twin._told_of_slip = self._told_of_slip
        twin._seated = self._seated
        return twin

    @property
    def members(self) -> Members:
        members: Members = self.state["members"]
        return members

    def view(self, player: PlayerId | None) -> RoomState:
        """A viewer's whole state, to which the next transition's and the next tick's updates apply."""
        view = self.views.whole(self._shown(), player)
        self.views.report_faults(self.report)
        return view

    def player_view(self, player: PlayerId) -> PlayerView:
        """The same view with the player's moves, where nothing is derived until it is read."""
        return PlayerView(self.views.lazy(self._shown(), player), player)

    def _shown(self) -> RoomState:
        self.views.now = self.at
        return self.state if self.replicator is None else self.replicator.shown(self.state)

    def moves(self, player: PlayerId, now: float = 0.0) -> tuple[Command, ...]:
        """The player's legal moves. Finding them changes nothing, and draws nothing from `random`."""
        self.views.now = now if now > self.at else self.at
        try:
            return self.views.moves(self.state, player)
        except FAULTS as error:
            self.report(f"The legal moves of {player} could not be listed", error)
            return ()

    def play(self, player: PlayerId, command: Command, now: float = 0.0) -> Transition:
        """Run a command as if the player had sent it. Raises `Refused`."""
        transition = self.command(player, None, None, type(command).__name__, encode(command), now)
        assert transition is not None
        return transition

    def command(
        self,
        player: PlayerId,
        tab: str | None,
        command_id: int | None,
        name: str,
        args: Raw | bytes,
        now: float,
    ) -> Transition | None:
        """Run a player's command, or return None if it was applied before. Raises `Refused`."""
        rule = self.rules.commands.get(name)
        if tab is None or command_id is None or (rule is not None and rule.transient):
            tab = command_id = None
        elif self.receipts.was_applied(player, tab, command_id):
            return None
        try:
            if rule is None:
                raise Refused("unknown_command", f"{self.game.title} has no command named {name[:64]!r}.")
            try:
                command = rule.decode(args)
            except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
                raise Refused("bad_arguments", f"The args of {name}: {str(error)[:200]}") from None
            except Refused:
                raise
            except FAULTS as error:  # From the command's own `__post_init__`.
                raise self._fault(name, error) from error
            members = self.state["members"]
            if not self._is_seated(player, members.seats) and not (
                rule.spectators and player in members.people
            ):
                raise Refused("not_seated", "You are watching. Only seated players can do that.")
            if members.phase != "playing" and not rule.anytime:
                if members.phase == "waiting":
                    raise Refused("not_started", "The game has not started yet.")
                raise Refused("finished", "The game is over.")
            if self.stepper is not None and name == self.stepper.input_name:
                self.stepper.offer(player, None, command, None, None)
            return self._run(
                name, rule.handle, command, now, True, player, tab, command_id, not rule.transient
            )
        except Refused as refusal:
            if tab is not None and command_id is not None:
                self.receipts.note_refused(player, tab, command_id, refusal)
            raise

    def _is_seated(self, player: PlayerId, seats: tuple[PlayerId, ...]) -> bool:
        if len(seats) <= _SEATS_SCANNED_MAX:
            return player in seats
        if self._seated is None or self._seated[0] is not seats:
            self._seated = seats, frozenset(seats)
        return player in self._seated[1]

    def server_command(self, command: ServerCommand, now: float) -> Transition:
        """Run a command of the server's own. Raises `Refused`."""
        name = type(command).__name__
        handle = self.rules.server_commands[name].handle
        try:
            return self._run(name, handle, command, now, hooks=True)
        except Refused:
            if not isinstance(command, Disconnect):
                raise
            # A closed socket is a fact, whatever the game's handlers make of it.
            return self._run(name, handle, command, now, hooks=False)

    def fire_timer(self, now: float) -> Transition | None:
        """Run the timer that `agenda.deadline` belongs to, which must be due."""
        deadline, timer = self.agenda.next_timer()
        now = max(now, deadline, self.at)
        transition, raised = None, False
        for hooks in [True, False] if timer is self.rules.timers[0] else [True]:
            try:
                transition = self._run(timer.name, lambda room, _: timer.handle(room), None, now, hooks)
                break
            except Refused as refusal:  # Absent members leave even if the game's handlers fail.
                raised = refusal.code == "game_error"
        self.agenda.note_fired(timer, deadline, now, raised)
        return transition

    def finish_work(self, key: str, work: Work, answer: Answer | None, now: float) -> Transition | None:
        """Apply what a job or bot came back with, unless the room has moved on."""
        wanted = self.agenda.work.get(key)
        if wanted is None or wanted.premise != work.premise:
            return None
        fresh = wanted.input == work.input
        if fresh:
            self.agenda.note_finished(key)
        if answer is None:
            if work.bot is None:  # It failed for good.
                self.agenda.note_failed(key)
            return None
        try:
            if work.bot is not None:
                return self.command(work.bot, None, None, answer.command, answer.args, now)
            return self.server_command(self.rules.server_commands[answer.command].decode(answer.args), now)
        except (Refused, msgspec.DecodeError) as error:
            if fresh:
                self.agenda.note_failed(key)
                self.report(f"The {answer.command} that `{work.name}` returned was refused", error)
            return None

    def step(self, now: float) -> Transition | None:
        """Run the fixed step that is due. None if it changed nothing, since it failed or refused."""
        stepper = self.stepper
        assert stepper is not None
        at, view_of = stepper.begin(now), partial(self.views.lazy, self._shown())
        try:
            transition = self._run("PlayhallTick", stepper.perform, view_of, at, True)
        except Refused as refusal:
            stepper.end(refusal.code == "game_error")
            return None
        stepper.end(False)
        return transition

    def sample(self, now: float) -> Transition | None:
        """Log the sampled slices that have changed, once `sampler.due` has come. Nobody is sent anything."""
        assert self.sampler is not None
        self.sampler.due = None
        try:
            return self._run(_SAMPLE, _yield_nothing, None, now, False, None, None, None, True)
        except Refused:
            return None

    def tick(self, now: float) -> Transition:
        """One update for all transient changes since the last tick."""
        assert self.replicator is not None
        transition = self.replicator.release(self.state, max(now, self.at))
        self.needs_tick = False
        try:
            slip = self._build_updates(self.replicator, transition)
        except FAULTS as error:
            self.state = transition.before
            self.report("A transient change could not be sent, and was undone", error)
            return Transition(now, self.state, self.state, {}, [])
        if self.stepper is not None:
            self.stepper.note_sent(transition.at, self.state)
        self._tell_of(slip)
        return transition

    def _build_updates(self, replicator: Replicator, transition: Transition) -> BadValue | None:
        """Raises for what cannot be sent at all, and returns what only browsers get wrong."""
        transition.updates = replicator.updates(transition)
        slip = transition.updates.slip
        if type(slip) is BadValue:
            raise slip
        if self.seq == 0:  # No patch ever holds a default.
            for name, value in view_of(self.rules, transition.after, None).items():
                slip = slip or unsendable(value, (name,))
        return slip

    def _tell_of(self, slip: BadValue | None) -> None:
        if slip is not None and not self._told_of_slip:
            self._told_of_slip = True
            self.report("Browsers are sent a number that they get wrong", slip)
        if self.views.faults:
            self.views.report_faults(self.report)

    def _run(
        self,
        name: str,
        handle: Callable[[Any, Any], Any],
        command: object,
        now: float,
        hooks: bool,
        player: PlayerId | None = None,
        tab: str | None = None,
        command_id: int | None = None,
        always_log: bool = False,
    ) -> Transition:
        before = self.state
        after = before.copy()
        now = now if now > self.at else self.at
        draft = Draft(after, now, self.random, player)
        transition = Transition(now, before, after, draft.changed, draft.effects)
        if self.stepper is not None:
            draft.context = SteppedContext(self.stepper, after, now, self.random, player)
        slip = samples = None
        sampler = self.sampler
        try:
            draft.perform(self.rules, handle(draft.context, command), hooks, self.check_purity)
            if draft.logged or always_log:
                # Before the room changes, so that a value which cannot be sent refuses the command.
                if self.replicator is not None:
                    slip = self._build_updates(self.replicator, transition)
                version, add_ons = self.game.version, self.rules.add_on_versions
                entry = Entry(
                    self.seq + 1, now, version, name, draft.logged, player, tab, command_id, add_ons
                )
                # With a hit goes the ball that made it, or after a crash it would hit again.
                # And a game's end, or a last goodbye, cannot wait for the next sample.
                if sampler and (
                    name is _SAMPLE
                    or not sampler.names.isdisjoint(draft.transient_changed)
                    or (sampler.due is not None and "members" in draft.changed)
                ):
                    samples = entry.samples = sampler.unlogged(after)
                transition.entry = encode(entry)
        except Refused:
            raise
        except FAULTS as error:
            raise self._fault(name, error) from error
        self.state = after
        if transition.entry is not None:
            self.seq += 1
            self.at = now
            if player is not None and tab is not None and command_id is not None:
                self.receipts.note_applied(player, tab, command_id)
        changed = draft.changed
        if sampler is not None:
            if samples is None:
                sampler.note_changed(draft.transient_changed, now)
            else:
                sampler.note_logged(after, samples)
        if self.stepper is not None and "members" in changed:
            self.stepper.follow(after["members"], now)
        if draft.transient_changed or draft.transient_effects:
            if self.replicator is not None:
                self.replicator.hold(before, draft.transient_changed, draft.transient_effects)
                self.needs_tick = True
            changed = changed | draft.transient_changed
        if not self.agenda.inputs.isdisjoint(changed):
            self.agenda.refresh(after, changed, now)
        self._tell_of(slip)
        return transition

    def _fault(self, name: str, error: BaseException) -> Refused:
        self.report(f"{name} failed at log position {self.seq + 1}, and changed nothing", error)
        return Refused("game_error", "Something went wrong in the game's rules. Nothing changed.")

    def replay(self, entry: Entry) -> Transition:
        """Apply a stored entry through the reducers alone. Call `resume` before going live again."""
        if entry.seq != self.seq + 1:
            raise ReplayError(f"expected entry {self.seq + 1}", entry.seq)
        before = self.state
        transition = Transition(entry.at, before, before.copy(), {}, [])
        name = None
        try:
            if entry.base is not None:
                transition.after |= read_state(self.game, entry.base, only_copy=True)
                transition.changed |= self.rules.slices
                self.receipts = Receipts(entry.base.receipts)
            if self.sampler is not None and (samples := (entry.base or entry).samples):
                for sampled, value in self.sampler.load(samples).items():
                    transition.after[sampled] = value
                    transition.changed[sampled] = self.rules.slices[sampled]
            for logged in entry.actions:
                name = logged.name
                rule, action = read_action(self.game, entry, logged)
                transition.effects.append(
                    reduce_action(
                        transition.after, rule, action, logged.to, transition.changed, self.check_purity
                    )
                )
        except ReplayError as error:
            raise type(error)(error.reason, entry.seq, name) from error.__cause__
        except FAULTS as error:
            raise ReplayError(f"{type(error).__name__}: {error}", entry.seq, name) from error
        self.state, self.seq, self.at = transition.after, entry.seq, entry.at
        if entry.player is not None and entry.tab is not None and entry.id is not None:
            self.receipts.note_applied(entry.player, entry.tab, entry.id)
        return transition

    def resume(self) -> None:
        """Derive deadlines and jobs from the state that replay arrived at."""
        self.agenda.refresh(self.state, None, self.at)
        if self.stepper is not None:
            self.stepper.follow(self.members, self.at)

    def snapshot(self) -> Snapshot:
        """Raises `BadValue` unless the state would be loaded from it exactly as it is."""
        game, state = self.game, write_state(self.game, self.state)
        settings = tuple([piece.name for piece in game.settings_slices])
        return Snapshot(
            self.seq,
            self.at,
            game.version,
            state,
            self.receipts.applied,
            self.rules.add_on_versions,
            settings,
            (self.sampler and self.sampler.logged) or None,
        )

    def restore(self, stored: bytes) -> None:
        """Start from an encoded snapshot. After a `ReplayError` nothing has changed: use the log."""
        try:
            snapshot: Snapshot = decoder(Snapshot)(stored)
            state = read_state(self.game, snapshot)
            wanted = {name for name, piece in self.rules.slices.items() if not piece.transient}
            if missing := wanted - state.keys():
                raise ValueError(f"it does not have the slice `{min(missing)}`")
            if not can_upcast_snapshot(self.game, snapshot):
                raise ValueError("a later version has no upcaster for any slice")
        except FAULTS as error:
            raise ReplayError(f"The snapshot cannot be used: {error}") from error
        if self.sampler is not None and snapshot.samples:
            state |= self.sampler.load(snapshot.samples)
        self.state = self.state | state
        self.seq, self.at, self.receipts = snapshot.seq, snapshot.at, Receipts(snapshot.receipts)

    def may_roll_over(self, entry: bytes, entries_max: int) -> bool:
        """Whether a full log should end with this entry.

        A fresh log bars earlier versions of the game. So it waits for an action of the game's own, which
        does that anyway, or until the log is twice as long.
        """
        if self.game.version == 1 or self.seq >= 2 * entries_max:
            return True
        return None in [self.rules.add_on_of(logged.name) for logged in read_entry(entry).actions]

    def roll_over(self, earlier: str | None = None) -> bytes:
        """Begin a fresh log that continues from the present state, and return its first entry.

        Raises, and changes nothing, unless that entry would be loaded as the present state.
        """
        entry = encode(
            Entry(1, self.at, self.game.version, "RollOver", [], base=self.snapshot(), follows=earlier)
        )
        read_entry(entry)
        self.seq = 1
        return entry
