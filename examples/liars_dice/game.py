from typing import Annotated

import playhall
from playhall import Action, Actions, Command, Context, Meta, PlayerId, Room, State, replace, require, ui

game = playhall.Game("liars-dice", title="Liar's Dice", seats=(2, 6), start="ready", rematch=True)


class Bid(Command, order=True):
    count: Annotated[int, Meta(ge=1, le=30)]
    face: Annotated[int, Meta(ge=1, le=6)]


class Call(Command): ...


class Rolled(Action):
    player: PlayerId
    dice: tuple[int, ...]


class TurnGiven(Action):
    player: PlayerId = ""
    deadline: float | None = None
    bid: tuple[PlayerId, Bid] | None = None


class RoundLost(Action):
    loser: PlayerId
    cups: dict[PlayerId, tuple[int, ...]] = {}


class Cup(State):
    dice: tuple[int, ...] = ()


class Table(State):
    counts: dict[PlayerId, int] = {}
    turn: TurnGiven = TurnGiven()
    last: tuple[TurnGiven, RoundLost] | None = None


cup, table = game.private(Cup), game.common(Table)


@cup.reducer
def fill_cup(state: Cup, action: Rolled) -> Cup:
    return Cup(action.dice)


@table.reducer
def update_table(state: Table, action: Rolled | TurnGiven | RoundLost) -> Table:
    if isinstance(action, Rolled):
        return replace(state, counts=state.counts | {action.player: len(action.dice)})
    return replace(state, turn=action) if isinstance(action, TurnGiven) else Table(last=(state.turn, action))


@game.on
def roll(room: Room, action: playhall.Started | RoundLost) -> Actions:
    loser = action.loser if isinstance(action, RoundLost) else None
    for seat in room.seats:
        count = 5 if loser is None else len(room[cup, seat].dice) - (1 if seat == loser else 0)
        yield Rolled(seat, tuple(room.random.randint(1, 6) for _ in range(count)))
    alive = tuple(seat for seat in room.seats if room[cup, seat].dice)
    yield TurnGiven(room.after(loser, alive), room.now + 30) if len(alive) > 1 else playhall.Finished(alive)


@game.command
def play(room: Context, command: Bid | Call) -> Actions:
    require(room[table].turn.player == room.player, "not_your_turn", "Wait for your turn.")
    bidder, bid = room[table].turn.bid or ("", Bid(0, 0))
    cups = {seat: room[cup, seat].dice for seat in room.seats if room[cup, seat].dice}
    if isinstance(command, Bid):
        require(command > bid, "too_low", "Bid more dice, or as many of a higher face.")
        yield TurnGiven(room.after(room.player, cups), room.now + 30, (room.player, command))
    else:
        require(bidder, "no_bid", "There is no bid to call yet.")
        found = sum(dice.count(bid.face) for dice in cups.values())
        yield RoundLost(room.player if found >= bid.count else bidder, cups)


@game.timer(lambda room: room[table].turn.deadline)
def time_out(room: Room) -> Actions:
    yield RoundLost(room[table].turn.player)


@game.on
def walk_out(room: Room, action: playhall.Left) -> Actions:
    if room.members.phase == "playing" and action.seated and room[cup, action.player].dice:
        yield RoundLost(action.player)


@game.moves
def moves(view: playhall.PlayerView) -> list[Bid | Call]:
    turn = view[table].turn
    if turn.player != view.player:
        return []
    bids = [Bid(count, face) for count in range(1, 31) for face in range(1, 7)]
    return [Call(), *(bid for bid in bids if bid > turn.bid[1])] if turn.bid else [*bids]


@game.render
def show(view: playhall.PlayerView) -> ui.Element:
    state = view[table]

    def seat(player: PlayerId) -> ui.Element:
        dice = view[cup].dice if player == view.player else (None,) * state.counts.get(player, 0)
        tag = ui.Player(player, marked=player == state.turn.player)
        return ui.Row(tag, ui.Row(map(ui.Die, dice)), align="spread")

    return ui.Column(
        ui.Turn(state.turn.player, state.turn.deadline, hint="Pick how many dice, and then which face."),
        ui.Felt(map(seat, view.seats)),
        bidding(state) if view.members.phase == "playing" else ui.PlayAgain(),
        state.last and last_round(*state.last),
    )


def bidding(state: Table) -> ui.Element:
    bidder, bid = state.turn.bid or ("", Bid(1, 0))
    counts = range(bid.count, min(bid.count + 5, sum(state.counts.values()) + 1))
    said = (ui.Player(bidder), f" bid {bid.count} × ", ui.Die(bid.face)) if bidder else "No bid yet"
    return ui.Panel(
        ui.Text(said, size="large", announce=True),
        ui.Row(ui.Button(count, on_click=ui.Pick(Bid, count, "count")) for count in counts),
        ui.Row(ui.Die(face, on_click=ui.Pick(Bid, face, "face")) for face in range(1, 7)),
        ui.Button("Liar!", on_click=Call(), kind="primary"),
    )


def last_round(turn: TurnGiven, lost: RoundLost) -> ui.Element:
    bid = turn.bid[1] if turn.bid and lost.cups else Bid(0, 0)
    why = f"The bid was {bid.count} × {bid.face}. " if lost.cups else "No call came. "
    cups = [
        ui.Row(ui.Player(player), ui.Row(ui.Die(n, marked=n == bid.face) for n in dice), align="spread")
        for player, dice in lost.cups.items()
    ]
    verdict = ui.Text(why, ui.Player(lost.loser), " lost a die.", announce=True)
    return ui.Panel(verdict, cups, title="Last round")
