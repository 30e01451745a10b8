"""`Game`: the object that an author declares a game on."""

import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from inspect import iscoroutinefunction, isgeneratorfunction
from pathlib import PurePath
from typing import Any, Literal, TypeVar, overload

from playhall.core.declare import settings
from playhall.core.declare.codec import to_json
from playhall.core.declare.context import BotView, PlayerView, Reader, Room, Sample, TeamOf
from playhall.core.declare.declarations import (
    Action,
    Actions,
    Command,
    DeclarationError,
    PlayerId,
    Refused,
    ServerCommand,
)
from playhall.core.declare.derived import add_derived, add_listed_moves, add_tried_moves
from playhall.core.declare.queues import QueueRule
from playhall.core.declare.render import Element, add_render
from playhall.core.declare.rules import (
    BotRule,
    JobRule,
    RoundsRule,
    Rules,
    TimerRule,
    checked_decoder,
    parameter_types,
)
from playhall.core.declare.slices import A, AnySlice, DerivedSlice, PrivateSlice, S, Slice
from playhall.core.declare.stepping import Missing
from playhall.core.declare.ticks import Inputs, InputT, add_tick
from playhall.core.declare.translators import Translator
from playhall.core.declare.versions import UpgradeT, Versioned
from playhall.core.members.absence import absence_rule
from playhall.core.members.membership import add_membership
from playhall.core.members.party import add_party
from playhall.core.members.roster import Configured
from playhall.core.results.declare import Hook, ResultRules, Results, WaitingFor
from playhall.core.results.today import PlayhallToday, today

HandlerT = TypeVar("HandlerT", bound=Callable[[Any, Any], Actions | None])
TimerT = TypeVar("TimerT", bound=Callable[[Room], Actions | None])
BotT = TypeVar("BotT", bound=Callable[[BotView], Command | None])
MovesT = TypeVar("MovesT", bound=Callable[[PlayerView], Iterable[Command]])
HookT = TypeVar("HookT", bound=Hook)
SamplerT = TypeVar("SamplerT", bound=Callable[[BotView], Sample])
RenderT = TypeVar("RenderT", bound=Callable[[PlayerView], Element])
SliceT = TypeVar("SliceT", bound=AnySlice[Any])
TranslatorT = TypeVar("TranslatorT", bound=type[Translator])
JobT = TypeVar("JobT", bound=Callable[[Any], ServerCommand | Awaitable[ServerCommand]])


