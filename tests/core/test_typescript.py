"""The schema and the types that are made from a game."""

import re

from playhall import Finished, Game, Map, State
from playhall.core.declare.codec import to_json
from playhall.protocol.schema import game_schema
from playhall.protocol.typescript import typescript


class Piece(State, omit_defaults=True):
    square: int
    crowned: bool = False
    under: "tuple[Piece, ...]" = ()


class Table(State):
    turn: int = 0
    pieces: Map[str, Piece | None] = Map()


def test_a_field_that_is_left_out_at_its_default_is_optional():
    game = Game("towers", seats=2)
    game.common(Table)
    types = typescript(game_schema(game))
    for value in (Table(), Piece(1), Finished()):
        fields = re.search(rf"interface {type(value).__name__} {{(.*?)}}", types, re.DOTALL)[1]
        assert re.findall(r"^  (\w+):", fields, re.MULTILINE) == list(to_json(value))
    assert "crowned?: boolean;" in types


class Shelf(State):
    books: Map[str, int] = Map({"atlas": 2})


class Study(State):
    shelves: tuple[Shelf, ...] = (Shelf(),)


def test_a_default_may_be_or_hold_a_map():
    game = Game("study", seats=1)
    game.common(Study)
    fields = game_schema(game)["$defs"]["Study"]["properties"]
    assert {name: field["default"] for name, field in fields.items()} == to_json(Study())
