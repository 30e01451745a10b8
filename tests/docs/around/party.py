from playhall import *
from playhall import ui
from playhall.social import Chat, Say, Scores
from playhall.testing import Checks, Screen, TestRoom

example("party=True")
chat, scores = Chat(game), Scores(game)


class Table(State):
    describer: PlayerId = "ann"


class Card(State):
    word: str = ""


class WordDealt(Action):
    player: PlayerId
    word: str


@game.action
class TurnEnded(Action): ...


table, card = game.common(Table), game.private(Card)


@card.reducer
def take(state: Card, action: WordDealt) -> Card:
    return Card(action.word)


@game.on
def deal(room: Room, action: Started) -> Actions:
    yield WordDealt("ann", "tiger")


def secret_word(room):
    return room[card, "ann"].word


def stage(view):
    return ui.Text(view[card].word or "Guess!")


example("@chat.intercept")
room = TestRoom(game)
ann, bob = room.join("ann"), room.join("bob")
ann.send(Start())
bob.send(Start())
bob.send(Say("Tiger"))
assert scores.of(room, "bob") == 2
example("room.display()")
assert "Guess!" in Screen(display).text
checks = Checks(game)
