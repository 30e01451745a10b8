"""Reads puzzle files: JSON Lines, one puzzle a line."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Annotated, BinaryIO

import msgspec
from msgspec import Meta

from ..solver import SIDE, Board, check_position

COLORS = ("red", "green", "blue", "yellow", "silver")
LINE_BYTES_MAX = 65_536

_Place = tuple[int, int]
_Row = Annotated[list[Annotated[int, Meta(ge=0, le=15)]], Meta(min_length=SIDE, max_length=SIDE)]


class _Goal(msgspec.Struct):
    color: str
    at: _Place


class _Line(msgspec.Struct):
    walls: Annotated[list[_Row], Meta(min_length=SIDE, max_length=SIDE)]
    robots: dict[str, _Place]
    goal: _Goal
    id: str | int | None = None
    optimal: Annotated[int, Meta(ge=0)] | None = None


@dataclass(frozen=True)
class Puzzle:
    line: int
    id: str | int | None
    walls: tuple[int, ...]
    colors: tuple[str, ...]
    robots: tuple[int, ...]
    goal_robot: int
    goal_square: int
    optimal: int | None


@dataclass(frozen=True)
class BadPuzzle:
    line: int
    cause: str


def read_puzzles(file: BinaryIO) -> Iterator[Puzzle | BadPuzzle]:
    """One item for each line that is not blank, as soon as that line has been read."""
    for number in count(1):
        line = file.readline(LINE_BYTES_MAX + 1)
        if not line:
            return
        if len(line) > LINE_BYTES_MAX:
            yield BadPuzzle(number, f"the line is longer than {LINE_BYTES_MAX} bytes")
            while line and not line.endswith(b"\n"):
                line = file.readline(LINE_BYTES_MAX)
        elif number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield BadPuzzle(number, "the file is UTF-16; save it as UTF-8")
            return
        else:
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield _parse(number, text)
            except UnicodeDecodeError:
                yield BadPuzzle(number, "the line is not UTF-8 text")
            except json.JSONDecodeError as error:
                yield BadPuzzle(number, f"not a whole puzzle in JSON: {error.msg} (column {error.colno})")
            except RecursionError:
                yield BadPuzzle(number, "the JSON is nested too deeply")
            except (ValueError, msgspec.ValidationError) as error:
                yield BadPuzzle(number, str(error))


def _parse(number: int, text: str) -> Puzzle:
    line = msgspec.convert(json.loads(text, object_pairs_hook=_without_repeats), _Line)
    walls = tuple(bits for row in line.walls for bits in row)
    colors = tuple(_color(name) for name in line.robots)
    for color in colors:
        if colors.count(color) > 1:
            raise ValueError(f"there are two {color} robots")
    goal_color = _color(line.goal.color)
    if goal_color not in colors:
        raise ValueError(f"the goal is {goal_color}, but there is no {goal_color} robot")
    robots = tuple(_square(place, f"the {_color(name)} robot") for name, place in line.robots.items())
    goal_robot, goal_square = colors.index(goal_color), _square(line.goal.at, "the goal")
    Board(walls)
    check_position(robots, goal_robot, goal_square)
    return Puzzle(number, line.id, walls, colors, robots, goal_robot, goal_square, line.optimal)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON parsers keep the last of two equal keys, which would drop a robot without a word."""
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"{key[:40]!r} is given twice")
        fields[key] = value
    return fields


def _color(name: str) -> str:
    color = name.strip().lower()
    if color not in COLORS:
        raise ValueError(f"unknown colour {name[:40]!r}; the colours are {', '.join(COLORS)}")
    return color


def _square(place: _Place, what: str) -> int:
    x, y = place
    if not (0 <= x < SIDE and 0 <= y < SIDE):
        raise ValueError(f"{what} is off the board at [{x}, {y}]; x and y run from 0 to {SIDE - 1}")
    return SIDE * y + x
