"""A bot in a process of its own, which is sent nothing but its seat's view and can be stopped."""

import multiprocessing
import os
import random
import signal
import sys
import threading
import time
import traceback
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Literal, NamedTuple

import playhall
from playhall.agents.opening import Unplayable
from playhall.arena.entrants import Entrant
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.rules import BotRule
from playhall.core.run.work import Answer, Work, perform
from playhall.loading import load_game

_LOADING_SECONDS = 120.0  # A trained bot may import a large library.
_MESSAGE_LENGTH_MAX = 300
_OURS = (str(Path(playhall.__file__).parent), "<frozen ")


class Question(NamedTuple):
    entrant: Entrant
    player: PlayerId
    view: bytes
    seed: int


class Reply(NamedTuple):
    answer: Answer | None = None
    fault: Literal["raised", "stalled", "cheated"] | None = None
    message: str = ""


class Thinker:
    """Starts its process when it is first asked, and again after one that had to be stopped."""

    pipe: Connection

    def __init__(self, game_source: str, entrant: Entrant) -> None:
        self._game_source, self._entrant = game_source, entrant
        self._process: multiprocessing.process.BaseProcess | None = None
        self._waiting: Question | None = None  # Until the bot is loaded, which does not count as thinking.
        self.deadline = 0.0

    def ask(self, question: Question) -> None:
        if self._process is not None and self._process.is_alive():
            return self._send(question)
        self.stop()
        spawn = multiprocessing.get_context("spawn")
        ours, theirs = spawn.Pipe()
        self._process = spawn.Process(target=_serve, args=(theirs, self._game_source, self._entrant))
        self._process.start()
        theirs.close()
        self.pipe, self._waiting, self.deadline = ours, question, time.monotonic() + _LOADING_SECONDS

    def _send(self, question: Question) -> None:
        self.deadline = time.monotonic() + self._entrant.move_seconds
        try:
            self.pipe.send(question[1:])
        except OSError:
            self.deadline = 0.0  # Its process has ended, which `poll` finds.

    def poll(self) -> Reply | None:
        """The reply, once there is one. Raises `Unplayable` for a bot that cannot be loaded."""
        reply: Reply
        if self.pipe.poll():
            try:
                reply = decoder(Reply)(self.pipe.recv_bytes())
            except (EOFError, OSError):
                reply = Reply(None, "raised", "Its process ended.")
                self.stop()
        elif time.monotonic() >= self.deadline:
            seconds = self._entrant.move_seconds if self._waiting is None else _LOADING_SECONDS
            reply = Reply(None, "stalled", f"It took more than {seconds:g} s.")
            self.stop()
        else:
            return None
        if self._waiting is None:
            return reply
        if reply.fault is not None:
            raise Unplayable(f"The bot {self._entrant.name} could not be loaded. {reply.message}")
        question, self._waiting = self._waiting, None
        self._send(question)
        return None

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self.pipe.close()
            self._process = None


def _serve(pipe: Connection, game_source: str, entrant: Entrant) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the arena's to handle.
    os.dup2(2, 1)  # What a bot prints stays out of the results.
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_arena, daemon=True).start()
    try:
        game = load_game(game_source)
        choose = entrant.load(game)
        if prepare := getattr(choose, "playhall_prepare", None):
            prepare()
        game.rules.bots[entrant.name] = BotRule(entrant.name, bool, choose, 0.0, 0.0)
    except BaseException as error:
        return pipe.send_bytes(encode(Reply(None, "raised", describe(error))))
    reply = Reply()
    while True:
        try:
            pipe.send_bytes(encode(reply))
            player, view, seed = pipe.recv()
        except (EOFError, OSError):
            return None
        random.seed(seed)  # For a bot that draws from the module, and not from view.random.
        try:
            reply = Reply(perform(game, Work(entrant.name, player, view, b"", 0.0, 0.0), seed))
        except BaseException as error:
            reply = Reply(None, "raised", describe(error))


def _end_with_arena() -> None:
    """A bot that is stuck in a loop would outlive an arena that was killed."""
    arena = multiprocessing.parent_process()
    assert arena is not None
    wait([arena.sentinel])
    os._exit(1)


def describe(error: BaseException) -> str:
    if isinstance(error, Unplayable):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f" ({each.filename}, line {each.lineno})" for each in frames if not each.filename.startswith(_OURS)
    ]
    text = str(error).encode(errors="replace").decode()[:_MESSAGE_LENGTH_MAX]
    return f"{type(error).__name__}: {text}{''.join(places[-1:])}"
