"""Reads the puzzles of a file, and puts each on the solver's board of 16 by 16 squares."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, BinaryIO

import msgspec
from msgspec import Meta

from ..solver import SIDE, SQUARES, check_position
from ..solver.board import EAST, NORTH, SOUTH, WEST
from .records import Fields, Record, read_records

COLORS = ("red", "green", "blue", "yellow", "silver")
ANY = "any"

_Place = tuple[int, int]


class _Goal(msgspec.Struct):
    color: str
    at: _Place


class _Written(msgspec.Struct):
    walls: list[list[Annotated[int, Meta(ge=0, le=15)]]]
    robots: dict[str, _Place]
    goal: _Goal
    must_turn: bool | None = None
    id: str | int | None = None
    optimal: Annotated[int, Meta(ge=0)] | None = None


@dataclass(frozen=True)
class Puzzle:
    line: int
    id: str | int | None
    walls: tuple[int, ...]  # A smaller board is walled off in the top left corner.
    width: int
    height: int
    colors: tuple[str, ...]
    robots: tuple[int, ...]
    goal_robot: int | None  # None if any robot may take the goal.
    goal_square: int
    must_turn: bool
    optimal: int | None
    ignored: tuple[str, ...]  # The names of the fields that were not read.
    unit: str = "line"  # What `line` counts.


@dataclass(frozen=True)
class BadPuzzle:
    line: int
    cause: str
    unit: str = "line"


def read_puzzles(file: BinaryIO) -> Iterator[Puzzle | BadPuzzle]:
    for record in read_records(file):
        try:
            yield BadPuzzle(record.number, record.fault) if record.fault else _parse(record)
        except (ValueError, msgspec.ValidationError) as error:
            yield BadPuzzle(record.number, str(error), record.unit)


def _parse(record: Record) -> Puzzle:
    fields, ignored = record.value, list[str]()
    if isinstance(fields, Fields):
        fields = _known(fields, _Written, ignored)
        if isinstance(goal := fields.get("goal"), Fields):
            fields["goal"] = _known(goal, _Goal, ignored, "goal.")
        if isinstance(named := fields.get("robots"), Fields):
            _refuse_repeats([name for name, _ in named.pairs])
    written = msgspec.convert(fields, _Written, strict=False)
    width, height = _size(written.walls)
    colors = tuple(_color(name) for name in written.robots)
    for color in colors:
        if colors.count(color) > 1:
            raise ValueError(f"there are two {color} robots")
    robots = tuple(
        _square(place, f"the {color} robot", width, height)
        for color, place in zip(colors, written.robots.values(), strict=True)
    )
    goal_robot = _goal_robot(written.goal.color, colors)
    goal_square = _square(written.goal.at, "the goal", width, height)
    check_position(robots, goal_robot, goal_square)
    return Puzzle(
        line=record.number,
        id=written.id,
        walls=_walls(written.walls),
        width=width,
        height=height,
        colors=colors,
        robots=robots,
        goal_robot=goal_robot,
        goal_square=goal_square,
        must_turn=bool(written.must_turn),
        optimal=written.optimal,
        ignored=tuple(ignored),
        unit=record.unit,
    )


def _known(
    fields: Fields, kind: type[msgspec.Struct], ignored: list[str], path: str = ""
) -> dict[str, object]:
    """The fields that `kind` has, in any letter case. The names of the others are added to `ignored`."""
    pairs = [(name.strip().lower(), value) for name, value in fields.pairs]
    ignored += [path + name for name, _ in pairs if name not in kind.__struct_fields__]
    known = [(name, value) for name, value in pairs if name in kind.__struct_fields__]
    _refuse_repeats([name for name, _ in known])
    return dict(known)


def _refuse_repeats(names: list[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"{name[:40]!r} is given twice")
        seen.add(name)


def _size(rows: list[list[int]]) -> tuple[int, int]:
    width, height = max(map(len, rows), default=0), len(rows)
    if width == 0:
        raise ValueError("the board has no squares")
    if width > SIDE or height > SIDE:
        raise ValueError(
            f"the board is {width} by {height} squares, and the solver takes up to {SIDE} by {SIDE}"
        )
    for y, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"the rows of walls differ in length: walls[{y}] has {len(row)}, not {width}")
    return width, height


def _walls(rows: list[list[int]]) -> tuple[int, ...]:
    """Each wall on both of its sides, and one along the right and the bottom of the board."""
    walls = [0] * SQUARES
    for y, row in enumerate(rows):
        for x, bits in enumerate(row):
            bits |= EAST * (x == len(row) - 1) | SOUTH * (y == len(rows) - 1)
            walls[SIDE * y + x] |= bits
            for side, right, down, facing in (
                (NORTH, 0, -1, SOUTH),
                (EAST, 1, 0, WEST),
                (SOUTH, 0, 1, NORTH),
                (WEST, -1, 0, EAST),
            ):
                if bits & side and 0 <= x + right < SIDE and 0 <= y + down < SIDE:
                    walls[SIDE * (y + down) + x + right] |= facing
    return tuple(walls)


def _goal_robot(name: str, colors: tuple[str, ...]) -> int | None:
    if name.strip().lower() == ANY:
        return None
    color = _color(name, f", and a goal may be {ANY}")
    if color not in colors:
        raise ValueError(f"the goal is {color}, but there is no {color} robot")
    return colors.index(color)


def _color(name: str, otherwise: str = "") -> str:
    color = name.strip().lower()
    if color not in COLORS:
        raise ValueError(f"unknown colour {name[:40]!r}; the colours are {', '.join(COLORS)}{otherwise}")
    return color


def _square(place: _Place, what: str, width: int, height: int) -> int:
    x, y = place
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(
            f"{what} is off the board at [{x}, {y}]; x runs from 0 to {width - 1}, and y to {height - 1}"
        )
    return SIDE * y + x
