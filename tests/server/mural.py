"""A game whose state is as large as a command says."""

from playhall import Action, Actions, Command, Context, Game, State

game = Game("mural", seats=(1, 8), late_join=True)


class Wall(State):
    strokes: tuple[str, ...] = ()


class Paint(Command):
    size: int


class Painted(Action):
    size: int


wall = game.common(Wall)


@wall.reducer
def add_stroke(state: Wall, action: Painted) -> Wall:
    return Wall((*state.strokes, "x" * action.size))


@game.command
def paint(room: Context, command: Paint) -> Actions:
    yield Painted(command.size)
