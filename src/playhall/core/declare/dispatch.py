"""What runs for one command or action. These are read for every move, so they are plain compiled classes."""

from collections.abc import Callable
from typing import Any

from playhall.core.declare.declarations import Action, Actions
from playhall.core.declare.slices import AnySlice

Handler = Callable[[Any, Any], Actions | None]
Decode = Callable[[Any], Any]


class Reducer:
    def __init__(self, piece: AnySlice[Any], reduce: Callable[[Any, Any], Any], every: bool) -> None:
        self.slice = piece
        self.reduce = reduce
        self.every = every
        self.name, self.kind = piece.name, piece.kind
        self.private = piece.visibility == "private"
        self.tells_all = piece.visibility == "common" and not piece.transient


class ActionRule:
    def __init__(self, name: str, kind: type[Action], decode: Decode) -> None:
        self.name = name
        self.kind = kind
        self.decode = decode
        self.reducers: list[Reducer] = []
        self.hooks: list[Handler] = []
        self.transient = False
        self.secret = False  # Nobody gets its fields unless it is addressed.


class CommandRule:
    def __init__(
        self,
        name: str,
        kind: type[Any],
        decode: Decode,
        handle: Handler,
        spectators: bool,
        anytime: bool,
        transient: bool,
    ) -> None:
        self.name = name
        self.kind = kind
        self.decode = decode
        self.handle = handle
        self.spectators = spectators
        self.anytime = anytime
        self.transient = transient
