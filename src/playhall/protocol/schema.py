"""JSON Schema (2020-12) for a game's declarations and for the wire messages."""

import typing
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec

from playhall.core.declare.codec import to_json
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.game import Game
from playhall.protocol.messages import ClientMessage, ServerMessage

Schema = dict[str, Any]
Sections = Mapping[str, Mapping[str, Any]]


def game_schema(game: Game) -> Schema:
    """What a client may send, hear and see. Server slices and server commands are left out."""
    transient = [name for name, rule in game.rules.commands.items() if rule.transient]
    schema = {"name": game.name, **_schema_of(_game_sections(game)), "transient": transient}
    return schema | _ticking(game)


def _ticking(game: Game) -> Schema:
    """What a browser needs to send inputs, and to predict what they do."""
    tick, inputs = game.rules.tick, game.rules.inputs
    if tick is None:
        return {}
    described: Schema = {"hz": tick.hz, "send_hz": tick.send_hz}
    if inputs is not None:
        described["input"] = _flat(inputs.name, inputs.blank)
        if (predicted := inputs.predicted) is not None:
            described["body"] = _flat(predicted.body.name, predicted.body.kind())
            if predicted.source is not None:
                described["python"] = {"source": predicted.source, "function": predicted.step.__name__}
    return {"tick": described}


def _flat(name: str, blank: object) -> Schema:
    info: Any = msgspec.inspect.type_info(type(blank))
    floats = [field.name for field in info.fields if isinstance(field.type, msgspec.inspect.FloatType)]
    return {"name": name, "blank": to_json(blank), "floats": floats}


def protocol_schema() -> Schema:
    """The wire messages by their `t`, and what is built into every game."""
    messages = {
        side: {kind.__struct_config__.tag: kind for kind in typing.get_args(union)}
        for side, union in (("client", ClientMessage), ("server", ServerMessage))
    }
    return _schema_of({**messages, **_game_sections(Game("builtin", seats=1))})


def _game_sections(game: Game) -> Sections:
    rules = game.rules
    slices = rules.slices | rules.derived
    return {
        "state": {name: piece.kind for name, piece in slices.items() if piece.visibility != "server"},
        "commands": {name: rule.kind for name, rule in rules.commands.items()},
        "actions": {name: rule.kind for name, rule in rules.actions_by_name.items()},
    }


def _schema_of(sections: Sections) -> Schema:
    kinds = [kind for section in sections.values() for kind in section.values()]
    maps: list[Any] = []

    def placeholder(kind: type) -> Schema:
        if not issubclass(kind, Map):
            raise NotImplementedError
        if kind.plain_type not in maps:
            maps.append(kind.plain_type)
        return {"$map": maps.index(kind.plain_type)}

    # Each pass may find maps whose values hold further maps.
    known = -1
    with _defaults_as_json():
        while known != len(maps):
            known = len(maps)
            schemas, definitions = msgspec.json.schema_components([*kinds, *maps], schema_hook=placeholder)

    def resolve(node: Any) -> Any:
        if isinstance(node, list):
            return [resolve(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$map" in node:
            node = {**schemas[len(kinds) + node["$map"]], **node}
            del node["$map"]
        return {key: resolve(value) for key, value in node.items()}

    omitting = _omitting_defaults([*kinds, *maps])
    for definition in definitions.values():
        if definition.get("title", "").partition("[")[0] in omitting:
            definition["omitsDefaults"] = True

    in_order = iter(schemas)
    named = {title: {name: next(in_order) for name in section} for title, section in sections.items()}
    return {"$defs": resolve(definitions), **named}


@contextmanager
def _defaults_as_json() -> Iterator[None]:
    """msgspec writes defaults into a schema, and takes no hook for one that holds a `Map`."""
    generator = msgspec.json.schema_components.__globals__
    generator["to_builtins"] = lambda value, **_: to_json(value)
    try:
        yield
    finally:
        generator["to_builtins"] = msgspec.to_builtins


def _omitting_defaults(kinds: list[Any]) -> set[str]:
    """The names of the classes in these that leave out a field while it has its default."""
    names, seen = set(), set()
    unseen: list[Any] = list(msgspec.inspect.multi_type_info(kinds))
    while unseen:
        node = unseen.pop()
        if isinstance(node, tuple):
            unseen += node
        elif isinstance(node, msgspec.inspect.Type | msgspec.inspect.Field) and id(node) not in seen:
            seen.add(id(node))
            unseen += msgspec.structs.astuple(node)
            if isinstance(node, msgspec.inspect.StructType) and node.cls.__struct_config__.omit_defaults:
                names.add(node.cls.__name__)
    return names
