"""A game for trying the page around it."""

from typing import Annotated

from playhall import Action, Actions, Command, Context, Game, Meta, State

game = Game("notebook", seats=(1, 4), late_join=True, view="view.js")


class Book(State):
    lines: tuple[str, ...] = ()
    padding: str = ""


class Write(Command):
    text: str


class Sign(Command):
    name: Annotated[str, Meta(pattern=r"^\w+$")]


class Pad(Command):
    size: int


class Written(Action):
    text: str


class Padded(Action):
    size: int


book = game.common(Book)


@book.reducer
def add_line(state: Book, action: Written) -> Book:
    return Book((*state.lines, action.text), state.padding)


@book.reducer
def add_padding(state: Book, action: Padded) -> Book:
    return Book(state.lines, "x" * action.size)


@game.command
def write(room: Context, command: Write) -> Actions:
    yield Written(command.text)


@game.command
def sign(room: Context, command: Sign) -> Actions:
    yield Written(command.name)


@game.command
def pad(room: Context, command: Pad) -> Actions:
    yield Padded(command.size)
