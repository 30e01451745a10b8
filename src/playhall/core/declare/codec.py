"""JSON for everything that a game declares: msgspec, taught about `Map` and marked text."""

from collections.abc import Callable
from typing import Any

import msgspec

from playhall.core.declare.frozen_map import Map
from playhall.core.declare.phrases import Marked, Phrase


def _encode_custom(value: object) -> object:
    if isinstance(value, Map):
        return value.to_dict()
    if isinstance(value, Marked):
        return str(value)
    raise TypeError(f"A {type(value).__name__} cannot be stored or sent as JSON.")


def _decode_custom(kind: Any, plain: object) -> object:
    if isinstance(kind, type) and issubclass(kind, Map):
        try:
            return kind(decoder(kind.plain_type)(encode(plain)))
        except msgspec.ValidationError as error:
            # msgspec adds the field's name to a plain ValueError only.
            raise ValueError(str(error).replace("- at `$", "in `Map")) from None
    raise TypeError(f"A {kind!r} cannot be read from JSON.")


encode: Callable[[object], bytes] = msgspec.json.Encoder(enc_hook=_encode_custom).encode


_decoders: dict[Any, Callable[[bytes | str | msgspec.Raw], Any]] = {}


def decoder(kind: Any) -> Callable[[bytes | str | msgspec.Raw], Any]:
    """A function that reads JSON as that type, or raises `msgspec.DecodeError` naming the field."""
    if kind not in _decoders:
        _decoders[kind] = msgspec.json.Decoder(kind, dec_hook=_decode_custom).decode
    return _decoders[kind]


def from_json(plain: object, kind: Any) -> Any:
    """Plain dicts and lists as that type. Raises `msgspec.ValidationError` naming the field."""
    return msgspec.convert(plain, kind, str_keys=True, dec_hook=_decode_custom)


def phrases_in(value: object) -> dict[str, Phrase]:
    """The marked text anywhere in a value, by its English."""
    found: dict[str, Phrase] = {}

    def note(part: object) -> object:
        if isinstance(part, Marked) and (phrase := Phrase.of(part)):
            found[str(part)] = phrase
        return _encode_custom(part)

    msgspec.json.encode(value, enc_hook=note)
    return found


def to_json(value: object) -> Any:
    """The value as a client sees it: plain dicts, lists, strings and numbers."""
    return msgspec.json.decode(encode(value))