class Game:
    """A game's rules and how it is offered.

    `seats` is a number or (fewest, most). With `start="auto"` the game starts once enough seated
    players are online; with "ready", once they have all sent `Start`. `rematch` lets them start it
    again after the end. `queue` and `table` put a matchmaking queue and a public, ownerless room in
    the lobby. `view` is an ES module, relative to the file that makes the game. A member who stays
    offline for `grace_seconds` has left. `locales` is the folder of its translations, relative like `view`.
    A `party` game has shared displays and short codes, and an owner who may start before everyone is ready.
    """

    def __init__(
        self,
        name: str,
        *,
        seats: int | tuple[int, int],
        title: str | None = None,
        summary: str = "",
        view: str | PurePath | None = None,
        start: Literal["auto", "ready"] = "auto",
        late_join: bool = False,
        rematch: bool = False,
        queue: bool = False,
        table: bool = False,
        grace_seconds: float = 60.0,
        version: int = 1,
        locales: str | PurePath | None = None,
        party: bool = False,
    ) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
            raise DeclarationError(f"A game's name is made of a-z, 0-9, - and _, unlike {name!r}.")
        self.seats = (seats, seats) if isinstance(seats, int) else seats
        if len(self.seats) != 2 or not 1 <= self.seats[0] <= self.seats[1]:
            raise DeclarationError(f"`seats` is a number or (fewest, most) from 1 up, not {seats!r}.")
        if start not in ("auto", "ready"):
            raise DeclarationError(f'`start` is "auto" or "ready", not {start!r}.')
        if not grace_seconds >= 0:
            raise DeclarationError(f"`grace_seconds` is a number from 0 up, not {grace_seconds!r}.")
        self.name = name
        self.title = title or re.sub("[-_]", " ", name).title()
        self.summary = summary
        declared_in = sys._getframe(1).f_globals.get("__file__", "")
        self._folder = PurePath(declared_in).parent
        self.view = None if view is None else self._folder / view
        self.assets = self.view and self.view.parent  # The folder whose web files are public.
        self.locales = None if locales is None else self._folder / locales
        self.start: Literal["auto", "ready"] = start
        self.late_join = late_join
        self.rematch = rematch
        self.queue = queue
        self.table = table
        self.party = party
        self.grace_seconds = grace_seconds
        self.version = version
        self.versions = Versioned(name, version, is_add_on=False)
        self.settings_slices: list[Slice[Any]] = []
        self.host_settings: set[str] = set()
        self.presets: dict[str, Mapping[str, Any]] = {}
        self.queues = {"": QueueRule()} if queue else {}  # By preset.
        self.translators: dict[str, type[Translator]] = {}
        self.source: str | None = None  # What `load_game` found it by, so that a worker can too.
        self.rules = Rules()
        self._membership = add_membership(self)
        if party:
            add_party(self._membership)
        self.result_rules = ResultRules(self.rules, self._membership)

    def common(
        self,
        kind: type[S],
        *,
        transient: bool = False,
        off_record: bool = False,
        sample_seconds: float | None = None,
    ) -> Slice[S]:
        """A slice that everyone sees. A transient one is not stored, and is sent once per tick.

        One that is `off_record`, like chat, stays blank in the replays of those who were not there.
        With `sample_seconds`, a transient slice is copied into the log that often, while it changes.
        """
        piece = Slice(kind, "common", transient, self.rules.add_reducer)
        piece.off_record = off_record
        return self._add(piece, sample_seconds)

    def private(
        self,
        kind: type[S],
        *,
        team: TeamOf | None = None,
        transient: bool = False,
        off_record: bool = False,
        sample_seconds: float | None = None,
    ) -> PrivateSlice[S]:
        """A slice with a copy per player; or per team, given a function from (room, player) to a team."""
        piece = PrivateSlice(kind, "private", transient, self.rules.add_reducer)
        piece.team_of, piece.off_record = team and _naming_teams(team), off_record
        return self._add(piece, sample_seconds)

    def server(
        self, kind: type[S], *, transient: bool = False, sample_seconds: float | None = None
    ) -> Slice[S]:
        """A slice that never leaves the server."""
        return self._add(Slice(kind, "server", transient, self.rules.add_reducer), sample_seconds)

    def derived(
        self,
        derive: Callable[[Reader, PlayerId | None], S] | Callable[[Reader], S] | Callable[[PlayerView], S],
    ) -> DerivedSlice[S]:
        """A slice that this pure function makes from the state. It is sent like any other, and never stored.

        It takes the room and a viewer, and may read secrets; the room alone, if all see the same; or a
        `PlayerView`. It runs again only when something that it read has changed.
        """
        return add_derived(self.rules, derive)

    @overload
    def moves(self, kind: type[Command], /, *kinds: type[Command], sent: bool = True) -> None: ...
    @overload
    def moves(self, list_moves: MovesT, /) -> MovesT: ...
    @overload
    def moves(self, /, *, sent: bool) -> Callable[[MovesT], MovesT]: ...
    def moves(self, *given: Any, sent: bool | None = None) -> Any:
        """Say which moves are legal, and send each player theirs.

        Decorate a function that lists them from a `PlayerView`. Or name commands that have few values,
        and each value is tried. With `sent=False` they serve bots and checks alone, and cost a room nothing.
        """
        if not given and sent is not None:
            return partial(self.moves, sent=sent)
        if len(given) == 1 and callable(given[0]) and not isinstance(given[0], type):
            add_listed_moves(self.rules, given[0], sent is not False)
            return given[0]
        return add_tried_moves(self.rules, given, sent is not False)

    @overload
    def render(self, show: RenderT, /) -> RenderT: ...
    @overload
    def render(self, /, *, assets: str | PurePath) -> Callable[[RenderT], RenderT]: ...
    def render(self, show: Any = None, /, *, assets: str | PurePath | None = None) -> Any:
        """Draw the game for one viewer, from the elements in `playhall.ui`.

        `assets` is a folder of pictures and components, relative to the file that makes the game.
        """
        if show is None:
            return partial(self.render, assets=assets)
        if self.view is not None:
            raise DeclarationError("This game has both view=... and @game.render. Remove one.")
        add_render(self.rules, show, translated=self.locales is not None)
        self.assets = None if assets is None else self._folder / assets
        return show

    def _add(self, piece: SliceT, sample_seconds: float | None = None) -> SliceT:
        piece.sample_seconds = sample_seconds
        self.rules.add_slice(piece)
        return piece

    def settings(
        self,
        kind: type[S],
        *,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        host_only: bool = False,
    ) -> Slice[S]:
        """A common slice that a room is created with, and that `Configured` changes.

        A game and its add-ons may each have one; their fields share one set of names.
        Each preset is a button in the lobby, which makes a room with those values.
        With `host_only`, they come from the host's `--set` and not from whoever makes the room.
        """
        taken = self.complete_settings({})
        piece = self.common(kind)
        names = to_json(kind()).keys()
        if clash := sorted(names & taken):
            raise DeclarationError(f"This game already has a setting named `{clash[0]}`. Rename one.")
        if not self.settings_slices:
            self.on(self._check_configured)
        self.settings_slices.append(piece)
        if host_only:
            self.host_settings |= names
        piece.reducer(settings.configure)
        self.presets |= presets or {}
        for label, values in self.presets.items():
            try:
                self.complete_settings(values)
            except Refused as refusal:
                raise DeclarationError(f"The preset {label!r} is not valid. {refusal.message}") from None
        return piece

    def queue_for(
        self, preset: str = "", *, near_ratings: bool = False, fill_seconds: float | None = None
    ) -> None:
        """Give a preset a queue of its own, or without one, say how the default queue matches.

        With `fill_seconds` it tries that long for a full table, and then settles for the fewest seats.
        """
        if not self.queue or self.seats[1] < 2:
            raise DeclarationError("`queue_for` is for a game with queue=True and two or more seats.")
        if preset and preset not in self.presets:
            raise DeclarationError(f"Declare the preset {preset!r} first, in game.settings(presets=...).")
        if fill_seconds is not None and not 0 <= fill_seconds <= 3600:
            raise DeclarationError(f"`fill_seconds` is a number from 0 to 3600, not {fill_seconds!r}.")
        self.queues[preset] = QueueRule(near_ratings, fill_seconds)

    def when_offline(
        self,
        *,
        hold_seats: bool | Callable[[Reader], object] = False,
        grace_seconds: Callable[[Reader], float] | None = None,
    ) -> None:
        """Let a room keep the seats of those who are offline, or have a grace period of its own.

        The functions are asked when a room is made, and whenever its settings change.
        """
        if not isinstance(hold_seats, bool):
            _require_question(hold_seats, "`hold_seats` is True, or a function: lambda room: room[...].slow")
        if grace_seconds is not None:
            _require_question(grace_seconds, "Write grace_seconds=lambda room: room[...].seconds")
        self.rules.may_hold_seats = hold_seats is not False
        self.on(absence_rule(hold_seats, grace_seconds))

    def complete_settings(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values over the defaults. Raises `Refused` if one is unknown or out of range."""
        return settings.complete(self.title, self.settings_slices, values)

    def _check_configured(self, room: Room, action: Configured) -> None:
        settings.check_configured(self.title, self.settings_slices, room, action)

    def action(self, kind: type[A]) -> type[A]:
        """Declare an action that has no reducer, such as a signal sent with `to`."""
        if not (isinstance(kind, type) and issubclass(kind, Action)):
            raise DeclarationError(f"@game.action decorates a subclass of Action, not {kind!r}.")
        self.rules.action(kind)
        return kind

    @overload
    def command(self, handle: HandlerT, /) -> HandlerT: ...
    @overload
    def command(
        self, /, *, spectators: bool = False, anytime: bool = False, transient: bool = False
    ) -> Callable[[HandlerT], HandlerT]: ...
    def command(
        self,
        handle: Any = None,
        /,
        *,
        spectators: bool = False,
        anytime: bool = False,
        transient: bool = False,
    ) -> Any:
        """Handle the command that the function's second parameter names.

        Only seated players may send it, and only during play, unless it is open to `spectators` or
        allowed `anytime`. A `transient` command is neither acknowledged nor sent again.
        """

        def declare(handle: HandlerT) -> HandlerT:
            self.rules.add_command(handle, spectators, anytime, transient)
            return handle

        return declare if handle is None else declare(handle)

    def on(self, handle: HandlerT) -> HandlerT:
        """Run a handler right after each action of the type that it names, such as `Started` or `Left`.

        What it yields is part of the same command. Replay does not run it.
        """
        self.rules.add_hook(handle)
        return handle

    def start_condition(self, check: Callable[[Reader], None]) -> Callable[[Reader], None]:
        """Hold back the start, and a rematch, while this function refuses. `Start` gets that refusal."""
        _require_question(check, "A start condition reads the room and calls require(...). It yields nothing")
        parameter_types(check, "room")

        def checked(room: Reader) -> None:
            if (answer := check(room)) is not None:  # type: ignore[func-returns-value]
                raise TypeError(f"`{check.__name__}` returned {answer!r}. Call require(...) instead.")

        self._membership.add_start_condition(checked)
        return check

    def timer(
        self, deadline: Callable[[Reader], float | None], *, anytime: bool = False
    ) -> Callable[[TimerT], TimerT]:
        """Run a handler when the room's clock reaches a deadline. It must move or clear that deadline.

        Once the game has finished the timer is stopped, unless it runs `anytime`.
        """
        _require_question(deadline, "Say when the timer is due: @game.timer(lambda room: room[...].deadline)")

        def until_finished(room: Reader) -> float | None:
            return None if room.members.phase == "finished" else deadline(room)

        def declare(handle: TimerT) -> TimerT:
            parameter_types(handle, "room")
            self.rules.timers.append(
                TimerRule(handle.__name__, deadline if anytime else until_finished, handle)
            )
            return handle

        return declare

    @overload
    def tick(self, handle: TimerT, /) -> TimerT: ...
    @overload
    def tick(self, /, *, hz: int = 30, send_hz: int | None = None) -> Callable[[TimerT], TimerT]: ...
    def tick(self, handle: Any = None, /, *, hz: int = 30, send_hz: int | None = None) -> Any:
        """Run a handler `hz` times a second, during play and while someone is connected.

        Transient changes are sent `send_hz` times a second: by default at each step, and at most 30.
        """

        def declare(handle: TimerT) -> TimerT:
            add_tick(self.rules, handle, hz, send_hz)
            return handle

        if handle is not None:
            if not callable(handle):
                raise DeclarationError("Name the rate: @game.tick(hz=30).")
            return declare(handle)
        return declare

    def inputs(
        self, kind: type[InputT], *, missing: Missing = "wait", rewind_seconds: float = 0.5
    ) -> Inputs[InputT]:
        """Take this command as the players' input: each step consumes one from every seated player.

        A step that has none lets the player "wait", or takes a "repeat" of the last or a "blank" one.
        `room.seen_by` goes back at most `rewind_seconds`.
        """
        return Inputs(self.rules, kind, missing, rewind_seconds)

    def job(
        self,
        wanted: Callable[[Reader], object],
        *,
        seconds: float = 30.0,
        retries: int | None = None,
        on_failure: Callable[[Any, str], ServerCommand] | None = None,
        pure: bool = False,
    ) -> Callable[[JobT], JobT]:
        """Run a slow function in a worker process whenever `wanted` gives a new input other than None.

        It returns a `ServerCommand`, which is dropped if the input has changed meanwhile. An `async def`
        takes no worker. After `retries` more attempts, `on_failure(request, error)` gives the command;
        with neither, it is tried until it works. Rooms share the answers of a `pure` job.
        """
        _require_question(wanted, "Say what the job works on: @game.job(lambda room: room[...].unsolved)")
        if not seconds > 0:
            raise DeclarationError(f"A job's `seconds` is a number above 0, not {seconds!r}.")
        if retries is not None and (type(retries) is not int or retries < 0):
            raise DeclarationError(f"`retries` is a whole number from 0 up, not {retries!r}.")
        if on_failure is not None:
            if isinstance(on_failure, type) or not callable(on_failure):
                raise DeclarationError("Write it as on_failure=lambda request, error: SomeServerCommand().")
            parameter_types(on_failure, "request, error")
            retries = retries or 0

        def declare(run: JobT) -> JobT:
            name = run.__name__
            (kind,) = parameter_types(run, "request: SomeType", may_be_async=True)
            if kind is None:
                raise DeclarationError(f"Annotate the job's parameter: `def {name}(request: SomeType)`.")
            if name in self.rules.jobs:
                raise DeclarationError(f"This game already has a job named `{name}`. Rename one.")
            checked_decoder(kind)
            self.rules.jobs[name] = JobRule(
                name, wanted, run, kind, seconds, iscoroutinefunction(run), pure, retries, on_failure
            )
            return run

        return declare

    def bot(
        self,
        level: str,
        *,
        when: Callable[[BotView], object],
        pause_seconds: float = 0.6,
        seconds: float = 10.0,
    ) -> Callable[[BotT], BotT]:
        """Offer a bot. Whenever `when` holds during play, the function picks its command, as a job."""
        _require_question(when, "Say when the bot moves: when=lambda view: view[...].turn == view.player")

        def declare(choose: BotT) -> BotT:
            parameter_types(choose, "view")
            if level in self.rules.bots:
                raise DeclarationError(f"This game already has a bot of the level {level!r}. Rename one.")
            self.rules.bots[level] = BotRule(level, when, choose, pause_seconds, seconds)
            return choose

        return declare

    def sampler(self, sample: SamplerT) -> SamplerT:
        """Guess the hidden slices from one player's view, so that the search bot can look ahead."""
        _require_question(sample, "A sampler returns a dict from each hidden slice to its value")
        parameter_types(sample, "view")
        if self.rules.sampler is not None:
            raise DeclarationError("This game already has a sampler. Return all hidden slices from one.")
        self.rules.sampler = sample
        return sample

    def take_over(self, level: str) -> None:
        """When someone leaves during play, this bot plays their seat until they come back."""
        if level not in self.rules.bots:
            raise DeclarationError(f"This game has no bot {level!r} yet. Call game.take_over below its bots.")
        self.rules.take_over = level

    def translator(self, *paths: str) -> Callable[[TranslatorT], TranslatorT]:
        """Serve a foreign protocol at WebSocket paths like "/ws/chess/{room}", through a `Translator`."""
        if not paths or not all(re.fullmatch(r"/ws/([a-z0-9_-]+/)*\{room\}", str(path)) for path in paths):
            raise DeclarationError('A translator\'s paths begin with "/ws/" and end with "/{room}".')

        def declare(kind: TranslatorT) -> TranslatorT:
            if not (isinstance(kind, type) and issubclass(kind, Translator)):
                raise DeclarationError("Put @game.translator on a subclass of playhall.Translator.")
            self.translators |= dict.fromkeys(paths, kind)
            return kind

        return declare

    def rounds(self, *, number: Callable[[Reader], int], playing: Callable[[Reader], object]) -> None:
        """Let players rewatch each round that has ended, as they can a finished game.

        `number` counts the rounds that have begun, and `playing` holds while the latest is being played.
        """
        self.rules.rounds = RoundsRule(number, playing)

    @overload
    def results(self) -> Results[None]: ...
    @overload
    def results(self, details: type[S]) -> Results[S]: ...
    def results(self, details: Any = None) -> Results[Any]:
        """Where ratings, leaderboards and profiles are declared. `details` is the class of a result's."""
        self.result_rules.declare(details)
        return Results(self.result_rules, self.presets)

    def waiting_for(self, players: WaitingFor) -> WaitingFor:
        """Say whose turn it is during play: a function from the room to a player, several, or None."""
        _require_question(players, "Say whose turn it is: game.waiting_for(lambda room: room[...].turn)")
        self.result_rules.waiting_for = players
        return players

    def hook(self, tell: HookT) -> HookT:
        """Await this function at least once with each `Result` or `YourTurn`, as its annotation says."""
        self.result_rules.add_hook(tell)
        return tell

    def today(self) -> Slice[PlayhallToday]:
        """A server slice with the room's name, the date, and a secret seed for that date."""
        self.result_rules.read_today()
        return today

    def upcast(
        self, name: str, *, version: int, renamed_to: str | None = None
    ) -> Callable[[UpgradeT], UpgradeT]:
        """Bring the JSON of an action or slice, as `version` stored it, forward to the next version."""
        return self.versions.upcast(name, version=version, renamed_to=renamed_to)

    def add_on(self, name: str, *, owns: Iterable[type], version: int = 1) -> Versioned:
        """Give some actions and slices a version apart from the game's, with an `upcast` of their own."""
        add_on = Versioned(name, version)
        self.rules.add_add_on(add_on, owns)
        return add_on

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


def _require_question(function: object, remedy: str) -> None:
    if not callable(function) or isgeneratorfunction(function):
        raise DeclarationError(f"{remedy}.")


def _naming_teams(team_of: TeamOf) -> TeamOf:
    _require_question(team_of, "Say who is in which team: team=lambda room, player: ...")

    def checked(room: Reader, player: PlayerId) -> str | None:
        team = team_of(room, player)
        if team is not None and not isinstance(team, str):
            raise TypeError(f"`{team_of.__name__}` returned {team!r}. A team's name is a string, or None.")
        return team

    return checked
