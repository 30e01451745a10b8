"""Legal moves in a check: playing by them, and holding a game's list against its handlers."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random

import msgspec

from playhall.core.declare.codec import encode, from_json, to_json
from playhall.core.declare.declarations import Command, PlayerId, Refused
from playhall.core.declare.derived import candidates, move_kinds
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import read_exactly
from playhall.core.members.roster import members
from playhall.core.replicate.views import Views
from playhall.core.run.machine import Machine
from playhall.testing.checker.script import Move
from playhall.testing.room import GameFault

_TRIES_MAX = 12  # Of a player's listed moves, and again of the unlisted, in one position.


def sending(player: PlayerId, command: Command) -> Move:
    return Move("send", player, type(command).__name__, to_json(command))


@contextmanager
def as_listed(machine: Machine, move: Move) -> Iterator[None]:
    """Around a command that is sent. Raises `GameFault` unless it fares as the sender's list said."""
    rules, table = machine.rules, machine.members
    kind = next((kind for kind in move_kinds(rules) if kind.__name__ == move.name), None)
    if rules.moves is None or kind is None or table.phase != "playing" or move.player not in table.seats:
        yield
        return
    moves, command = machine.player_view(move.player).moves, None
    with suppress(msgspec.ValidationError, Refused):
        command = from_json(move.args, kind)
    args = move.args if command is None else to_json(command)
    listed = command in moves or any(type(each) is kind and to_json(each) == args for each in moves)
    shown = f"`{move.name}` with {args}" if command is None else f"`{command!r:.200}`"
    try:
        yield
    except Refused as refusal:
        if listed:
            message = f"{shown} is among {move.player}'s legal moves, but it is refused as {refusal}"
            raise GameFault(message, "listed") from None
        raise
    if not listed:
        message = f"{shown} is accepted, but it was not among {move.player}'s legal moves."
        raise GameFault(f"{message} List it, or refuse it.", "unlisted")


class MovePicker:
    """Picks legal moves for one game."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._once_legal: list[
            Command
        ] = []  # For anyone, at any time. They are the likeliest to slip through.

    def pick(self, machine: Machine, players: list[PlayerId], now: float) -> Move | None:
        """A move that shows a mistake, if one is found; or else any legal one."""
        rules, machine = machine.rules, machine.fork()
        machine.state = _apart(rules, machine.state)
        every = [command for commands in candidates(rules).values() for command in commands]
        if rules.moves is None or rules.moves.list_moves is None:
            # A move that meets a fault is in no list, and is the very one to play.
            options = [(player, command) for player in players for command in every]
            self._random.shuffle(options)
            found = (option for option in options if self._is_accepted(machine, *option, now) is not False)
            return next((sending(*option) for option in found), None)
        options = []
        for player in players:
            listed = list(machine.moves(player, now))
            self._once_legal += self._some(listed)
            for command in (*self._some(listed), *self._some(every), *self._some(self._once_legal)):
                if self._is_accepted(machine, player, command, now) != (command in listed):
                    return sending(player, command)
            options += [(player, command) for command in listed]
        return sending(*self._random.choice(options)) if options else None

    def is_refused(self, machine: Machine, move: Move, now: float) -> bool:
        rules, machine = machine.rules, machine.fork()
        machine.state = _apart(rules, machine.state)
        command = from_json(move.args, rules.commands[move.name].kind)
        return self._is_accepted(machine, move.player, command, now) is False

    def phase_after(self, machine: Machine, move: Move, now: float) -> str:
        """Raises if the move is refused or meets a fault."""
        rules, machine = machine.rules, machine.fork(self._random)
        machine.state = _apart(rules, machine.state)
        machine.play(move.player, from_json(move.args, rules.commands[move.name].kind), now)
        return machine.members.phase

    def _some(self, commands: list[Command]) -> list[Command]:
        return self._random.sample(commands, min(len(commands), _TRIES_MAX))

    def _is_accepted(self, machine: Machine, player: PlayerId, command: Command, now: float) -> bool | None:
        """None for a fault in the rules."""
        try:
            machine.fork(self._random).play(player, command, now)
        except Refused:
            return False
        except GameFault:
            return None
        return True


def moves_in(
    rules: Rules, state: RoomState, now: float, players: list[PlayerId]
) -> list[tuple[Command, ...]]:
    views, state = Views(rules, now), _apart(rules, state)
    return [views.moves(state, player) for player in players]


def _apart(rules: Rules, state: RoomState) -> RoomState:
    """A copy that shares nothing, since the rules under test may change their state in place."""
    state = state.copy()
    for name, piece in rules.slices.items():
        if piece.visibility == "private":
            copies = state[name].items()
            state[name] = Map({owner: read_exactly(piece.kind, encode(copy)) for owner, copy in copies})
        elif piece is not members:
            state[name] = read_exactly(piece.kind, encode(state[name]))
    return state
