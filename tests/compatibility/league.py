"""A game with all that outlives a room, written against 0.2.0. Never edit it.

With LEAGUE_HOOK=stuck its hook never returns, so that a recording has events which still wait for it.
"""

import asyncio
import os

from playhall import (
    Action,
    Actions,
    Command,
    Context,
    Finished,
    Game,
    PlayerId,
    Result,
    State,
    YourTurn,
    replace,
    t,
    tn,
)
from playhall.social import Chat

game = Game("league", seats=2, queue=True, party=True)
game.when_offline(hold_seats=True)
chat, today = Chat(game), game.today()


class Ball(State):
    at: float = 0.0


class Goals(State):
    count: int = 0


class Career(State):
    goals: int = 0
    last_day: str = ""


class Dribble(Command):
    to: float


class Score(Command):
    goals: int


class Dribbled(Action):
    to: float


ball = game.common(Ball, transient=True, sample_seconds=0.5)
results = game.results(Goals)
results.ratings()
results.leaderboard("goals", total=lambda result, player: result.details.count * result.players[player].won)
results.leaderboard("today", best=lambda result, player: (result.players[player].place, 0.5), period="day")
careers = results.profiles(Career)
game.waiting_for(lambda room: room.seats[0])


@ball.reducer
def roll(state: Ball, action: Dribbled) -> Ball:
    return Ball(action.to)


@careers.reducer
def add_goals(career: Career, result: Result[Goals], player: PlayerId) -> Career:
    goals = career.goals + result.details.count * result.players[player].won
    return replace(career, goals=goals, last_day=result.day)


@game.command(transient=True)
def dribble(room: Context, command: Dribble) -> Actions:
    yield Dribbled(command.to)


@game.command
def score(room: Context, command: Score) -> Actions:
    earlier = tn("{count} goal", "{count} goals", count=careers.of(room, room.player).goals)
    yield chat.announce(t("{name} had {goals}.", name=room.members.people[room.player].name, goals=earlier))
    yield Finished((room.player,), details=Goals(command.goals))


@game.hook
async def tell(event: Result[Goals] | YourTurn) -> None:
    if os.getenv("LEAGUE_HOOK") == "stuck":
        await asyncio.Event().wait()
