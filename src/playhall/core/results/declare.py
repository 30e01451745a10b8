"""`game.results()`: the object on which ratings, leaderboards and profiles are declared."""

import inspect
import re
import typing
from collections.abc import Awaitable, Callable, Container, Iterable
from types import UnionType
from typing import Any, Generic, Literal, NamedTuple, TypeAlias

import msgspec

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import Reader, Room
from playhall.core.declare.declarations import Actions, DeclarationError, PlayerId, State
from playhall.core.declare.rules import Rules, checked_decoder
from playhall.core.declare.slices import S, Slice
from playhall.core.members.membership import Membership
from playhall.core.members.roster import CameBack, Finished, Joined
from playhall.core.results import records, today
from playhall.core.results.places import PlayhallLeavers, note_leavers
from playhall.core.results.records import PlayhallTellRecords, Profiles, Records
from playhall.core.results.result import D, PlayhallResult, Result, YourTurn

Period: TypeAlias = Literal["all", "day", "week"]
Score: TypeAlias = float | tuple[float, ...] | None
WaitingFor: TypeAlias = Callable[[Reader], PlayerId | Iterable[PlayerId] | None]
Hook: TypeAlias = Callable[[Any], Awaitable[object]]

leavers = Slice(PlayhallLeavers, "server", transient=False)


class BoardRule(NamedTuple):
    name: str
    title: str
    by: Literal["rating", "best", "total"]
    score: Callable[[Result[Any], PlayerId], Score] | None
    period: Period
    lowest_first: bool
    games_min: int
    columns: tuple[str, ...]
    preset: str


class ResultRules:
    """All that a game has declared of this. A game that has declared nothing has no slice for it."""

    def __init__(self, rules: Rules, membership: Membership) -> None:
        self._rules = rules
        self._membership = membership
        self.declared = False
        self.details: type[State] | None = None
        self.rated = False
        self.boards: dict[str, BoardRule] = {}
        self.profiles: Profiles[Any] | None = None
        self.reads_today = self.reads_records = False
        self.records_when: Callable[[Reader], object] | None = None
        self.waiting_for: WaitingFor | None = None
        self.hooks: dict[type, Hook] = {}
        rules.add_hook(self._check_finished)

    def declare(self, details: type[State] | None) -> None:
        if details is not None:
            if not (isinstance(details, type) and issubclass(details, State)):
                raise DeclarationError(f"A result's details are a subclass of State, not {details!r}.")
            if self.details not in (None, details):
                raise DeclarationError("This game's results already have a class for their details.")
            checked_decoder(details)
            self.details = details
        if not self.declared:
            self.declared = True
            self._rules.add_slice(leavers)
            self._rules.add_reducer(leavers, note_leavers, every=False, secret=False)
            self._rules.action(PlayhallResult).secret = True
            self._rules.add_hook(self._check_result)

    def read_today(self) -> None:
        if not self.reads_today:
            self.reads_today = True
            self._rules.add_slice(today.today)
            self._rules.add_reducer(today.today, today.reduce_today, every=False)
            self._rules.add_command(today.tell_today, spectators=True, anytime=True, transient=False)

    def read_records(self) -> None:
        if not self.reads_records:
            self.reads_records = True
            self.read_today()
            rules = self._rules
            rules.add_slice(records.records)
            rules.add_reducer(records.records, records.reduce_records, every=False, secret=False)
            rules.action(records.PlayhallRecordRead).secret = True
            rules.add_hook(self._want_records)
            rules.add_command(self._tell_records, spectators=True, anytime=True, transient=False)
            self._membership.add_start_condition(records.wait_for_records)

    def add_hook(self, hook: Hook) -> None:
        if not inspect.iscoroutinefunction(hook) or len(inspect.signature(hook).parameters) != 1:
            raise DeclarationError("Write a hook as `async def tell(event: Result | YourTurn)`.")
        hint = typing.get_type_hints(hook).get(next(iter(inspect.signature(hook).parameters)))
        named = typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, UnionType) else (hint,)
        for kind in [typing.get_origin(each) or each for each in named]:
            if kind not in (Result, YourTurn):
                raise DeclarationError("Annotate a hook's parameter with Result, YourTurn, or both.")
            if kind in self.hooks:
                raise DeclarationError(f"This game already has a hook for {kind.__name__}. Merge them.")
            self.hooks[kind] = hook

    def _want_records(self, room: Room, action: Joined | CameBack | Finished | PlayhallResult) -> Actions:
        if self.records_when is None or self.records_when(room):
            yield from records.want_records(room, action)

    def _tell_records(self, room: Room, command: PlayhallTellRecords) -> Actions:
        yield from records.tell_records(room, command)
        yield from self._membership.start_if_ready(room)

    def _check_finished(self, room: Room, action: Finished) -> None:
        if action.places or action.teams or action.details is not None:
            self._check(room, action)

    def _check_result(self, room: Room, action: PlayhallResult) -> None:
        self._check(room, action)

    def _check(self, room: Room, action: Finished | PlayhallResult) -> None:
        name, in_teams = type(action).__name__, [player for team in action.teams for player in team]
        if min(action.places.values(), default=1) < 1:
            raise TypeError(f"The places in {name} count from 1, which is the best.")
        if len(set(in_teams)) < len(in_teams):
            raise TypeError(f"{name} has a player in two teams.")
        if (
            action.places
            and room.seats
            and not any(player in room.members.people for player in action.places)
        ):
            raise TypeError(f"The places in {name} go by players' ids, and {min(action.places)!r} is none.")
        if action.details is None:
            return
        if self.details is None:
            raise TypeError(f"{name} has details. Declare their class: game.results(YourDetails).")
        try:
            decoder(self.details)(encode(action.details))
        except msgspec.ValidationError as error:
            raise TypeError(f"The details in {name} are not a {self.details.__name__}: {error}") from None


