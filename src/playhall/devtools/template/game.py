"""The rules: take turns to guess a secret number."""

from typing import Annotated

import playhall
from playhall import Action, Actions, Command, Context, Meta, PlayerId, Room, State, replace, require, ui

game = playhall.Game("new-game", seats=(1, 6), late_join=True, rematch=True)


# State: what there is to know.
class Table(State):
    turn: PlayerId | None = None
    low: int = 1
    high: int = 100


class Secret(State):
    number: int = 0


table = game.common(Table)  # Everyone sees it.
secret = game.server(Secret)  # It never leaves the server. game.private(...) is one copy per player.


# Commands: what a player may ask for. The types are checked before your code runs.
class Guess(Command):
    number: Annotated[int, Meta(ge=1, le=100)]


# Actions: what has happened. They are stored, and reducers turn them into state.
class Picked(Action):
    number: int


class Narrowed(Action):
    low: int
    high: int


class TurnGiven(Action):
    player: PlayerId | None


@secret.reducer
def keep_secret(state: Secret, action: Picked) -> Secret:
    return Secret(action.number)


@table.reducer
def update_table(state: Table, action: playhall.Started | Narrowed | TurnGiven) -> Table:
    match action:
        case playhall.Started():
            return Table()
        case Narrowed(low, high):
            return replace(state, low=low, high=high)
        case TurnGiven(player):
            return replace(state, turn=player)


# Handlers: the decisions. They refuse, or they yield actions.
@game.on
def start(room: Room, action: playhall.Started) -> Actions:
    yield Picked(room.random.randint(1, 100))
    yield TurnGiven(room.seats[0])


@game.command
def guess(room: Context, command: Guess) -> Actions:
    low, high, number = room[table].low, room[table].high, command.number
    require(room[table].turn == room.player, "not_your_turn", "Wait for your turn.")
    require(low <= number <= high, "ruled_out", f"It is between {low} and {high}.")
    if number == room[secret].number:
        yield Narrowed(number, number)
        yield TurnGiven(None)
        yield playhall.Finished(winners=(room.player,))
        return
    if number < room[secret].number:
        yield Narrowed(number + 1, high)
    else:
        yield Narrowed(low, number - 1)
    yield TurnGiven(room.after(room.player))


@game.on
def keep_turns_going(room: Room, action: playhall.Left | playhall.Seated) -> Actions:
    if room.members.phase == "playing" and room[table].turn not in room.seats:
        yield TurnGiven(room.seats[0] if room.seats else None)


# The view: what one player sees. Save this file, and open pages follow.
@game.render
def show(view: playhall.PlayerView) -> ui.Element:
    state = view[table]
    # A cell is lit while its command is legal, so this need not ask whose turn it is.
    numbers = [
        ui.Cell(number if state.low <= number <= state.high else None, on_click=Guess(number))
        for number in range(1, 101)
    ]
    return ui.Column(
        ui.Turn(state.turn, hint="Guess the secret number."),
        ui.Grid(numbers, columns=10),
        ui.Row(ui.Player(seat, marked=seat == state.turn) for seat in view.seats),
        ui.PlayAgain(),
    )
