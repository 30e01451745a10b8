"""A room's settings: checked when they are chosen, and read leniently once they are stored."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from playhall.core.declare.codec import decoder, encode, to_json
from playhall.core.declare.context import Reader
from playhall.core.declare.declarations import Refused
from playhall.core.declare.slices import S, Slice
from playhall.core.members.roster import Configured


def complete(title: str, slices: list[Slice[Any]], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values over the defaults. Raises `Refused` if one is unknown or out of range."""
    completed: dict[str, Any] = {}
    for piece in slices:
        own = {name: values[name] for name in to_json(piece.kind()) if name in values}
        try:
            completed |= to_json(_read(piece.kind, own))
        except msgspec.ValidationError as error:
            cause, _, path = str(error).partition(" - at `$.")
            subject = f"The setting {path.rstrip('`')}" if path else "A setting"
            message = f"{subject} of {title} is not valid. {cause.replace('`', '').rstrip('.')}."
            raise Refused("bad_settings", message) from None
    if unknown := values.keys() - completed.keys():
        known = f"Its settings are: {', '.join(completed)}." if completed else "It has no settings."
        raise Refused("bad_settings", f"{title} has no setting named {min(unknown)[:64]!r}. {known}")
    return completed


def check_configured(title: str, slices: list[Slice[Any]], room: Reader, action: Configured) -> None:
    """Raise for a handler's mistake. The reducer cannot, since it also replays what older code accepted."""
    unknown = set(action.values)
    for piece in slices:
        present = to_json(room[piece])
        own = {name: action.values[name] for name in present if name in unknown}
        _read(piece.kind, present | own)
        unknown -= own.keys()
    if unknown:
        raise LookupError(f"{title} has no setting named {min(unknown)!r}.")


def configure(state: Any, action: Configured) -> Any:
    return with_values(state, action.values)


def with_values(state: S, values: Mapping[str, Any]) -> S:
    """The slice with the values that it has settings for. One that no longer fits is reset."""
    kind, present = type(state), to_json(state)
    own = {name: values[name] for name in present if name in values}
    if not own:
        return state
    with suppress(msgspec.ValidationError, Refused):
        return _read(kind, present | own)
    kept = {name: value for name, value in present.items() if name not in own}
    with suppress(msgspec.ValidationError, Refused):
        state = _read(kind, kept)
    for name, value in own.items():
        with suppress(msgspec.ValidationError, Refused):
            state = _read(kind, kept | {name: value})
            kept[name] = value
    return state


def _read(kind: type[S], values: dict[str, Any]) -> S:
    state: S = decoder(kind)(encode(values))
    return state
