"""Arriving, walking and leaving. A client says where it is; the server follows, no faster than a walk."""

from math import dist
from typing import Annotated, TypeAlias

from playhall import Actions, Command, Context, Left, Meta, Room, Seated, WentOffline
from playhall.games.scavenger.carrying import rummage, spill
from playhall.games.scavenger.island import ISLAND, roomy_spot, step_towards
from playhall.games.scavenger.state import (
    Departed,
    Stood,
    Vanished,
    Walked,
    Wished,
    crowd,
    current_round,
    footprints,
    game,
    ground,
    paces,
    position,
    wishes,
)
from playhall.games.scavenger.supply import fill_wishes

# A network delivers steps late and then all at once, so this much unused walking time is kept.
SLACK_SECONDS = 0.6
# A little over the client's speed, so that the server catches up after a longer stall.
SPEED_MAX = ISLAND.speed * 1.05

Coordinate: TypeAlias = Annotated[int, Meta(ge=-100_000, le=100_000)]


class Move(Command):
    x: Coordinate
    z: Coordinate


@game.command(transient=True)
def move(room: Context, command: Move) -> Actions:
    start = position(room, room.player)
    earliest = room.now - SLACK_SECONDS
    set_off = max(earliest, room[paces].earned_by.get(room.player, earliest))
    end = step_towards(start, (command.x, command.z), max(0, room.now - set_off) * SPEED_MAX)
    if end == start:
        return
    yield Walked(room.player, end, set_off + dist(start, end) / SPEED_MAX)
    if room[current_round].phase == "hunting":
        yield from rummage(room, start, end)


@game.on
def arrive(room: Room, action: Seated) -> Actions:
    taken = [*room[footprints].at.values(), *(lying.spot for lying in room[ground].items.values())]
    yield Stood(action.player, roomy_spot(room.random, taken, 290, 350))
    if room[current_round].phase == "hunting":
        yield from fill_wishes(room)


@game.on
def keep_place(room: Room, action: WentOffline) -> Actions:
    if spot := room[crowd].at.get(action.player):
        yield Stood(action.player, spot)


@game.on
def depart(room: Room, action: Left) -> Actions:
    if not action.seated:
        return
    yield from spill(room, action.player, position(room, action.player))
    if room[wishes, action.player].items:
        yield Wished(action.player, ())
    yield Vanished(action.player)
    yield Departed(action.player)
    if room[current_round].phase == "hunting":
        yield from fill_wishes(room)
