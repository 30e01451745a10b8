"""A game as a list of moves, which can be played again, shortened and printed as a test."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from playhall.core.declare.codec import from_json
from playhall.core.declare.game import Game
from playhall.testing.checks import Secret

_STEPS_IN_A_WAIT_MAX = 120


class Variation(NamedTuple):
    """How the twin of a game differs from it, in one move."""

    secret: Secret
    nth: int  # Among that move's actions of the secret's type.
    real: dict[str, Any]  # What its fields held when the variation was made up.
    values: dict[str, Any] | None = None  # Other values for its fields; or else
    rerolls: int = 0  # how many other outcomes of the move's chance to try.


class Move(NamedTuple):
    kind: Literal["create", "join", "watch", "display", "drop", "send", "wait", "work", "restart"]
    player: str = ""
    name: str = ""  # Of the command or the work.
    args: Any = None  # Those of the command or the room, or the seconds to wait.
    seed: int = 0  # Each move has chance of its own, so that dropping one leaves the others' alone.
    variation: Variation | None = None


Script: TypeAlias = Sequence[Move]


def shorten(script: Script, still_fails: Callable[[Script], bool]) -> Script:
    """Drop players, bots and runs of moves, and merge waits, until nothing more can go."""
    while True:
        length = len(script)
        for player in dict.fromkeys(move.player for move in script if move.player):
            without = [move for move in script if move.player != player]
            script = next(filter(still_fails, _redealt(without)), script)
        for added in [move for move in script if move.name == "AddBot"]:
            without = [move for move in script if move is not added]
            script = next(filter(still_fails, _redealt(without)), script)
        for size in _sizes(len(script)):
            start = len(script) - size
            while start >= 1:
                if still_fails(shorter := [*script[:start], *script[start + size :]]):
                    script = shorter
                    start = min(start - 1, len(script) - size)
                else:
                    start -= 1 if size <= 2 else size
        for index in range(len(script) - 1, 1, -1):
            first, second = script[index - 1 : index + 1]
            if first.kind == second.kind == "wait" and not first.variation:
                merged = second._replace(args=round(first.args + second.args, 6))
                if still_fails(shorter := [*script[: index - 1], merged, *script[index + 1 :]]):
                    script = shorter
        if len(script) == length:
            return script


def _redealt(script: Script) -> Iterator[Script]:
    """With a player fewer, a secret may come earlier in its move, and its old values go to someone else."""
    yield script
    for index, move in enumerate(script):
        if (was := move.variation) is not None and was.values is not None:
            for nth, values in product({was.nth, max(was.nth - 1, 0)}, (was.values, was.real)):
                varied = move._replace(variation=was._replace(nth=nth, values=values))
                yield [*script[:index], varied, *script[index + 1 :]]


def _sizes(length: int) -> Iterator[int]:
    while (length := length // 2) > 2:
        yield length
    yield from (2, 1)  # Players take turns, so moves often go only in pairs.


def skips_steps(game: Game, wait: Move) -> bool:
    """A long wait is a stall, since all its fixed steps would take as long as a move that does not end."""
    return game.rules.tick is not None and wait.args * game.rules.tick.hz > _STEPS_IN_A_WAIT_MAX


def as_code(game: Game, move: Move) -> str:
    """The line of a test that makes this move."""
    match move.kind:
        case "create":
            options = "".join(f", {name}={value!r}" for name, value in move.args.items())
            waits = ", run_jobs=False" if game.rules.jobs or game.rules.bots else ""
            return f"room = TestRoom(game, seed={move.seed}{options}{waits})"
        case "join" | "watch":
            return f"{move.player} = room.join({move.player!r}{', watch=True' * (move.kind == 'watch')})"
        case "display":
            return "display = room.display()"
        case "drop":
            return f"{move.player}.disconnect()"
        case "send":
            try:
                return f"{move.player}.send({from_json(move.args, game.rules.commands[move.name].kind)!r})"
            except msgspec.ValidationError:
                return f"{move.player}.send_json({move.name!r}, {move.args!r})"
        case "wait":
            return f"room.advance({move.args!r}{', stalled=True' * skips_steps(game, move)})"
        case "work":
            return f"room.finish_job({move.name!r})"
        case "restart":
            return "room.restart()"
