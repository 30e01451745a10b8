"""Connect Four, which declares nothing for bots."""

from typing import Annotated

import playhall
from playhall import Action, Actions, Command, Context, Meta, PlayerId, Room, State, replace, require
from playhall.social import Chat

game = playhall.Game("four", seats=2)
ROWS = 6


class Rack(State):
    columns: tuple[tuple[PlayerId, ...], ...] = ((),) * 7
    turn: PlayerId | None = None


class Drop(Command):
    column: Annotated[int, Meta(ge=0, le=6)]


class Resign(Command):
    pass


class Dropped(Action):
    player: PlayerId
    column: int


class TurnGiven(Action):
    player: PlayerId


rack, chat = game.common(Rack), Chat(game)


@rack.reducer
def update(state: Rack, action: Dropped | TurnGiven) -> Rack:
    if isinstance(action, TurnGiven):
        return replace(state, turn=action.player)
    columns = list(state.columns)
    columns[action.column] += (action.player,)
    return replace(state, columns=tuple(columns))


def connects(columns, column):
    row, player = len(columns[column]) - 1, columns[column][-1]
    for across, up in (1, 0), (0, 1), (1, 1), (1, -1):
        length = 1
        for sign in 1, -1:
            x, y = column + sign * across, row + sign * up
            while 0 <= x < 7 and 0 <= y < len(columns[x]) and columns[x][y] == player:
                length, x, y = length + 1, x + sign * across, y + sign * up
        if length >= 4:
            return True
    return False


@game.on
def begin(room: Room, action: playhall.Started) -> Actions:
    yield TurnGiven(room.seats[0])


@game.command
def drop(room: Context, command: Drop) -> Actions:
    require(room[rack].turn == room.player, "not_your_turn", "Wait for your turn.")
    require(len(room[rack].columns[command.column]) < ROWS, "full", "That column is full.")
    yield Dropped(room.player, command.column)
    if connects(room[rack].columns, command.column):
        yield playhall.Finished((room.player,))
    elif sum(map(len, room[rack].columns)) == 7 * ROWS:
        yield playhall.Finished()
    else:
        yield TurnGiven(room.after(room.player))


@game.command
def resign(room: Context, command: Resign) -> Actions:
    yield playhall.Finished((room.after(room.player),))
