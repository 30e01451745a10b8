"""How a game wants one of its queues to match players."""

from typing import NamedTuple


class QueueRule(NamedTuple):
    near_ratings: bool = False
    fill_seconds: float | None = None  # How long to try for a full table. None asks for the fewest seats.
