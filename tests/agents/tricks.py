"""Hidden hands, chance, settings and two to four seats. Between tricks only a timer moves the game on."""

from typing import Annotated

import playhall
from playhall import Action, Command, Context, Meta, PlayerId, Room, State, replace, require
from playhall.social import Chat

game = playhall.Game("tricks", seats=(2, 4), start="ready")
CARDS = range(16)


class Settings(State):
    cards: Annotated[int, Meta(ge=1, le=4)] = 3


class Hand(State):
    cards: tuple[int, ...] = ()


class Stock(State):
    cards: tuple[int, ...] = ()


class Table(State):
    turn: PlayerId | None = None
    trick: dict[PlayerId, int] = {}
    gone: tuple[int, ...] = ()
    won: dict[PlayerId, int] = {}
    clear_at: float | None = None


class Play(Command):
    card: Annotated[int, Meta(ge=0, le=15)]


class Held(Action):
    player: PlayerId
    cards: tuple[int, ...]


class Stocked(Action):
    cards: tuple[int, ...]


class Laid(Action):
    table: Table


settings, chat = game.settings(Settings), Chat(game)
hand, stock, table = game.private(Hand), game.server(Stock), game.common(Table)


@hand.reducer
def hold(state: Hand, action: Held) -> Hand:
    return Hand(action.cards)


@stock.reducer
def put_aside(state: Stock, action: Stocked) -> Stock:
    return Stock(action.cards)


@table.reducer
def lay(state: Table, action: Laid) -> Table:
    return action.table


@game.on
def deal(room: Room, action: playhall.Started):
    cards = room.random.sample(CARDS, len(CARDS))
    for seat in room.seats:
        yield Held(seat, tuple(sorted(cards.pop() for _ in range(room[settings].cards))))
    yield from (Stocked(tuple(cards)), Laid(Table(room.seats[0])))


@game.command
def play(room: Context, command: Play):
    now, cards = room[table], room[hand, room.player].cards
    require(now.turn == room.player, "not_your_turn", "Wait for your turn.")
    require(command.card in cards, "not_held", "You do not hold that card.")
    yield Held(room.player, tuple(card for card in cards if card != command.card))
    now = replace(now, trick=now.trick | {room.player: command.card}, gone=(*now.gone, command.card))
    if len(now.trick) < len(room.seats):
        yield Laid(replace(now, turn=room.after(room.player)))
    else:
        yield Laid(replace(now, turn=None, clear_at=room.now + 2))


@game.timer(lambda room: room[table].clear_at)
def clear(room: Room):
    now = room[table]
    taker = max(now.trick, key=now.trick.get)
    won = now.won | {taker: now.won.get(taker, 0) + 1}
    yield Laid(Table(taker, {}, now.gone, won))
    if not room[hand, taker].cards:
        yield playhall.Finished(tuple(player for player in won if won[player] == max(won.values())))


def guess(view):
    unseen = [card for card in CARDS if card not in (*view[hand].cards, *view[table].gone)]
    view.random.shuffle(unseen)
    count = view[settings].cards - sum(view[table].won.values())
    hands = {
        seat: Hand(tuple(unseen.pop() for _ in range(count - (seat in view[table].trick))))
        for seat in view.seats
        if seat != view.player
    }
    return {hand: hands, stock: Stock(tuple(unseen))}
