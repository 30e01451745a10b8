"""The world around a room with no server: the same counting, over rows in memory and on a fake date."""

from collections.abc import Coroutine, Iterator
from copy import copy
from math import inf
from typing import Any, Self, TypeVar

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import ServerCommand
from playhall.core.declare.game import Game
from playhall.core.results.events import events_of, may_have_events
from playhall.core.results.records import PlayhallTellRecords, records
from playhall.core.results.today import DAY_SECONDS, day_of, today, unix_of
from playhall.core.run.machine import Machine
from playhall.core.run.transition import Transition
from playhall.results.counting import Report, count_some
from playhall.results.days import telling_today
from playhall.results.players import read_for_room
from playhall.storage.results import MemoryResults

T = TypeVar("T")

FIRST_DAY = "2029-01-01"  # A Monday.
NOON_SECONDS = DAY_SECONDS / 2


def at_once(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that waits only for `MemoryResults`. It needs no event loop, and minds none."""
    try:
        work.send(None)
    except StopIteration as done:
        value: T = done.value
        return value
    raise RuntimeError("Work on results in memory had to wait.")


class Outside:
    """One room's way to a store that it may share. Its clock reads zero at `zero_unix`."""

    def __init__(
        self, game: Game, report: Report, store: MemoryResults, name: str, zero_unix: float, secret: bytes
    ) -> None:
        self._game, self._report, self._store, self._secret = game, report, store, secret
        self.name = name
        self.zero_unix = zero_unix

    @classmethod
    def if_wanted(cls, game: Game, report: Report) -> Self | None:
        """For a room that is tested by itself."""
        rules = game.result_rules
        if not (rules.declared or rules.reads_today):
            return None
        return cls(game, report, MemoryResults(), "room", unix_of(FIRST_DAY) + NOON_SECONDS, b"")

    def fork(self) -> "Outside":
        return Outside(self._game, self._report, copy(self._store), self.name, self.zero_unix, self._secret)

    def next_midnight(self, now: float) -> float:
        if not self._game.result_rules.reads_today:
            return inf
        return unix_of(day_of(self.zero_unix + now)) + DAY_SECONDS - self.zero_unix

    def note(self, machine: Machine, transition: Transition) -> None:
        if may_have_events(self._game, transition):
            events = events_of(machine, self.name, transition, self.zero_unix + transition.at)
            self._store.commit([(self._game.name, encode(event)) for event in events], {})
            more = bool(events)
            while more:
                more = at_once(count_some(self._store, {self._game.name: self._game}, self._report, True))

    def answers(self, machine: Machine, now: float) -> Iterator[ServerCommand]:
        """What a server would tell the room now. Run each before asking for the next."""
        game, unix = self._game, self.zero_unix + now
        if game.result_rules.reads_today and machine.state[today.name].day != day_of(unix):
            yield telling_today(self._secret, game.name, self.name, now, unix)
        for _ in range(100):  # A handler that answers each record with a result would go on for ever.
            if not (game.result_rules.reads_records and (wanted := machine.state[records.name].wanted)):
                return
            found = at_once(read_for_room(self._store, list(wanted), game.name, machine.members.queue))
            yield PlayhallTellRecords(wanted, found)
        self._report("Each record that the room read led to another result", None)
