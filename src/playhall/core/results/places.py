"""Who took part in a game or round, and who came where."""

from collections.abc import Mapping
from math import inf

from playhall.core.declare.declarations import PlayerId, State
from playhall.core.members.roster import (
    BOT_PREFIX,
    Finished,
    Left,
    Members,
    PlayhallTakenOver,
    Seated,
    Started,
)
from playhall.core.results.result import Participant, PlayhallResult

LEAVERS_MAX = 100  # An endless game may go long without a result.

Ending = Finished | PlayhallResult


class PlayhallLeavers(State):
    """The names of those who gave up a seat since the start or the last result, the earliest first."""

    names: dict[PlayerId, str] = {}


def note_leavers(
    state: PlayhallLeavers, action: Left | PlayhallTakenOver | Seated | Started | PlayhallResult
) -> PlayhallLeavers:
    match action:
        case Left(player, name, seated=True) | PlayhallTakenOver(player, name, bot=str()):
            return PlayhallLeavers(dict([*state.names.items(), (player, name)][-LEAVERS_MAX:]))
        case Seated(player) | PlayhallTakenOver(player) if player in state.names:
            return PlayhallLeavers({other: name for other, name in state.names.items() if other != player})
        case Started() | PlayhallResult() if state.names:
            return PlayhallLeavers()
    return state


def participants(
    ending: Ending, members: Members, leavers: Mapping[PlayerId, str]
) -> dict[PlayerId, Participant]:
    """The best first. A leaver is behind all who stayed, and no longer of their team."""
    whole_game = isinstance(ending, Finished)
    winners = ending.winners if isinstance(ending, Finished) else ()
    given = ending.places or dict.fromkeys(winners, 1)
    present = [
        player for player in (*given, *(members.seats if whole_game else ())) if player in members.people
    ]
    # At an open table people come and go, and a round is not lost by those who were not in it.
    gone = [player for player in leavers if whole_game or members.matched or player in given]
    stayed = [player for player in dict.fromkeys(present) if player not in leavers]

    team_of = {
        player: index for index, team in enumerate(ending.teams) for player in team if player in stayed
    }
    side_of: dict[PlayerId, PlayerId | int] = {
        player: team_of.get(player, player) for player in stayed + gone
    }
    merit: dict[PlayerId | int, tuple[int, float]] = {
        player: (1, -index) for index, player in enumerate(gone)
    }
    for player in stayed:  # A team is as good as its best.
        own = (0, given.get(player, inf))
        merit[side_of[player]] = min(own, merit.get(side_of[player], own))
    place_of: dict[tuple[int, float], int] = {}
    for place, each in enumerate(sorted(merit.values()), 1):
        place_of.setdefault(each, place)

    def participant(player: PlayerId) -> Participant:
        place, left = place_of[merit[side_of[player]]], player in leavers
        won = not left and place == 1 and (len(place_of) > 1 or bool(winners))
        if left:
            return Participant(leavers[player], place, left=True, bot=player.startswith(BOT_PREFIX))
        member = members.people[player]
        return Participant(member.name, place, won, bot=member.bot is not None, team=team_of.get(player))

    return dict(sorted(((player, participant(player)) for player in side_of), key=lambda each: each[1].place))
