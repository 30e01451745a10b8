"""Random arguments for a command, from its JSON Schema and from what the player has on screen."""

import re
from math import ceil, floor
from random import Random
from typing import Any

from playhall.protocol.schema import Schema

_TEXTS = ("", " ", "a", "Hello there", "0", "-1", "é😀", "<b>x</b>", "x" * 40, "#12a5b8")
_DEPTH_MAX = 4


def leaves(value: Any, key: str = "") -> list[tuple[str, Any]]:
    """Each plain value in a JSON document, with the nearest key above it."""
    if isinstance(value, dict):
        return [leaf for name, part in value.items() for leaf in leaves(part, name)]
    if isinstance(value, list):
        return [leaf for part in value for leaf in leaves(part, key)]
    return [(key, value)]


class Inputs:
    def __init__(self, definitions: Schema, random: Random, view: Any) -> None:
        self._definitions = definitions
        self._random = random
        self._view = view

    def draw(self, schema: Schema, depth: int = 0) -> Any:
        random = self._random
        if "$ref" in schema:
            return self.draw(self._definitions[schema["$ref"].removeprefix("#/$defs/")], depth)
        if "enum" in schema:
            return random.choice(schema["enum"])
        if options := schema.get("anyOf") or schema.get("oneOf"):
            ending = [option for option in options if option.get("type") == "null" and depth > _DEPTH_MAX]
            return self.draw(random.choice(ending or options), depth)
        match schema.get("type") or random.choice(("null", "boolean", "integer", "string")):
            case "boolean":
                return random.random() < 0.5
            case "integer" | "number" as kind:
                return self._number(schema, kind == "integer")
            case "string":
                return self._text(schema)
            case "array":
                count = self._size(schema.get("minItems", 0), schema.get("maxItems"), depth)
                items = schema.get("prefixItems") or [schema.get("items") or {}] * count
                return [self.draw(item, depth + 1) for item in items]
            case "object" if "properties" in schema:
                return {
                    name: self.draw(field, depth + 1)
                    for name, field in schema["properties"].items()
                    if name in schema["required"] or random.random() < 0.7
                }
            case "object":
                count = self._size(schema.get("minProperties", 0), schema.get("maxProperties"), depth)
                keys = [self._text({}) if random.random() < 0.7 else str(index) for index in range(count)]
                return {key: self.draw(schema.get("additionalProperties") or {}, depth + 1) for key in keys}
        return None

    def _size(self, least: int, most: int | None, depth: int) -> int:
        extra = 0 if depth > _DEPTH_MAX else self._random.choice((0, 1, 1, 2, 3, 6))
        return least + extra if most is None else min(least + extra, most)

    def _number(self, schema: Schema, whole: bool) -> float:
        random, gap = self._random, 1 if whole else 1e-6
        low = schema.get("minimum", schema.get("exclusiveMinimum", -(10**6) - gap) + gap)
        high = schema.get("maximum", schema.get("exclusiveMaximum", max(low, 0) + 10**6 + gap) - gap)
        options = [random.uniform(low, high), random.choice((low, high))]
        if high - low > 12:
            shown = [value for _, value in self._shown() if type(value) in (int, float)]
            near = [random.randint(-1, 9), random.randint(0, 3), random.choice(shown or [0])]
            options += [value for value in near if low <= value <= high] * 2
        elif whole:
            return random.randint(ceil(low), floor(high))
        step = schema.get("multipleOf", 1 if whole else None)
        number: float = random.choice(options)
        return round(number / step) * step if step else number

    def _text(self, schema: Schema) -> str:
        least, most = schema.get("minLength", 0), schema.get("maxLength")
        for source in self._random.sample(("players", "shown", "odd"), 3):
            texts = [*_TEXTS, "x" * least, "x" * (most or 0)]
            if source == "players":
                texts = list(self._view["members"]["people"])
            elif source == "shown":
                texts = [text for leaf in self._shown() for text in leaf if isinstance(text, str)]
            pattern = re.compile(schema.get("pattern", ""))
            if fitting := [t for t in texts if least <= len(t) <= (most or len(t)) and pattern.search(t)]:
                return self._random.choice(fitting)
        return ""

    def _shown(self) -> list[tuple[str, Any]]:
        """The keys and values of one of the player's slices."""
        return leaves(self._view[self._random.choice(list(self._view))])
