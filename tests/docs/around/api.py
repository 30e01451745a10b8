from typing import Annotated

from playhall import *
from playhall.testing import TestRoom

example("game = Game(")


class Table(State):
    top: int | None = None
    turn: PlayerId | None = None
    deadline: float | None = None


class Hand(State):
    cards: tuple[int, ...] = ()


class Play(Command):
    card: int


class Dealt(Action):
    player: PlayerId
    cards: tuple[int, ...]


class Played(Action):
    player: PlayerId
    card: int


class RoundEnded(Action): ...


class TurnGiven(Action):
    turn: PlayerId | None
    deadline: float


table, hand = game.common(Table), game.private(Hand)


@table.reducer
def give_turn(state: Table, action: TurnGiven) -> Table:
    return replace(state, turn=action.turn, deadline=action.deadline)


@game.on
def deal(room: Room, action: Started) -> Actions:
    yield from (Dealt(seat, (0, 1)) for seat in room.seats)
    yield TurnGiven("ann", 30)


for text in ("class Settings", "@table.reducer", "def play", "def even_sides", "def time_out"):
    example(text)

import pytest

room = TestRoom(game)
ann, bob, cat = map(room.join, ("ann", "bob", "cat"))
with pytest.raises(Refused, match="uneven"):
    ann.send(Start())
cat.leave()
ann.send(Start())
bob.send(Start())
ann.send(Play(0))
assert bob[hand].cards == ()
room.advance(30)
assert room[table].turn == "bob"