class Results(Generic[D]):
    """What follows from a game's results."""

    def __init__(self, rules: ResultRules, presets: Container[str]) -> None:
        self._rules = rules
        self._presets = presets

    def ratings(self, *, games_min: int = 1) -> None:
        """Rate the games that a queue has matched, and rank the players on the leaderboard "rating"."""
        self.leaderboard("rating", rating=True, games_min=games_min)

    def leaderboard(
        self,
        name: str,
        *,
        best: Callable[[Result[D], PlayerId], Score] | None = None,
        total: Callable[[Result[D], PlayerId], Score] | None = None,
        rating: bool = False,
        period: Period = "all",
        lowest_first: bool = False,
        games_min: int = 1,
        title: str | None = None,
        columns: tuple[str, ...] = (),
        preset: str = "",
    ) -> None:
        """Rank players by their `best` score, their `total`, or their `rating`.

        A score is a number, or a tuple whose later numbers break ties. None leaves that result out.
        A player is ranked once `games_min` results have counted. On the board's page, `columns` has a
        heading for each number of the score, and Play leads to the `preset`.
        """
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
            raise DeclarationError(f"A leaderboard's name is made of a-z, 0-9, - and _, unlike {name!r}.")
        if name in self._rules.boards:
            raise DeclarationError(f"This game already has a leaderboard named {name!r}. Rename one.")
        if [callable(best), callable(total), rating].count(True) != 1:
            raise DeclarationError(
                "Give a leaderboard one of best=lambda result, player: ..., total=..., and rating=True."
            )
        if period not in typing.get_args(Period):
            raise DeclarationError(f'`period` is "all", "day" or "week", not {period!r}.')
        if not (isinstance(columns, tuple | list) and all(isinstance(each, str) for each in columns)):
            raise DeclarationError(f'`columns` is like ("Moves", "Time"), not {columns!r}.')
        if preset and preset not in self._presets:
            raise DeclarationError(f"Declare the preset {preset!r} first, in game.settings(presets=...).")
        title = title or re.sub("[-_]", " ", name).capitalize()
        by: Literal["rating", "best", "total"] = "rating" if rating else "best" if best else "total"
        self._rules.boards[name] = BoardRule(
            name, title, by, best or total, period, lowest_first, games_min, tuple(columns), preset
        )
        self._rules.rated |= rating

    def profiles(
        self, kind: type[S], *, version: int = 1, when: Callable[[Reader], object] | None = None
    ) -> Profiles[S]:
        """Keep a value for each player, which a reducer changes at each result and rooms can read.

        With `when`, only the rooms for which it holds read their people's records, or wait for them.
        """
        if when is not None and not callable(when):
            raise DeclarationError("Say which rooms read profiles: when=lambda room: room[...].ranked.")
        if self._rules.profiles is not None:
            raise DeclarationError("This game already has profiles. Add fields to their class.")
        self._rules.profiles = profiles = Profiles(kind, version)
        self._rules.records_when = when
        self._rules.read_records()
        return profiles

    def records(self) -> Records:
        """Let rooms read their people's ratings, in a game without profiles."""
        self._rules.read_records()
        return Records()
