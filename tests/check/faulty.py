"""A small game of hidden cards, which can be made with one deliberate fault."""

import random
from itertools import count
from typing import Annotated

from playhall import (
    ALL,
    Action,
    CameBack,
    Command,
    Finished,
    Game,
    Left,
    Meta,
    PlayerId,
    Started,
    State,
    replace,
    require,
    to,
)
from playhall.testing import Checks


class Table(State):
    turn: PlayerId | None = None
    deadline: float | None = None
    face_up: int = 0
    passes: int = 0
    news: list[str] = []


class Hand(State):
    cards: tuple[int, ...] = ()
    bet: int = 0


class Ledger(State):
    stamp: int = 0
    notes: list[int] = []


class Pass(Command):
    pass


class Bet(Command):
    amount: Annotated[int, Meta(ge=1, le=5)]


class Discard(Command):
    card: Annotated[int, Meta(ge=0, le=19)]


class Show(Command):
    password: str


class Dealt(Action):
    player: PlayerId
    cards: tuple[int, ...]


class Wagered(Action):
    player: PlayerId
    amount: int


class Opened(Action):
    face_up: int


class TurnGiven(Action):
    turn: PlayerId | None
    deadline: float | None


class Announced(Action):
    text: str


class Shown(Action):
    hands: dict[PlayerId, Hand]


def make(fault=None, supply_moves=True):
    game = Game("faulty", seats=(2, 3), start="ready", rematch=True)
    table, hand, ledger = game.common(Table), game.private(Hand), game.server(Ledger)
    counter, outside = count(), {"stamp": 0}

    @table.reducer
    def update_table(state, action: Opened | TurnGiven | Announced | Shown):
        match action:
            case Opened(face_up):
                return Table(face_up=face_up)
            case TurnGiven(turn, deadline):
                passes = next(counter) if fault == "reducer counts" else state.passes + 1
                return replace(state, turn=turn, deadline=deadline, passes=passes)
            case Announced(text) if fault == "reducer mutates":
                state.news.append(text)
            case Announced(text):
                return replace(state, news=[*state.news, text])
            case Shown():
                return replace(state, turn=None, deadline=None)
        return state

    @hand.reducer
    def update_hand(state, action: Dealt | Wagered):
        return Hand(action.cards) if isinstance(action, Dealt) else replace(state, bet=action.amount)

    @ledger.reducer
    def stamp(state, action: Announced):
        return replace(state, stamp=state.stamp + outside["stamp"])

    def give_turn(room, player):
        return TurnGiven(player, room.now + 30)

    @game.on
    def deal(room, action: Started):
        deck = list(range(20))
        (random if fault == "global chance" else room.random).shuffle(deck)
        yield Opened(deck.pop(0))
        for player in room.seats:
            cards = deck.pop(0), deck.pop(0)
            yield to(ALL if fault == "dealt to all" else player, Dealt(player, cards))
            if fault == "local variable":
                yield Announced(f"{player} has {cards}")
        yield give_turn(room, room.seats[0])

    @game.command
    def do_pass(room, command: Pass):
        require(room[table].turn == room.player, "not_your_turn", "Wait.")
        if fault == "third pass raises" and room[table].passes == 3:
            raise IndexError("one pass too many")
        if fault == "handler mutates common":
            room[table].news.append("passed")
        if fault == "handler mutates server":
            room[ledger].notes.append(1)
        if fault == "derived later" and room[table].passes == 2:
            yield Announced("high" if max(room[hand, room.player].cards) > 14 else "low")
        yield give_turn(room, room.after(room.player))

    @game.command
    def bet(room, command: Bet):
        outside["stamp"] += fault == "reducer reads a global"
        yield Wagered(room.player, command.amount)
        yield Announced(f"a bet of {command.amount}" if fault == "bet told" else "a bet")

    @game.command
    def discard(room, command: Discard):
        holder = next((seat for seat in room.seats if command.card in room[hand, seat].cards), None)
        why = f"{holder} has that card." if fault == "refusal tells" else "That is not your card."
        require(command.card in room[hand, room.player].cards, "not_yours", why)
        yield Announced("a discard")

    def show_down(room):
        yield from (Shown(dict(room[hand])), Finished())

    @game.command
    def show(room, command: Show):
        require(command.password == f"sesame {room[table].face_up}", "wrong_password", "No.")
        yield from show_down(room)

    @game.timer(lambda room: room[table].deadline)
    def time_out(room):
        if fault != "timer stays":
            yield from show_down(room)

    @game.on
    def go_on_without(room, action: Left):
        if room[table].turn == action.player:
            if fault == "leaver looked up":
                room.seats.index(action.player)
            yield from show_down(room)

    @game.on
    def greet(room, action: CameBack):
        if fault == "told on return" and room.seats:
            yield to(action.player, Announced(str(room[hand, room.seats[0]].cards)))

    @game.bot("simple", when=lambda view: view[table].turn == view.player and view[table].passes < 9)
    def simple(view):
        if fault == "bot raises":
            raise KeyError("confused")
        return Pass() if view[hand].bet or view[hand].cards[0] % 2 else Bet(1)

    checks = Checks(game)
    checks.secret(Dealt, "cards", until=Shown)
    checks.secret(Bet, "amount", until=Shown)
    if supply_moves:

        @checks.move
        def now_and_then_show(room):
            if room.random.random() < 0.02:
                yield 0.5
                yield Show(f"sesame {room[table].face_up}")

    return checks
