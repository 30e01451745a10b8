"""What is kept of one player: reading it, and erasing it."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from msgspec import Raw, Struct
from msgspec.structs import replace

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.results.records import PlayerRecord, StoredProfile
from playhall.core.results.result import Participant, Result
from playhall.results import boards, ranks
from playhall.results.counting import Tally, profile_key
from playhall.results.ratings import Skill, skill_key
from playhall.results.rows import Changes, key, number_in, pages_under, read, under
from playhall.storage.results import ResultStore

TREND_POINTS_MAX = 200
ROWS_PER_ERASURE = 100  # In one write, which players' commits wait behind.
ERASED_NAME = "Someone"
_QUEUES_MAX = 50


class Placing(Struct):
    name: str
    place: int
    won: bool
    left: bool
    bot: bool
    rating: int | None
    change: int | None
    you: bool


class FinishedGame(Struct):
    """A result as one of its players gets it: without ids, and without the details, which may be secret."""

    id: int
    game: str
    room: str
    place: int
    won: bool
    replay: str | None
    at_unix: float
    queue: str | None
    rating: int | None
    change: int | None
    players: list[Placing]


class Rating(Struct):
    queue: str
    rating: int
    games: int
    history: list[tuple[float, int]]  # The Unix time and the rating, oldest first.


class Record(Struct):
    games: int
    wins: int
    draws: int
    ratings: list[Rating]


async def results_of(
    store: ResultStore, player: PlayerId, before: int | None, count: int
) -> list[Result[Any]]:
    """Those in the player's history, newest first."""
    start, end = under(key("player", player, "played"))
    played = await store.scan(start, end if before is None else start + key(before), count, reverse=True)
    return await _own_results(store, player, played)


async def results_in(
    store: ResultStore, game: str, room: str, player: PlayerId, count: int
) -> list[Result[Any]]:
    """Newest first."""
    return await _own_results(
        store, player, await store.scan(*under(key("room", game, room)), count, reverse=True)
    )


async def _own_results(
    store: ResultStore, player: PlayerId, index: list[tuple[str, bytes]]
) -> list[Result[Any]]:
    keys = [key("result", number_in(row)) for row, _ in index]
    found = await store.get(keys)
    results = [read(found[row], Result[Any]) for row in keys if row in found]
    return [result for result in results if player in result.players]


async def find_results(
    store: ResultStore, game: str, room: str | None, player: PlayerId | None, after: int, count: int
) -> list[Result[Any]]:
    """A game's results with an id above `after`, oldest first."""
    index = key("room", game, room) if room else key("player", player, "played") if player else "result"
    found: list[Result[Any]] = []
    async for page in pages_under(store, index, key(max(after, 0) + 1)):
        keys = [key("result", number_in(row)) for row, _ in page]
        rows = dict(page) if index == "result" else await store.get(keys)
        results = (read(rows[row], Result[Any]) for row in keys)
        found += [each for each in results if each.game == game and (not player or player in each.players)]
        if len(found) >= count:
            break
    return found[:count]


def finished_game(result: Result[Any], player: PlayerId) -> FinishedGame:
    own = result.players[player]
    players = [
        Placing(each.name, each.place, each.won, each.left, each.bot, each.rating, each.change, who == player)
        for who, each in result.players.items()
    ]
    return FinishedGame(
        *(result.id, result.game, result.room, own.place, own.won, result.replay, result.at_unix),
        *(result.queue, own.rating, own.change, players),
    )


async def read_record(store: ResultStore, player: PlayerId, game: str) -> Record:
    row = key("player", player, "tally", game)
    tally, ratings = read((await store.get([row])).get(row, b"{}"), Tally), []
    for row, stored in await store.scan(*under(key("player", player, "rating", game)), _QUEUES_MAX):
        queue, skill = unquote(row.rpartition("/")[2]), read(stored, Skill)
        start, end = under(key("player", player, "trend", game, queue))
        trend = await store.scan(start, end, TREND_POINTS_MAX, reverse=True)
        history = [read(point, tuple[float, int]) for _, point in reversed(trend)]
        ratings.append(Rating(queue, skill.rating, skill.games, history))
    return Record(tally.games, tally.wins, tally.draws, ratings)


async def read_for_room(
    store: ResultStore, players: Sequence[PlayerId], game: str, queue: str
) -> dict[PlayerId, PlayerRecord]:
    keys = {player: (profile_key(player, game), skill_key(player, game, queue)) for player in players}
    found = await store.get([row for rows in keys.values() for row in rows])
    return {
        player: PlayerRecord(
            read(found[profile], StoredProfile) if profile in found else None,
            read(found[skill], Skill).rating if skill in found else None,
        )
        for player, (profile, skill) in keys.items()
    }


async def unreadable_profiles(store: ResultStore, games: Mapping[str, Game]) -> dict[str, tuple[int, str]]:
    """By game: how many stored profiles its code cannot read, and why not the first."""
    readers = {name: game.result_rules.profiles for name, game in games.items()}
    found: dict[str, tuple[int, str]] = {}
    if not any(readers.values()):
        return found
    async for page in pages_under(store, "player"):
        for row, stored in page:
            match row.split("/"):
                case [_, _, "profile", name] if profiles := readers.get(name):
                    try:
                        profiles.read(read(stored, StoredProfile))
                    except Exception as error:
                        count, reason = found.get(name, (0, f"{type(error).__name__}: {error}"))
                        found[name] = count + 1, reason
    return found


async def erase(store: ResultStore, player: PlayerId) -> bool:
    """Delete a player's rows in every game, and take their name and id out of results. False if none.

    It goes in steps, each whole, so after a failure it can be asked for again.
    """
    (start, end), erased = under(key("player", player)), False
    while True:
        changes, moves = Changes(store, await store.version()), boards.Moves()
        rows = {
            row.removeprefix(start): stored for row, stored in await store.scan(start, end, ROWS_PER_ERASURE)
        }
        if not rows:
            return erased
        results = [key("result", number_in(row)) for row in rows if row.startswith(("played/", "unlisted/"))]
        await changes.load(results)
        for row in results:
            if (result := changes.get(row, Result[Raw])) and player in result.players:
                changes.put(row, _without(result, player))
        for row, stored in rows.items():
            changes.put(start + row, None)
            if row.startswith("entry/"):
                boards.remove(
                    changes, moves, row.removeprefix("entry/"), player, read(stored, boards.StoredEntry)
                )
        await ranks.move_counts(changes, moves)
        erased |= await changes.write()


def _without(result: Result[Raw], player: PlayerId) -> Result[Raw]:
    """The others keep their result. Where its details hold the id, that goes too."""
    stand_in, own = f"erased-{list(result.players).index(player)}", result.players[player]
    details = bytes(result.details).replace(encode(player), encode(stand_in))
    players: Mapping[PlayerId, Participant] = {
        stand_in if who == player else who: replace(own, name=ERASED_NAME) if who == player else each
        for who, each in result.players.items()
    }
    return replace(result, players=players, details=Raw(details))
