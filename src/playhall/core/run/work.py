"""Jobs and bots' turns as plain data, and the function that a worker runs them with."""

from random import Random
from typing import Any, NamedTuple

from msgspec import Raw

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import MOVES, BotView, PlayerView
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import encode_finite
from playhall.core.replicate.views import LazyView, listed_moves


class Work(NamedTuple):
    name: str  # The job's name, or the bot's level.
    bot: PlayerId | None
    input: bytes
    premise: bytes  # The answer stays good while the room wants work with the same premise.
    pause_seconds: float
    seconds: float


class Answer(NamedTuple):
    command: str
    args: bytes


def bots_input(rules: Rules, seen: LazyView) -> bytes:
    """A bot's view, without what a worker can derive from the rest. `seen` holds what its `when` read."""
    names = [name for name, piece in rules.slices.items() if piece.visibility != "server"]
    names += [name for name, piece in rules.derived.items() if piece.given != "view"]
    # Moves are tried on the whole state, which stays here.
    if MOVES in seen if rules.moves is None else rules.moves.list_moves is None:
        names.append(MOVES)
    return encode_seen({name: seen[name] for name in names})


def encode_seen(view: RoomState) -> bytes:
    if MOVES in view:
        view = view | {MOVES: [(type(move).__name__, move) for move in view[MOVES]]}
    return encode(view)


def _read_input(rules: Rules, given: bytes, bot: PlayerId) -> RoomState:
    stored = decoder(dict[str, Raw])(given)

    def find(name: str) -> Any:
        if name != MOVES:
            piece = rules.slices.get(name) or rules.derived[name]
            if name in stored:
                return decoder(piece.kind)(stored[name])
            return rules.derived[name].derive(PlayerView(view, bot))
        if MOVES in stored:
            moves = decoder(list[tuple[str, Raw]])(stored[MOVES])
            return tuple([rules.commands[command].decode(args) for command, args in moves])
        if rules.moves is None:
            raise LookupError(
                "For a bot to have view.moves, declare them with game.moves, or read them in `when`."
            )
        return listed_moves(rules.moves, view, bot)

    view = LazyView(find)
    return view


def perform(game: Game, work: Work, seed: int) -> Answer | None:
    """For work that is not async."""
    return answer_of(game.rules, work, begin(game, work, seed))


def begin(game: Game, work: Work, seed: int) -> Any:
    """Call the game's function. An async job gives a coroutine, whose result goes to `answer_of`."""
    rules = game.rules
    if work.bot is None:
        job = rules.jobs[work.name]
        return job.run(decoder(job.input_kind)(work.input))
    view = _read_input(rules, work.input, work.bot)
    return rules.bots[work.name].choose(BotView(view, work.bot, Random(seed)))


def failure_answer(rules: Rules, work: Work, error: str) -> Answer | None:
    """The command that a job has for when its last attempt has failed."""
    job = rules.jobs[work.name]
    if job.on_failure is None:
        return None
    return answer_of(rules, work, job.on_failure(decoder(job.input_kind)(work.input), error))


def answer_of(rules: Rules, work: Work, command: object) -> Answer | None:
    if command is None and work.bot is not None:
        return None
    name = type(command).__name__
    if name not in (rules.commands if work.bot else rules.server_commands):
        base = "Command" if work.bot else "ServerCommand"
        raise TypeError(f"`{work.name}` returned a {name}. It must return a {base} that has a handler.")
    return Answer(name, encode_finite(command, name))
