from typing import Annotated

from playhall import *
from playhall.social import *
from playhall.testing import TestRoom

game = Game("social", seats=2)
example("chat = Chat(game)")
example("class Settings")


class Pile(State):
    cards: int = 10


class Table(State):
    turn: PlayerId = "ada"
    deadline: float | None = 30


class Dealt(Action):
    player: PlayerId
    cards: int


pile, table = game.common(Pile), game.common(Table)


@pile.reducer
def take(state: Pile, action: Dealt) -> Pile:
    return Pile(state.cards - action.cards)


example("@polls.option")
example("TurnClock(")
room = TestRoom(game)
ada, bo = room.join("ada"), room.join("bo")
example("PlayhallPropose(")
assert room[pile].cards == 6
for line in ("/poll deal 4 Bo", "/poll Reset-Scores", "/poll reset scores"):
    ada.send(Say(line))
    assert room[polls.polling].poll, line
    bo.send(Say("/vote no"))
room.advance(60)
assert room.members.winners == ("bo",)
