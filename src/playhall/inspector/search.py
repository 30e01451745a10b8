"""What a search of the timeline looks for."""

import re
from collections import defaultdict

from playhall.core.declare.codec import to_json
from playhall.core.declare.declarations import PlayerId
from playhall.core.members.roster import Joined, Renamed
from playhall.core.run.entries import read_entry
from playhall.replays.history import History, Pace

TERMS_MAX = 8
_NAMING = re.compile(f'"(?:{Joined.__name__}|{Renamed.__name__})"'.encode())


async def terms_of(query: str, history: History) -> list[list[str]]:
    """Each term as its spellings, of which a row must have one. A player is found by name or by id."""
    words = query.casefold().split()[:TERMS_MAX]
    players = await _players_by_name(history) if words else {}
    terms = []
    while words:
        # "Player 2" is one term. As two, it would be in nearly every row.
        length = max((n for n in range(2, len(words) + 1) if " ".join(words[:n]) in players), default=1)
        term, words = " ".join(words[:length]), words[length:]
        if length > 1:
            terms.append([*players[term]])
        else:
            terms.append([term, *(player for name in players if term in name for player in players[name])])
    return terms


async def _players_by_name(history: History) -> dict[str, set[PlayerId]]:
    """Also those who have left, and under the names that they once had."""
    people = history.machine_at(history.last_seq).members.people
    named = [(member.name, player) for player, member in people.items()]
    pace = Pace()
    for stored in filter(_NAMING.search, history.entries):
        for action in read_entry(stored).actions:
            if action.name in (Joined.__name__, Renamed.__name__):
                args = to_json(action.args)
                named.append((args.get("member", args)["name"], args["player"]))
        await pace.breathe()
    players = defaultdict(set)
    for name, player in named:
        players[name.casefold()].add(player.casefold())
    return players
