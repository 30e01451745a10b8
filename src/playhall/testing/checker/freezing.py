"""Noticing a game that moves by itself until a restart, and then stands still."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from random import Random

from playhall.core.declare.declarations import Refused
from playhall.protocol.schema import game_schema
from playhall.testing.checker.inputs import Inputs
from playhall.testing.checker.script import Move
from playhall.testing.checks import is_playhalls
from playhall.testing.room import GameFault, TestRoom

_SPANS, _SPAN_SECONDS = 3, 2.0
_REPEATS_MAX, _MADE_UP_EACH = 10, 3


def verify_survives_restart(room: TestRoom, played: Sequence[Move]) -> None:
    """Looks ahead on forks, with and without the restart. `played` are the commands accepted so far."""
    if room.members.phase != "playing" or not any(seat in room.players for seat in room.seats):
        return
    lost = {
        name
        for name, piece in room.game.rules.slices.items()
        if piece.transient
        and not piece.sample_seconds
        and not is_playhalls(piece.kind)
        and room.machine.state[name] != piece.initial()
    }
    moving = lost and _keep_changing(_fork(room), lost)
    if not moving:
        return
    restarted = _fork(room)
    restarted.restart()
    for seat in restarted.seats:
        member = restarted.members.people.get(seat)
        if member and not (member.online or member.bot):
            with suppress(Refused):
                restarted.join(seat)
    frozen = moving - _keep_changing(waited := _fork(restarted), moving)
    if waited.members.phase != "playing":
        return
    for move in _nudges(restarted, played):  # A ball that a player can serve again is not frozen.
        if not frozen:
            return
        nudged = _fork(restarted)
        with suppress(Refused):
            nudged.players[move.player].send_json(move.name, move.args)
            if nudged.members.phase == "playing":
                frozen -= _keep_changing(nudged, frozen)
    if frozen:
        raise GameFault(
            f"`{min(frozen)}` keeps changing by itself, but stands still after a restart, which blanks a "
            "transient slice. Declare it with sample_seconds=1. A game loop is a @game.tick, not a timer.",
            "frozen",
        )


def _nudges(room: TestRoom, played: Sequence[Move]) -> Iterator[Move]:
    """The game's own commands: some that were accepted before, and some made up."""
    names = [name for name, rule in room.game.rules.commands.items() if not is_playhalls(rule.kind)]
    seated = [seat for seat in room.seats if seat in room.players and room.players[seat].online]
    yield from [move for move in played if move.name in names and move.player in seated][-_REPEATS_MAX:]
    schema, random = game_schema(room.game), Random(0)
    for seat, name, _ in product(seated[:2], names, range(_MADE_UP_EACH)):
        inputs = Inputs(schema["$defs"], random, room.players[seat].state)
        yield Move("send", seat, name, inputs.draw(schema["commands"][name]))


def _fork(room: TestRoom) -> TestRoom:
    twin = room.fork()
    twin.machine.random = Random(0)  # So what it does is no part of the game that is being checked.
    twin.machine.check_purity = False
    return twin


def _keep_changing(room: TestRoom, names: set[str]) -> set[str]:
    """Those slices that change in each of the coming spans, or until the game ends, while nobody moves."""
    for _ in range(_SPANS):
        if names and room.members.phase == "playing":
            before = room.machine.state
            room.advance(_SPAN_SECONDS)
            names = {name for name in names if room.machine.state[name] is not before[name]}
    return names
