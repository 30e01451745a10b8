"""A game that uses all that outlives a room. Whoever is seated may end a round or the game as they like."""

import json
import os
from pathlib import Path

import playhall
from playhall import Action, Command, Context, PlayerId, PlayhallResult, Result, Room, State, YourTurn

game = playhall.Game("contest", seats=(2, 6), queue=True, rematch=True, start="ready")


class Scores(State):
    points: dict[PlayerId, float] = {}
    seconds: float = 0


class Career(State):
    results: int = 0
    streak: int = 0
    last_day: str = ""


class Table(State):
    turn: PlayerId | None = None
    veterans: tuple[PlayerId, ...] = ()


class Score(Command):
    points: dict[PlayerId, float]
    seconds: float = 0
    teams: tuple[tuple[PlayerId, ...], ...] = ()
    last: bool = False
    history: bool = True


class Pass(Command):
    pass


class Dealt(Action):
    turn: PlayerId
    veterans: tuple[PlayerId, ...]


table = game.common(Table)
today = game.today()
game.waiting_for(lambda room: room[table].turn)

results = game.results(Scores)
results.ratings()
results.leaderboard("total", total=lambda result, player: result.details.points.get(player))
results.leaderboard("weekly", total=lambda result, player: 1, period="week", games_min=2)
results.leaderboard(
    "daily",
    best=lambda result, player: (result.details.points.get(player, 99), result.details.seconds),
    period="day",
    lowest_first=True,
)
careers = results.profiles(Career)


@careers.reducer
def count(career: Career, result: Result[Scores], player: PlayerId) -> Career:
    return Career(career.results + 1, career.streak + (result.day != career.last_day), result.day)


@table.reducer
def deal(state: Table, action: Dealt) -> Table:
    return Table(action.turn, action.veterans)


@game.on
def begin(room: Room, action: playhall.Started):
    yield Dealt(room.seats[0], tuple(seat for seat in room.seats if careers.of(room, seat).results))


@game.command
def pass_on(room: Context, command: Pass):
    yield Dealt(room.after(room[table].turn), room[table].veterans)


@game.command
def score(room: Context, command: Score):
    points = command.points
    places = {player: 1 + sum(other > own for other in points.values()) for player, own in points.items()}
    details = Scores(points, command.seconds)
    if command.last:
        yield playhall.Finished(places=places, teams=command.teams, details=details)
    else:
        yield PlayhallResult(places, command.teams, details, command.history)


@game.hook
async def tell(event: Result[Scores] | YourTurn):
    """It fails while the folder of the file that it is given is missing."""
    if path := os.environ.get("CONTEST_HOOK_FILE"):
        what = event.details.points if isinstance(event, Result) else event.player
        with Path(path).open("a") as file:  # noqa: ASYNC230
            file.write(json.dumps([type(event).__name__, event.id, event.room, what]) + "\n")
