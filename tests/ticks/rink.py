"""Pucks that players push along a line, and a dot that moves by itself."""

from typing import Annotated

from playhall import Action, Actions, BotView, Command, Context, Finished, Game, Meta, Room, State
from tests.ticks import gliding


class Dot(State):
    steps: int = 0


class Puck(State):
    x: float = 0.0
    steps: int = 0


class Marks(State):
    dots: tuple[int, ...] = ()


class Push(Command):
    dx: Annotated[int, Meta(ge=-1, le=1)] = 0
    mark: bool = False


class End(Command):
    pass


class Marked(Action):
    dot: int


def make(missing="wait", sample_seconds=1.0, hz=60, send_hz=30, party=False):
    game = Game("rink", seats=(1, 3), late_join=True, party=party)
    dot = game.common(Dot, transient=True, sample_seconds=sample_seconds)
    puck = game.private(Puck, transient=True, sample_seconds=sample_seconds)
    marks = game.common(Marks)
    pushes = game.inputs(Push, missing=missing, rewind_seconds=0.5)
    pushes.predict(puck, gliding.step)

    @marks.reducer
    def note(state: Marks, action: Marked) -> Marks:
        return Marks((*state.dots, action.dot))

    @game.tick(hz=hz, send_hz=send_hz)
    def tick(room: Room) -> Actions:
        yield dot.set(Dot(room[dot].steps + 1))
        for player, push in room.inputs(Push).items():
            if push.mark:
                yield Marked(room.seen_by(player)[dot].steps)

    @game.command
    def end(room: Context, command: End) -> Actions:
        yield Finished()

    @pushes.bot("homing")
    def home(view: BotView) -> Push:
        return Push(dx=int(view[puck].x < 30))

    return game, dot, puck, marks


game = make()[0]
