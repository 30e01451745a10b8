"""Rounds follow one another for as long as somebody plays them."""

from playhall import (
    Action,
    Actions,
    CameBack,
    Command,
    Context,
    Left,
    PlayerId,
    PlayhallResult,
    Room,
    Seated,
    State,
    require,
    t,
    tn,
)
from playhall.games.scavenger import walking as walking  # Players take their places before a round begins.
from playhall.games.scavenger.state import (
    Rested,
    RoundBegan,
    RoundEnded,
    Settings,
    chat,
    current_round,
    game,
    settings,
)
from playhall.games.scavenger.supply import fill_wishes, scatter

RESULTS_SECONDS = 10.0

game.rounds(
    number=lambda room: room[current_round].number,
    playing=lambda room: room[current_round].phase == "hunting",
)


class Terms(State):
    """Of the round that is being played, since the settings may change during it."""

    standard: bool = False


class TermsSet(Action):
    standard: bool


terms = game.server(Terms)


@terms.reducer
def set_terms(state: Terms, action: TermsSet) -> Terms:
    return Terms(action.standard)


class Haul(State):
    points: dict[PlayerId, int]
    standard: bool  # A longer round, or more to find, would win the board by itself.


results = game.results(Haul)
results.leaderboard(
    "best-round",
    best=lambda result, player: result.details.points.get(player) if result.details.standard else None,
)


class Hunt(Command):
    """Begin a round in a room that has come to rest."""


def _begin(room: Room) -> Actions:
    yield RoundBegan(room.now + room[settings].round_time)
    chosen, usual = room[settings], Settings()
    yield TermsSet(chosen.round_time <= usual.round_time and chosen.item_count <= usual.item_count)
    yield from scatter(room, room[settings].item_count)
    yield from fill_wishes(room)


@game.command
def hunt(room: Context, command: Hunt) -> Actions:
    require(room[current_round].phase == "resting", "not_resting", "A round is already on its way.")
    yield from _begin(room)


@game.on
def wake(room: Room, action: Seated | CameBack) -> Actions:
    playing = action.player in room.seats and room.members.people[action.player].online
    if playing and room[current_round].phase == "resting":
        yield from _begin(room)


@game.on
def rest_when_empty(room: Room, action: Left) -> Actions:
    if not room.seats and room[current_round].phase != "resting":
        yield Rested()


@game.timer(lambda room: room[current_round].deadline)
def end_phase(room: Room) -> Actions:
    current = room[current_round]
    if current.phase == "hunting" and current.played:
        points = {player: count for player, count in current.points.items() if player in room.seats}
        best = max(points.values(), default=0)
        winners = tuple(player for player, count in points.items() if count == best)
        yield RoundEnded(winners, room.now + RESULTS_SECONDS)
        if winners:
            places = {player: 1 + best - points.get(player, 0) for player in room.seats}
            yield PlayhallResult(places, details=Haul(points, room[terms].standard))
            yield chat.announce(
                _victory([room.members.people[each].name for each in winners], current.number, best)
            )
    elif current.played and any(room.members.people[player].online for player in room.seats):
        yield from _begin(room)
    else:
        yield Rested()


def _victory(winners: list[str], number: int, best: int) -> str:
    words = {"number": number, "points": tn("{count} point", "{count} points", count=best)}
    *others, last = winners
    if not others:
        return t("{name} won round {number} with {points}.", name=last, **words)
    return t(
        "{others} and {last} won round {number} with {points}.", others=", ".join(others), last=last, **words
    )
