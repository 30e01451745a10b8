"""A small game that takes all of `playhall.social`, and helpers to talk in it."""

from typing import Annotated, Literal

from playhall import Action, Actions, Game, Meta, Room, State, require
from playhall.social import Chat, Polls, Say, Scores, Someone
from playhall.testing import TestRoom

game = Game("parlour", seats=(1, 6), late_join=True, view="parlour.js")
chat = Chat(game)
scores = Scores(game)
polls = Polls(chat, scores)


class Settings(State):
    rounds: Annotated[int, Meta(ge=1, le=20, description="Rounds in a game")] = 3
    pace: Annotated[float, Meta(gt=0, le=4, description="Speed of play")] = 1.0
    hints: Annotated[bool, Meta(description="Show hints")] = False
    level: Annotated[Literal["easy", "medium", "very_hard"], Meta(description="How hard it is")] = "easy"
    seed: int = 0


class Pile(State):
    cards: int = 10


class Dealt(Action):
    cards: int


settings = game.settings(Settings)
pile = game.common(Pile)


@pile.reducer
def take_cards(state: Pile, action: Dealt) -> Pile:
    return Pile(state.cards - action.cards)


@polls.option("Deal {cards} cards to {player}", aliases=["give"])
def deal(room: Room, cards: Annotated[int, Meta(ge=1)], player: Someone) -> Actions:
    require(cards <= room[pile].cards, "too_few", "The pile is too small.")
    yield Dealt(cards)
    yield chat.tell(room, player, f"You got {cards} cards.")
    yield scores.award(room, player, cards)


def gather(*names, **options):
    room = TestRoom(game, **options)
    return room, *(room.join(name) for name in names)


def say(player, text):
    """Sends a line, and returns the private line that answers it, if any."""
    before = player[chat.private].lines
    player.send(Say(text))
    after = player[chat.private].lines
    return after[-1].text if after and after != before else None


def texts(room):
    return [line.text for line in room[chat.log].lines]
