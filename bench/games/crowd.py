"""Fifty players walk about, and each sees where the others are."""

from typing import Annotated

from playhall import Action, Actions, Command, Context, Game, Map, Meta, PlayerId, State, field

game = Game("crowd", seats=(1, 50), late_join=True)

Coordinate = Annotated[int, Meta(ge=0, le=999)]


class Crowd(State):
    at: Map[PlayerId, tuple[int, int]] = field(default_factory=Map)


class Move(Command):
    x: Coordinate
    y: Coordinate


class Moved(Action):
    player: PlayerId
    to: tuple[int, int]


crowd = game.common(Crowd, transient=True)


@crowd.reducer
def put(state: Crowd, action: Moved) -> Crowd:
    return Crowd(state.at.set(action.player, action.to))


@game.command(transient=True)
def move(room: Context, command: Move) -> Actions:
    yield Moved(room.player, (command.x, command.y))
