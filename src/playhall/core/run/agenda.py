"""What a room is waiting for, derived from its state: deadlines, jobs and bots' turns."""

from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from random import Random
from typing import Any, TypeAlias

from playhall.core.declare.context import BotView, Reader
from playhall.core.declare.rules import JobRule, Rules, TimerRule
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import encode_finite
from playhall.core.replicate.views import Views
from playhall.core.run.mistakes import FAULTS, Report
from playhall.core.run.work import Work, bots_input, encode_seen

_Source: TypeAlias = TimerRule | JobRule | None  # None stands for all the bots.

CATCH_UPS_MAX = 100
_NOTHING: frozenset[Any] = frozenset()
_UNIX_TIMES = (1e9, 1e10)
_UNUSED_CHANCE = Random(0)


class _Watched(dict[str, Any]):
    """A state that fills as its slices are read, so that only their changes cause another look."""

    __slots__ = ("whole",)
    whole: RoomState

    def __missing__(self, name: str) -> Any:
        value = self[name] = self.whole[name]
        return value

    def copy(self) -> RoomState:
        self.update(self.whole)
        return self.whole.copy()


@lru_cache(maxsize=256)
def _shared(names: frozenset[str]) -> frozenset[str]:
    """One object for all the rooms that have these, since a set is large beside an idle room."""
    return names


