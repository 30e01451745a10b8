"""Play a higher card, or else draw one. The first with no cards wins."""

from typing import Annotated

from playhall import *
from playhall.testing import *

game = Game("cards", seats=2)
CARDS = range(1, 13)


class Settings(State):
    turn_seconds: int = 30


class Table(State):
    counts: dict[PlayerId, int] = {}
    pile: tuple[int, ...] = ()
    top: int = 0
    turn: PlayerId | None = None
    deadline: float | None = None


class Hand(State):
    cards: tuple[int, ...] = ()


class Deck(State):
    cards: tuple[int, ...] = ()


class Play(Command):
    card: Annotated[int, Meta(ge=1, le=12)]


class Draw(Command): ...


class Stacked(Action):
    cards: tuple[int, ...]


class Dealt(Action):
    player: PlayerId
    cards: tuple[int, ...]


class Shown(Action):
    player: PlayerId
    card: int


class TurnGiven(Action):
    turn: PlayerId | None
    top: int
    deadline: float


game.settings(Settings)
table, hand, deck = game.common(Table), game.private(Hand), game.server(Deck)


def fits(card, top):
    return card > top


@deck.reducer
def stack(state: Deck, action: Stacked) -> Deck:
    return Deck(action.cards)


@hand.reducer
def update_hand(state: Hand, action: Dealt | Shown) -> Hand:
    if isinstance(action, Dealt):
        return Hand(state.cards + action.cards)
    return Hand(tuple(card for card in state.cards if card != action.card))


@table.reducer
def update_table(state: Table, action: Dealt | Shown | TurnGiven) -> Table:
    match action:
        case Dealt(player, cards):
            return replace(state, counts=state.counts | {player: state.counts.get(player, 0) + len(cards)})
        case Shown(player, card):
            counts = state.counts | {player: state.counts[player] - 1}
            return replace(state, counts=counts, pile=(*state.pile, card))
        case TurnGiven(turn, top, deadline):
            return replace(state, turn=turn, top=top, deadline=deadline)


def give(room, player, count):
    yield Dealt(player, room[deck].cards[:count])
    yield Stacked(room[deck].cards[count:])


@game.on
def begin(room: Room, action: Started) -> Actions:
    yield Stacked(tuple(room.random.sample(CARDS, len(CARDS))))
    for seat in room.seats:
        yield from give(room, seat, 3)
    yield TurnGiven(room.seats[0], 0, room.now + 30)


@game.command
def move(room: Context, command: Play | Draw) -> Actions:
    require(room[table].turn == room.player, "not_your_turn", "Wait for your turn.")
    playable = [card for card in room[hand, room.player].cards if fits(card, room[table].top)]
    if isinstance(command, Play):
        require(command.card in playable, "no_fit", "You cannot play that card.")
        yield Shown(room.player, command.card)
    else:
        require(not playable, "must_play", "You have a card to play.")
        yield from give(room, room.player, 1)
    if room[hand, room.player].cards:
        yield TurnGiven(room.after(room.player), getattr(command, "card", 0), room.now + 30)
    else:
        yield Finished((room.player,))
