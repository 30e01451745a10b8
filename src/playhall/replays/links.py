"""Links to share: each opens one game or round, and names its logs rather than its room."""

import hmac
from collections.abc import Sequence
from typing import NamedTuple

PREFIX = "shared."  # It stands where a room's name would, which has no dot.
_SIGNATURE_DIGITS = 24


class Span(NamedTuple):
    """What is rewatched, such as round 3 of a game of Robots."""

    game: str
    kind: str
    number: int


def write_pass(key: bytes, span: Span, logs: Sequence[int]) -> str:
    ids = ".".join(f"{log_id:x}" for log_id in logs)
    signed = f"replay {span.game} {span.kind} {span.number} {ids}"
    return f"{PREFIX}{ids}.{hmac.digest(key, signed.encode(), 'sha256').hex()[:_SIGNATURE_DIGITS]}"


def read_pass(key: bytes, span: Span, text: str) -> list[int]:
    """The logs that it opens; none, unless `write_pass` made it for this span."""
    try:
        logs = [int(digits, 16) for digits in text.removeprefix(PREFIX).split(".")[:-1]]
    except ValueError:
        return []
    return logs if hmac.compare_digest(write_pass(key, span, logs).encode(), text.encode()) else []
