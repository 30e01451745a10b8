"""Reading all that outlives rooms, for a recording and again for the test of it."""

from playhall.hall.codes import Codes
from playhall.results import boards, hooks, players
from playhall.results.days import seed_of
from playhall.results.rows import read, under
from playhall.results.seats import Seat
from playhall.results.spared import not_spared
from playhall.settings import Settings


async def read_records(storage, games, visitors):
    """By a name for each part. Codes are read as of the moment at which they were recorded."""
    store, player, day = storage.results, visitors["player"], visitors["day"]
    found = {}
    for name, game in games.items():
        rules = game.result_rules
        results = await players.find_results(store, name, None, None, 0, 100)
        found[f"{name} results"] = [hooks.with_typed_details(game, each) for each in results]
        found[f"{name} record"] = await players.read_record(store, player, name)
        found[f"{name} seed"] = seed_of(storage.signing_key, name, day)
        if rules.profiles is not None:
            record = (await players.read_for_room(store, [player], name, ""))[player]
            found[f"{name} profile"] = rules.profiles.read(record.profile)
        for rule in rules.boards.values():
            board = await boards.read_leaderboard(store, name, rule, day, you=player, counts=True)
            found[f"{name} leaderboard {rule.name}"] = board
    history = await players.results_of(store, player, None, 100)
    found["history"] = [players.finished_game(result, player) for result in history]
    found["seats"] = [read(row, Seat).game for _, row in await store.scan(*under(f"open/{player}"), 100)]
    found["deliveries"] = [delivery async for _, delivery in hooks.waiting_deliveries(store)]
    rooms = await storage.list_rooms()
    found["spared"] = sorted(room.name for room in {*rooms} - {*await not_spared(store, rooms, 0)})
    codes = Codes(storage, Settings(), None, lambda: 0.0, lambda: visitors["unix"])
    found["code"] = "/".join(await codes.room_for(visitors["code"], "127.0.0.1"))
    return found
