"""Counting results: each is taken from the inbox by the same write that stores all that follows from it.

That write holds only if no other has come since its reads. So any node may count at any time, and fail
or die at any point, and each result still counts once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from playhall.core.declare.codec import decoder
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.declare.values import stored_form
from playhall.core.results.records import NewerProfile, StoredProfile
from playhall.core.results.result import Participant, Result, YourTurn
from playhall.core.run.mistakes import FAULTS
from playhall.core.run.reduction import ImpureReducer
from playhall.results import boards, ranks
from playhall.results.hooks import Delivery, delivery_key, with_typed_details
from playhall.results.ratings import Skill, rate, skill_key
from playhall.results.rows import Changes, key
from playhall.storage.results import ResultStore

EVENTS_PER_WRITE = 32  # The event loop waits while they are worked out.
PROFILE_BYTES_MAX = 16 * 1024

Report = Callable[[str, BaseException | None], None]
Event = Result[Any] | YourTurn


class TooNew(Exception):
    """A later version of this game has written, so its results wait for a server that has it."""

    def __init__(self, game: str, reason: str) -> None:
        super().__init__(reason)
        self.game = game


class Tally(Struct, frozen=True):
    games: int = 0
    wins: int = 0
    draws: int = 0


def profile_key(player: PlayerId, game: str) -> str:
    return key("player", player, "profile", game)


async def count_some(
    store: ResultStore, games: Mapping[str, Game], report: Report, check_purity: bool = False
) -> bool:
    """Count the oldest events. False if there were none, or those were the last. Raises `TooNew`."""
    version = await store.version()
    inbox = await store.read_inbox(list(games), EVENTS_PER_WRITE)
    if not inbox:
        return False
    changes = Changes(store, version)
    await count(changes, games, [decoder(Event)(each.event) for each in inbox], report, check_purity)
    return not await changes.write(each.number for each in inbox) or len(inbox) == EVENTS_PER_WRITE


async def count(
    changes: Changes,
    games: Mapping[str, Game],
    events: Sequence[Event],
    report: Report,
    check_purity: bool = False,
) -> None:
    results = [event for event in events if isinstance(event, Result)]
    await changes.load(["count", *(row for each in results for row in _rows_read(games[each.game], each))])
    last, moves = changes.get("count", int) or 0, boards.Moves()
    for number, event in enumerate(events, last + 1):
        game, event = games[event.game], replace(event, id=number)
        if isinstance(event, Result):
            event = _Counting(changes, moves, game, event, report, check_purity).run()
        if type(event) in game.result_rules.hooks:
            changes.put(delivery_key(game.name, 0, number), Delivery(event))
    changes.put("count", last + len(events))
    await ranks.move_counts(changes, moves)


def _people(result: Result[Any]) -> dict[PlayerId, Participant]:
    return {player: each for player, each in result.players.items() if not each.bot}


def _rows_read(game: Game, result: Result[Any]) -> Iterator[str]:
    rules = game.result_rules
    board_keys = [
        boards.board_key(game.name, rule, result.queue, result.day) for rule in rules.boards.values()
    ]
    yield from (key("board", game.name, name) for name in rules.boards)
    for player in _people(result):
        yield from (key("player", player, "name"), key("player", player, "tally", game.name))
        yield from (boards.entry_key(board, player) for board in board_keys)
        if rules.profiles is not None:
            yield profile_key(player, game.name)
        if rules.rated and result.queue is not None:
            yield skill_key(player, game.name, result.queue)


class _Counting:
    """One result. A fault in one of the author's functions is reported, and costs only that part."""

    def __init__(
        self,
        changes: Changes,
        moves: boards.Moves,
        game: Game,
        result: Result[Any],
        report: Report,
        check_purity: bool,
    ) -> None:
        if result.version > game.version:
            raise TooNew(game.name, f"a result has version {result.version}, and this is {game.version}")
        self._changes, self._moves, self._report, self._check_purity = changes, moves, report, check_purity
        self._game, self._rules, self._result = game, game.result_rules, result

    def run(self) -> Result[Any]:
        if self._rules.rated and self._result.queue is not None:
            with self._guarded("The ratings"):
                self._rate(self._result.queue)
        result = self._result
        self._changes.put(key("result", result.id), result)
        self._changes.put(key("room", result.game, result.room, result.id), 0)
        for player, each in _people(result).items():
            self._add_to_history(player, each)
        typed = replace(result, details=None)
        with self._guarded("The class of the details"):
            typed = with_typed_details(self._game, result)
        for player in _people(result):
            with self._guarded(f"The profile of {player}"):
                self._reduce_profile(typed, player)
            self._enter_on_boards(typed, player)
        return result

    @contextmanager
    def _guarded(self, part: str) -> Iterator[None]:
        try:
            yield
        except NewerProfile as error:
            raise TooNew(self._game.name, str(error)) from None
        except FAULTS as error:
            result = self._result
            self._report(f"{part} could not take result {result.id}, of {result.game}/{result.room}", error)

    def _rate(self, queue: str) -> None:
        result, people = self._result, _people(self._result)
        keys = {player: skill_key(player, result.game, queue) for player in people}
        before = {player: self._changes.get(row, Skill) or Skill() for player, row in keys.items()}
        players = dict(result.players)
        for player, skill in rate(people, before).items():
            self._changes.put(keys[player], skill)
            trend = key("player", player, "trend", result.game, queue, result.id)
            self._changes.put(trend, (result.at_unix, skill.rating))
            change = skill.rating - before[player].rating
            players[player] = replace(players[player], rating=skill.rating, change=change)
        self._result = replace(result, players=players)

    def _add_to_history(self, player: PlayerId, own: Participant) -> None:
        changes, result = self._changes, self._result
        changes.put(key("player", player, "name"), own.name)
        changes.put(key("player", player, "played" if result.history else "unlisted", result.id), 0)
        if result.history:
            row = key("player", player, "tally", result.game)
            old = changes.get(row, Tally) or Tally()
            drew = own.place == 1 and not (own.won or own.left) and len(result.players) > 1
            changes.put(row, Tally(old.games + 1, old.wins + own.won, old.draws + drew))

    def _reduce_profile(self, result: Result[Any], player: PlayerId) -> None:
        profiles, row = self._rules.profiles, profile_key(player, result.game)
        if profiles is None:
            return
        profile = profiles.read(self._changes.get(row, StoredProfile))
        for reduce in profiles.reducers:
            before, profile = profile, reduce(profile, result, player)
            if self._check_purity and reduce(before, result, player) != profile:
                raise ImpureReducer(
                    f"The reducer `{reduce.__name__}` gives different results for the same input."
                )
            if type(profile) is not profiles.kind:
                raise TypeError(f"`{reduce.__name__}` must return a {profiles.kind.__name__}.")
        stored = stored_form(profiles.kind, profile, "profile", exact=False)
        if len(stored) > PROFILE_BYTES_MAX:
            raise ValueError(f"A profile has at most {PROFILE_BYTES_MAX} bytes of JSON, not {len(stored)}.")
        self._changes.put(row, StoredProfile(profiles.version, stored.decode()))

    def _enter_on_boards(self, result: Result[Any], player: PlayerId) -> None:
        for rule in self._rules.boards.values():
            with self._guarded(f"The leaderboard {rule.name!r}"):
                score = rule.score(result, player) if rule.score else result.players[player].rating
                if score is not None:
                    board = boards.board_key(result.game, rule, result.queue, result.day)
                    boards.enter(self._changes, self._moves, board, rule, player, score, result.id)
                    self._changes.put(key("board", result.game, rule.name), rule.period)
