"""Helpers for system lines, and for the sentences that answer a mistyped command."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, TypeAlias

from msgspec import UNSET, UnsetType
from msgspec.structs import astuple, force_setattr

from playhall import Phrase, t

_QUOTE_LENGTH_MAX = 40

Wording: TypeAlias = Phrase | UnsetType | None
"""It is left out of a line that was not marked, so such a line is stored and sent as it always was."""


class Worded:
    """For a struct with a `text`, whose last field is `phrase`. Marked text is split into the two.

    It equals one that has the same English, so that a test need not spell out the phrase.
    """

    __slots__ = ()

    def __post_init__(self: Any) -> None:
        if type(self.text) is not str and (phrase := Phrase.of(self.text)):
            force_setattr(self, "phrase", phrase)
            force_setattr(self, "text", str(self.text))

    def __eq__(self: Any, other: Any) -> bool:
        return type(other) is type(self) and astuple(self)[:-1] == astuple(other)[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self: Any) -> int:
        return hash(astuple(self)[:-1])


def wording_of(text: str) -> Wording:
    """Text without values is its own key, and needs no phrase."""
    phrase = Phrase.of(text)
    return phrase if phrase and phrase.values else UNSET


def joined(separator: str, parts: Iterable[str]) -> str:
    """Like `str.join`, but marked parts stay marked. Empty ones are left out."""
    values = {str(index): part for index, part in enumerate(filter(None, parts))}
    if len(values) == 1:
        return values["0"]
    return t(separator.join(f"{{{name}}}" for name in values), **values)


def quoted(typed: str) -> str:
    return f"“{typed if len(typed) <= _QUOTE_LENGTH_MAX else typed[:_QUOTE_LENGTH_MAX] + '…'}”"


def suggestion(typed: str, known: Iterable[str], prefix: str = "") -> str:
    """A question that offers the nearest known word; or nothing."""
    close = get_close_matches(typed[:_QUOTE_LENGTH_MAX].casefold(), list(known), n=1)
    return t("Did you mean {word}?", word=prefix + close[0]) if close else ""
