"""Crazy Eights. Follow the suit or the rank, or draw until you can. An eight is wild, and names a suit."""

from collections.abc import Iterable
from typing import Annotated

import playhall
from playhall import Action, Actions, Command, Context, PlayerId, Room, State, replace, require, ui
from playhall.agents import add_bots

SUMMARY = "Follow the suit or the rank, and be the first with no cards."
game = playhall.Game("crazy-eights", seats=(2, 5), summary=SUMMARY, start="ready", rematch=True)

SUITS: tuple[ui.Suit, ...] = ("clubs", "diamonds", "spades", "hearts")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
EIGHT = RANKS.index("8")
Card = Annotated[int, playhall.Meta(ge=0, le=51)]  # Its suit times 13, plus its rank.


class Hand(State):
    cards: tuple[Card, ...] = ()


class Stock(Hand): ...


class Table(State):
    counts: dict[PlayerId, int] = {}
    stock: int = 0
    pile: tuple[Card, ...] = ()  # The top card is last.
    suit: ui.Suit | None = None  # The one that an eight has named.
    turn: PlayerId = ""


class Play(Command):
    card: Card
    suit: ui.Suit | None = None


class Draw(Command): ...


class Dealt(Action):
    player: PlayerId
    cards: tuple[Card, ...]


class Stocked(Action):
    cards: tuple[Card, ...]
    top: Card  # All that is left of the pile.


class Drew(Action):
    player: PlayerId
    card: Card


class Played(Action):
    player: PlayerId
    play: Play


class TurnGiven(Action):
    player: PlayerId


hand, stock, table = game.private(Hand), game.server(Stock), game.common(Table)


@hand.reducer
def update_hand(state: Hand, action: Dealt | Drew | Played) -> Hand:
    if isinstance(action, Played):
        return Hand(tuple(card for card in state.cards if card != action.play.card))
    return Hand(tuple(sorted(action.cards if isinstance(action, Dealt) else (*state.cards, action.card))))


@stock.reducer
def update_stock(state: Stock, action: Stocked | Drew) -> Stock:
    return Stock(action.cards if isinstance(action, Stocked) else state.cards[1:])


@table.reducer
def update_table(
    state: Table, action: playhall.Started | Dealt | Stocked | Drew | Played | TurnGiven
) -> Table:
    match action:
        case Dealt(player, cards):
            return replace(state, counts=state.counts | {player: len(cards)})
        case Stocked(cards, top):
            return replace(state, stock=len(cards), pile=(top,))
        case Drew(player):
            counts = state.counts | {player: state.counts[player] + 1}
            return replace(state, counts=counts, stock=state.stock - 1)
        case Played(player, Play(card, suit)):
            counts = state.counts | {player: state.counts[player] - 1}
            return replace(state, counts=counts, pile=(*state.pile, card), suit=suit)
    return replace(state, turn=action.player) if isinstance(action, TurnGiven) else Table()


def options(state: Table, own: Hand) -> list[Play | Draw]:
    top, suit = state.pile[-1], state.suit or SUITS[state.pile[-1] // 13]
    fitting = (card for card in own.cards if card % 13 in (EIGHT, top % 13) or SUITS[card // 13] == suit)
    plays = [Play(card, wish) for card in fitting for wish in (SUITS if card % 13 == EIGHT else [None])]
    return [*plays] or [Draw()]


@game.on
def deal(room: Room, action: playhall.Started) -> Actions:
    deck, size = room.random.sample(range(52), 52), 7 if len(room.seats) == 2 else 5
    for seat in room.seats:
        yield Dealt(seat, tuple(deck.pop() for _ in range(size)))
    yield Stocked(tuple(deck[1:]), deck[0])
    yield TurnGiven(room.seats[(room.members.round - 1) % len(room.seats)])


@game.command
def take_turn(room: Context, command: Play | Draw) -> Actions:
    state, player = room[table], room.player
    require(state.turn == player, "not_your_turn", "Wait for your turn.")
    require(command in options(state, room[hand, player]), "illegal", "Play a card that fits, or else draw.")
    if isinstance(command, Play):
        yield Played(player, command)
        yield TurnGiven(room.after(player)) if room[hand, player].cards else playhall.Finished((player,))
        return
    if not state.stock:
        yield Stocked(tuple(room.random.sample(state.pile[:-1], len(state.pile) - 1)), state.pile[-1])
    yield Drew(player, room[stock].cards[0]) if room[stock].cards else TurnGiven(room.after(player))


@game.on
def walk_out(room: Room, action: playhall.Left) -> Actions:
    if room.members.phase == "playing" and len(room.seats) < 2:
        yield playhall.Finished(room.seats)
    elif room.members.phase == "playing" and room[table].turn == action.player:
        yield TurnGiven(room.seats[0])


@game.moves
def moves(view: playhall.PlayerView) -> Iterable[Play | Draw]:
    return options(view[table], view[hand]) if view[table].turn == view.player else ()


@game.sampler
def guess(view: playhall.BotView) -> playhall.Sample:
    """For the search bot: one way in which the cards that it has not seen could lie."""
    unseen = sorted({*range(52)} - {*view[hand].cards, *view[table].pile})
    view.random.shuffle(unseen)
    others = ((who, count) for who, count in view[table].counts.items() if who != view.player)
    hands = {who: Hand(tuple(unseen.pop() for _ in range(count))) for who, count in others}
    return {hand: hands, stock: Stock(tuple(unseen))}


add_bots(game, think_seconds=0.5)
game.take_over("search")


def face(card: Card, on_click: ui.Pick | None = None) -> ui.Card:
    return ui.Card(RANKS[card % 13], SUITS[card // 13], on_click)


def rival(state: Table, seat: PlayerId) -> ui.Element:
    has_room = len(state.counts) == 2  # On a phone.
    backs = has_room and ui.Hand([ui.Card()] * state.counts[seat], small=True)
    return ui.Column(ui.Player(seat, ui.Badge(state.counts[seat]), marked=seat == state.turn), backs)


@game.render(assets="assets")
def show(view: playhall.PlayerView) -> ui.Element:
    state = view[table]
    top, suit = state.pile[-1], state.suit or SUITS[state.pile[-1] // 13]
    hint = "Nothing fits. Draw a card." if Draw() in view.moves else "Play a card. Eights are wild."
    own = [face(card, ui.Pick(Play, card)) for card in view[hand].cards]
    wishes = [ui.Button(ui.Shape(each), ui.Pick(Play, each)) for each in SUITS]
    follow = ui.Text("Follow ", ui.Shape(suit), f" or {RANKS[top % 13]}", size="large", announce=True)
    return ui.Column(
        ui.Turn(state.turn, hint=hint),
        ui.PlayAgain(),
        ui.Felt(
            ui.Row(rival(state, seat) for seat in view.seats if seat != view.player and seat in state.counts),
            ui.Row(ui.Card(count=state.stock, on_click=Draw(), label=f"Draw, {state.stock} left"), face(top)),
            view.members.phase == "playing" and follow,
            ui.Hand(own) if own else None,
        ),
        ui.Prompt("Name a suit", wishes),
    )
