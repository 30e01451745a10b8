"""Small helpers for the sentences that answer a mistyped command."""

from collections.abc import Iterable
from difflib import get_close_matches

_QUOTE_LENGTH_MAX = 40


def quoted(typed: str) -> str:
    return f"“{typed if len(typed) <= _QUOTE_LENGTH_MAX else typed[:_QUOTE_LENGTH_MAX] + '…'}”"


def suggestion(typed: str, known: Iterable[str], prefix: str = "") -> str:
    """A question that offers the nearest known word, with a space after it; or nothing."""
    close = get_close_matches(typed[:_QUOTE_LENGTH_MAX].casefold(), list(known), n=1)
    return f"Did you mean {prefix}{close[0]}? " if close else ""
