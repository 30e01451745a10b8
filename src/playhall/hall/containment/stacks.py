"""Telling from a call stack which room is running, and whether the game's own code has the thread."""

import re
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from traceback import extract_tb
from types import FrameType, FunctionType
from typing import Any, NamedTuple

from playhall.storage.interface import RoomKey

_PLAYHALL = Path(__file__).parents[2]
_STANDARD = Path(sysconfig.get_path("stdlib"))
_DEBUGGERS = ("bdb", "pydevd", "_pydevd")
_LABEL = re.compile(r"<room (\S+)/(\S+) at version (\d+)>")
_DUMPED_FRAME = re.compile(r'  File "(.*)", line (\S+) in (.*)')


class Line(NamedTuple):
    file: str
    number: str
    function: str

    def __str__(self) -> str:
        return f"`{self.function}`, {self.file}, line {self.number}"


class Culprit(NamedTuple):
    room: RoomKey
    version: int
    lines: list[Line]  # The game's own, innermost first.


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return function(*arguments)


def labelled_caller(room: RoomKey, version: int) -> Callable[[Callable[..., Any], tuple[Any, ...]], Any]:
    """Its frame has the room as its file name, which even a dump made with no help from Python shows."""
    label = f"<room {room.game}/{room.name} at version {version}>"
    return FunctionType(_call.__code__.replace(co_filename=label), globals())


def is_games(file: str) -> bool:
    """A library that the game calls counts as the game's."""
    path = Path(file)
    if path.is_relative_to(_PLAYHALL):
        return path.is_relative_to(_PLAYHALL / "games")
    is_standard = path.is_relative_to(_STANDARD) and not {"site-packages", "dist-packages"} & {*path.parts}
    return not (is_standard or file.startswith("<"))


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def games_entry(innermost: FrameType | None) -> FrameType | None:
    """The frame through which the running step has entered the game's code, if it has.

    Below such a frame the engine is ready for any exception. Elsewhere one could tear its state.
    """
    entry = None
    for frame in _outwards(innermost):
        file = frame.f_code.co_filename
        if _LABEL.fullmatch(file):
            return entry
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(_DEBUGGERS):
            return None
        if module == "logging":
            entry = None  # A site's log handler, unless the game is what logs.
        elif is_games(file):
            entry = frame
    return None


def lines_of(error: BaseException) -> list[Line]:
    frames = reversed(extract_tb(error.__traceback__))
    return [Line(each.filename, str(each.lineno), each.name) for each in frames if is_games(each.filename)]


def culprits_in(dump: str) -> Iterator[Culprit]:
    """The rooms whose game was running in what `faulthandler` wrote."""
    lines: list[Line] = []
    for text in dump.splitlines():
        found = _DUMPED_FRAME.fullmatch(text)
        if found is None:
            lines = []
        elif label := _LABEL.fullmatch(found[1]):
            if lines:
                yield Culprit(RoomKey(label[1], label[2]), int(label[3]), lines)
        elif is_games(file := _unescaped(found[1])):
            lines.append(Line(file, found[2], _unescaped(found[3])))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})", lambda code: chr(int(code[1][1:], 16)), text)
