"""Leaderboards: entering a score, striking an entry, and reading a page."""

import re
from collections import Counter
from datetime import date, timedelta
from operator import add
from typing import Literal
from urllib.parse import unquote

from msgspec import Struct

from playhall.core.declare.codec import decoder
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.results.declare import BoardRule, Period, Score
from playhall.results import ranks
from playhall.results.rows import Changes, key, read, under
from playhall.storage.results import ResultStore

ENTRIES_PER_PAGE = 50
COUNTS_MAX = 100

Moves = Counter[tuple[str, str]]  # As `ranks.move_counts` takes them.
Value = float | tuple[float, ...]


class StoredEntry(Struct, array_like=True):
    score: tuple[float, ...]
    games: int
    order: str | None  # Its sortable score and the id of the result that set it, once it is ranked.


class Entry(Struct):
    rank: int | None  # Equal scores share one. None until enough games have counted.
    name: str
    value: Value
    games: int
    you: bool = False


class Count(Struct):
    value: float
    players: int


class Leaderboard(Struct):
    name: str
    title: str
    by: Literal["rating", "best", "total"]
    period: str  # "all", or the date on which the day or week begins.
    games_min: int
    players: int  # How many are ranked.
    entries: list[Entry]
    you: Entry | None
    next: str | None  # The cursor of the following page.
    counts: list[Count] | None = None


def period_of(period: Period, day: str) -> str:
    """Raises `Refused`. A week begins on Monday."""
    if period == "all":
        return "all"
    try:
        first = date.fromisoformat(day.strip())
    except ValueError:
        raise Refused("bad_request", f"A day is written like 2031-05-17, not {day[:32]!r}.") from None
    return (first - timedelta(days=first.weekday() if period == "week" else 0)).isoformat()


def board_key(game: str, rule: BoardRule, queue: str | None, day: str) -> str:
    """Only ratings are kept by queue."""
    return key(game, rule.name, (queue or "") if rule.by == "rating" else "", period_of(rule.period, day))


async def find_board(store: ResultStore, game: str, name: str, queue: str, day: str) -> str:
    """The same key, for a caller that has not loaded the game. Raises `Refused`."""
    start, end = under(key("board", game))
    periods = {row.removeprefix(start): stored for row, stored in await store.scan(start, end, 1000)}
    if name not in periods:
        known = ", ".join(periods) or "none"
        raise Refused("unknown_leaderboard", f"The leaderboards of {game!r} that have entries are: {known}.")
    return key(game, name, queue, period_of(decoder(Period)(periods[name]), day))


def entry_key(board: str, player: PlayerId) -> str:
    return f"{key('player', player, 'entry')}/{board}"


def checked_score(score: Score) -> tuple[float, ...]:
    numbers = score if isinstance(score, tuple) else (score,)
    fit = [each for each in numbers if isinstance(each, int | float) and abs(each) <= ranks.MAGNITUDE_MAX]
    if not 0 < len(fit) == len(numbers) <= ranks.NUMBERS_MAX:
        raise TypeError(
            f"A score is None, a number or a tuple of up to {ranks.NUMBERS_MAX} numbers, "
            f"each within {ranks.MAGNITUDE_MAX:,} of zero. This is {score!r:.80}."
        )
    return tuple([round(float(each), ranks.DECIMALS) for each in fit])


def enter(
    changes: Changes,
    moves: Moves,
    board: str,
    rule: BoardRule,
    player: PlayerId,
    given: Score,
    result_id: int,
) -> None:
    """The player's entry must have been loaded. Raises `TypeError`, and changes nothing, for a bad score."""
    score, old = checked_score(given), changes.get(entry_key(board, player), StoredEntry)
    if old is not None and len(old.score) == len(score):
        if rule.by == "total":
            score = checked_score(tuple(map(add, old.score, score)))
        elif rule.by == "best":
            score = min(score, old.score) if rule.lowest_first else max(score, old.score)
    games, code = old.games + 1 if old else 1, ranks.sortable(score, rule.lowest_first)
    # Among equals, whoever got there first is listed first.
    order = old.order if old and old.order and old.order.startswith(f"{code}/") else key(code, result_id)
    entry = StoredEntry(score, games, order if games >= rule.games_min else None)
    remove(changes, moves, board, player, old)
    changes.put(entry_key(board, player), entry)
    if entry.order is not None:
        changes.put(f"order/{board}/{order}/{key(player)}", entry)
        moves[board, code] += 1


