"""Jobs and bots' turns as plain data, and the function that a worker runs them with."""

from random import Random
from typing import NamedTuple

from msgspec import Raw

from playhall.core.declare.codec import decoder
from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.declare.values import encode_finite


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


def perform(game: Game, work: Work, seed: int) -> Answer | None:
    rules = game.rules
    if work.bot is None:
        job = rules.jobs[work.name]
        command: object = job.run(decoder(job.input_kind)(work.input))
        handled = rules.server_commands
    else:
        stored = decoder(dict[str, Raw])(work.input)
        view = {name: decoder(rules.slices[name].kind)(value) for name, value in stored.items()}
        command = rules.bots[work.name].choose(BotView(view, work.bot, Random(seed)))
        handled = rules.commands
        if command is None:
            return None
    name = type(command).__name__
    if name not in handled:
        base = "Command" if work.bot else "ServerCommand"
        raise TypeError(f"`{work.name}` returned a {name}. It must return a {base} that has a handler.")
    return Answer(name, encode_finite(command, name))
