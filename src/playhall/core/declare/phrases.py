"""Text that each player reads in their own language. The server only marks it; browsers translate it."""

import re
from math import isfinite
from typing import Any

import msgspec

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(msgspec.Struct, frozen=True, omit_defaults=True):
    """Marked text as it is stored and sent: its key in the catalogues, and what goes in its placeholders."""

    key: str
    values: "dict[str, str | int | float | Phrase]" = {}
    plural: str = ""  # The English for any `count` but one.

    @staticmethod
    def of(text: str) -> "Phrase | None":
        """None for text that did not come straight from `t` or `tn`."""
        if not isinstance(text, Marked):
            return None
        # A value that the text does not name might be a secret.
        used = {*PLACEHOLDER.findall(text.key + text.plural), "context", *["count"] * bool(text.plural)}
        values = {name: _kept(value) for name, value in text.values.items() if name in used}
        return Phrase(text.key, values, text.plural)

    @property
    def text(self) -> str:
        """The English, marked as it was at first."""
        values = {name: part.text if isinstance(part, Phrase) else part for name, part in self.values.items()}
        return _mark(self.key, self.plural, values)


class Marked(str):
    """English that remembers how it was made. Whatever joins or cuts it gets plain text."""

    __slots__ = ("key", "plural", "values")
    key: str
    plural: str
    values: dict[str, Any]


def t(text: str, /, **values: object) -> str:
    """Mark text for translation, and fill it in: `t("{name} folds.", name=name)`."""
    return text if type(text) is Marked and not values else _mark(text, "", values)


def tn(one: str, other: str, /, *, count: float, **values: object) -> str:
    """Mark text that depends on a number: `tn("{count} card", "{count} cards", count=left)`."""
    return _mark(one, other, {"count": count, **values})


def _mark(key: str, plural: str, values: dict[str, Any]) -> str:
    english = plural if plural and values["count"] != 1 else key
    if values:
        english = PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), english)
    marked = Marked(english)
    marked.key, marked.plural, marked.values = str(key), plural, values
    return marked


def _kept(value: Any) -> str | int | float | Phrase:
    if type(value) in (int, float) and abs(value) <= 2**53 and isfinite(value):
        number: float = value
        return number
    return Phrase.of(value) or str(value)