class Agenda:
    __slots__ = (
        "_bots_move",
        "_catch_ups",
        "_failed",
        "_finished",
        "_found",
        "_report",
        "_rules",
        "_stuck",
        "deadline",
        "faults",
        "inputs",
        "work",
    )

    def __init__(self, rules: Rules, report: Report) -> None:
        self._rules = rules
        self._report = report
        self._found: dict[_Source, tuple[Any, tuple[str, ...]]] = {}  # Its value, and the slices it read.
        self._stuck: dict[TimerRule, float] = {}
        self._catch_ups = 0
        self._bots_move = True
        self._finished: dict[str, bytes] = {}
        self._failed: frozenset[_Source | str] = _NOTHING  # What could not be derived, and keys of work.
        self.faults = 0  # How often something has failed that players may be waiting for.
        self.inputs: frozenset[str] = _NOTHING  # The slices that the agenda depends on.
        self.deadline: float | None = None
        self.work: dict[str, Work] = {}

    def fork(self, bots_move: bool) -> "Agenda":
        twin: Agenda = Agenda.__new__(Agenda)
        twin._rules, twin._report, twin._catch_ups = self._rules, self._report, self._catch_ups
        twin._found, twin._stuck = self._found.copy(), self._stuck.copy()
        twin._finished = self._finished.copy()
        twin.inputs, twin.deadline, twin.work = self.inputs, self.deadline, self.work
        twin._bots_move, twin._failed, twin.faults = bots_move, self._failed, self.faults
        if not bots_move and self._found[None][0]:
            twin._found[None] = None, ()
            twin._collect()
        return twin

    def refresh(self, state: RoomState, changed: Iterable[str] | None = None, now: float = 0.0) -> None:
        """Derive again whatever read a changed slice; with None, everything."""
        dirty, found, reads_differ = set(changed or ()), self._found, changed is None
        for rule in (*self._rules.timers, *self._rules.jobs.values(), None):
            if changed is None or not dirty.isdisjoint(found[rule][1]):
                watched = _Watched()
                watched.whole = state
                try:
                    value = self._derive(rule, watched, now)
                    if self._failed:
                        self._failed -= {rule}
                except FAULTS as error:
                    value = None
                    self.note_failed(rule)
                    self._report(f"Could not tell when `{rule.name if rule else 'a bot'}` is due", error)
                read = tuple(watched)
                reads_differ = reads_differ or read != found[rule][1]
                found[rule] = value, read
        if reads_differ:
            self.inputs = _shared(frozenset([name for _, read in found.values() for name in read]))
        self._collect()

    def _derive(self, rule: _Source, state: _Watched, now: float) -> Any:
        if rule is None:
            return self._bots_turns(state, now)
        if isinstance(rule, JobRule):
            wanted = rule.wanted(Reader(state))
            if wanted is None:
                return None
            request = encode_finite(wanted, rule.name)
            return {rule.name: Work(rule.name, None, request, request, 0.0, rule.seconds)}
        deadline = rule.deadline(Reader(state))
        if deadline is not None and _UNIX_TIMES[0] < deadline < _UNIX_TIMES[1]:
            raise ValueError("Its deadline looks like time.time(). Count from room.now, which starts at 0.")
        return deadline if deadline is not None and isfinite(deadline) else None

    def _bots_turns(self, state: RoomState, now: float) -> dict[str, Work] | None:
        if not (self._bots_move and self._rules.bots) or state["members"].phase != "playing":
            return None
        people = state["members"].people
        bots = {player: member.bot for player, member in people.items() if member.bot}
        if len(bots) == len(people):
            return None
        turns, views = {}, Views(self._rules, now)
        for player, level in bots.items():
            # A stored room may have a level that the game has since renamed or removed.
            rule = self._rules.bots.get(level) or next(iter(self._rules.bots.values()))
            seen = views.lazy(state, player)
            if rule.when(BotView(seen, player, _UNUSED_CHANCE)):
                # A chat line should not make a bot start its thinking again.
                premise = encode_seen(dict(sorted(seen.items())))
                given = bots_input(self._rules, seen)
                turns[player] = Work(rule.level, player, given, premise, rule.pause_seconds, rule.seconds)
        views.report_faults(self._report)
        return turns

    def _collect(self) -> None:
        if self._stuck:
            self._stuck = {rule: at for rule, at in self._stuck.items() if self._found[rule][0] == at}
        soonest = None
        for timer in self._rules.timers:
            deadline = self._found[timer][0]
            if deadline is not None and timer not in self._stuck and (soonest is None or deadline < soonest):
                soonest = deadline
        self.deadline = soonest
        if not (self._rules.jobs or self._found[None][0] or self.work or self._finished):
            return  # As after most moves.
        wanted: dict[str, Work] = {}
        for rule in (*self._rules.jobs.values(), None):
            wanted |= self._found[rule][0] or {}
        done = {key: work.input for key, work in wanted.items() if self._finished.get(key) == work.input}
        self._finished = done
        if self._failed:
            self._failed = frozenset([each for each in self._failed if type(each) is not str or each in done])
        self.work = {key: work for key, work in wanted.items() if key not in done}

    def next_timer(self) -> tuple[float, TimerRule]:
        running = [(self._found[rule][0], rule) for rule in self._rules.timers if rule not in self._stuck]
        return next(timer for timer in running if timer[0] == self.deadline)

    def note_fired(self, rule: TimerRule, deadline: float, now: float, raised: bool) -> None:
        """Set a timer aside if it would spin, until its deadline changes. A fault was reported already."""
        current = self._found[rule][0]
        if current is None or current > now:
            self._catch_ups = 0
            return
        # A deadline that steps forward may be catching up after a pause.
        self._catch_ups += 1
        if current <= deadline or self._catch_ups > CATCH_UPS_MAX:
            self._catch_ups = 0
            self._stuck[rule] = current
            self.faults += 1
            self._collect()
            if not raised:
                self._report(
                    f"The timer `{rule.name}` left its deadline in the past. Move it or clear it", None
                )

    def note_delayed(self) -> None:
        """The server has held the timers back, so it is no fault of theirs if they are behind."""
        self._catch_ups = 0

    def note_failed(self, what: _Source | str) -> None:
        if what not in self._failed:
            self._failed |= {what}
            self.faults += 1

    def is_stalled(self) -> bool:
        """Whether a timer, job or bot has failed, and waits for a change of state."""
        return bool(self._stuck or self._failed)

    def note_finished(self, key: str) -> None:
        """Stop asking for this work until its input changes."""
        self._finished[key] = self.work[key].input
        self._collect()
