"""Scouts on a strip of land, who see only what is near them."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

import playhall
from playhall import Action, Command, Context, Meta, PlayerId, PlayerView, Reader, State, replace, require

game = playhall.Game("fog", seats=2)
calls = Counter()


class Land(State):
    at: dict[PlayerId, int] = {}


class Diary(State):
    lines: tuple[str, ...] = ()


class Lamp(State):
    on: bool = False


class Walk(Command):
    to: Annotated[int, Meta(ge=0, le=9)]


class Write(Command):
    line: str


class Switch(Command):
    on: bool
    line: str = ""


class GiveUp(Command):
    pass


class Walked(Action):
    who: PlayerId
    to: int


class Wrote(Action):
    player: PlayerId
    line: str


class Switched(Action):
    on: bool


land, diary, lamp = game.server(Land), game.private(Diary), game.common(Lamp, transient=True)


@land.reducer
def move_scout(state: Land, action: Walked) -> Land:
    return replace(state, at=state.at | {action.who: action.to})


@diary.reducer
def add_line(state: Diary, action: Wrote) -> Diary:
    return Diary((*state.lines, action.line))


@lamp.reducer
def set_lamp(state: Lamp, action: Switched) -> Lamp:
    return Lamp(action.on)


@game.on
def set_out(room: playhall.Room, action: playhall.Started):
    yield from map(Walked, room.seats, (0, 4))


@game.command
def walk(room: Context, command: Walk):
    require(abs(command.to - room[land].at[room.player]) == 1, "too_far", "Take one step.")
    yield Walked(room.player, command.to)
    if len(set(room[land].at.values())) == 1:
        yield playhall.Finished((room.player,))


@game.command
def write(room: Context, command: Write):
    yield Wrote(room.player, command.line)


@game.command(transient=True)
def switch(room: Context, command: Switch):
    yield Switched(command.on)
    if command.line:
        yield Wrote(room.player, command.line)


@game.command
def give_up(room: Context, command: GiveUp):
    yield playhall.Finished()


class Sight(State):
    scouts: dict[PlayerId, int] = {}


class Spread(State):
    far: bool = False


class Line(State):
    text: str


class Page(State):
    lines: tuple[Line, ...] = ()


@game.derived
def sight(room: Reader, player: PlayerId | None) -> Sight:
    calls["sight", player] += 1
    at, reach = room[land].at, 9 if room[lamp].on else 2
    return Sight({who: spot for who, spot in at.items() if player in at and abs(spot - at[player]) <= reach})


@game.derived
def spread(room: Reader) -> Spread:
    calls["spread"] += 1
    spots = room[land].at.values() or [0]
    return Spread(max(spots) - min(spots) > 4)


@game.derived
def page(view: PlayerView) -> Page:
    calls["page", view.player] += 1
    lines = view[diary].lines
    if lines[-1:] == ("raise",):
        raise KeyError("a torn page")
    if lines[-1:] == ("spoil",):
        return Page((Line(object()),))
    return Page(tuple(map(Line, lines))) if lines[-1:] != ("wrong",) else Diary()


@game.moves
def moves(view: PlayerView) -> Iterable[Walk]:
    here = view[sight].scouts[view.player]
    return [Walk(spot) for spot in (here - 1, here + 1) if 0 <= spot <= 9]


@game.bot("hunter", when=lambda view: len(view[sight].scouts) == 2)
def hunt(view: playhall.BotView) -> Walk:
    assert view[page] == Page()
    prey = next(spot for who, spot in view[sight].scouts.items() if who != view.player)
    return min(view.moves, key=lambda move: abs(move.to - prey))