def remove(changes: Changes, moves: Moves, board: str, player: PlayerId, entry: StoredEntry | None) -> None:
    changes.put(entry_key(board, player), None)
    if entry is not None and entry.order is not None:
        changes.put(f"order/{board}/{entry.order}/{key(player)}", None)
        moves[board, _code(entry)] -= 1


async def strike(store: ResultStore, board: str, player: PlayerId) -> bool:
    """Take an entry off a board. False if there is none."""
    while True:
        changes, moves = Changes(store, await store.version()), Moves()
        await changes.load([entry_key(board, player)])
        if (entry := changes.get(entry_key(board, player), StoredEntry)) is None:
            return False
        remove(changes, moves, board, player, entry)
        await ranks.move_counts(changes, moves)
        if await changes.write():
            return True


class Page(Struct):
    entries: dict[PlayerId, Entry]
    you: Entry | None
    players: int
    next: str | None


async def read_page(
    store: ResultStore, board: str, you: PlayerId | None, cursor: str | None, count: int
) -> Page:
    """Raises `Refused`."""
    start, end = under(f"order/{board}")
    if cursor and not re.fullmatch("[0-9a-f]{1,64}-[0-9a-f]{12}-[0-9]{1,4}", cursor):
        raise Refused("bad_request", "That cursor is not one that this leaderboard gave.")
    # A cursor names no player: it is a score, a result, and how many of that result's players are behind us.
    *position, skipped = (cursor or "0").split("-")
    rows = await store.scan(start + "/".join(position), end, int(skipped) + count + 1)
    listed = [(unquote(row.rpartition("/")[2]), read(stored, StoredEntry)) for row, stored in rows]
    following = None
    if len(listed) > int(skipped) + count:
        order = listed.pop()[1].order or ""
        following = f"{order.replace('/', '-')}-{sum(entry.order == order for _, entry in listed)}"
    shown = dict(listed[int(skipped) :])

    names = {player: key("player", player, "name") for player in (*shown, *([you] if you else []))}
    found = await store.get([*names.values(), *([entry_key(board, you)] if you else [])])
    own = read(stored, StoredEntry) if you and (stored := found.get(entry_key(board, you))) else None
    asked = [_code(entry) for entry in (*list(shown.values())[:1], own) if entry and entry.order]
    counted, players = await ranks.standings(store, board, asked)

    def entry_of(player: PlayerId, stored: StoredEntry, rank: int | None) -> Entry:
        score = tuple(map(plain, stored.score))
        name = read(found.get(names[player], b'""'), str)
        return Entry(rank, name, score if len(score) > 1 else score[0], stored.games, player == you)

    entries: dict[PlayerId, Entry] = {}
    rank_of, ahead = {}, 0
    for player, entry in shown.items():
        if not entries:  # Its equals may have begun on an earlier page.
            rank_of[_code(entry)], ahead = counted[0][0] + 1, sum(counted[0])
        elif _code(entry) != asked[0]:
            ahead += 1
            rank_of.setdefault(_code(entry), ahead)
        entries[player] = entry_of(player, entry, rank_of[_code(entry)])
    yours = entry_of(you, own, counted[-1][0] + 1 if own.order else None) if you and own else None
    return Page(entries, yours, players, following)


async def read_leaderboard(
    store: ResultStore,
    game: str,
    rule: BoardRule,
    day: str,
    *,
    queue: str = "",
    you: PlayerId | None = None,
    cursor: str | None = None,
    count: int = ENTRIES_PER_PAGE,
    counts: bool = False,
) -> Leaderboard:
    """Raises `Refused`."""
    board = board_key(game, rule, queue, day)
    page = await read_page(store, board, you, cursor, count)
    spread = await ranks.spread(store, board, rule.lowest_first, COUNTS_MAX) if counts else None
    return Leaderboard(
        *(rule.name, rule.title, rule.by, period_of(rule.period, day), rule.games_min, page.players),
        *(list(page.entries.values()), page.you, page.next),
        counts=None if spread is None else [Count(plain(value), players) for value, players in spread],
    )


def plain(number: float) -> float:
    """12 in place of 12.0."""
    return int(number) if number == int(number) else number


def _code(entry: StoredEntry) -> str:
    return (entry.order or "").partition("/")[0]
