"""Test a game's rules with a fake clock and a seed, and no server."""

from playhall.testing.checker.budget import assert_checks
from playhall.testing.checks import Checks, Moves
from playhall.testing.hall import TestHall
from playhall.testing.replays import assert_replays
from playhall.testing.room import GameFault, Player, TestRoom
from playhall.testing.screen import Screen

__all__ = [
    "Checks",
    "GameFault",
    "Moves",
    "Player",
    "Screen",
    "TestHall",
    "TestRoom",
    "assert_checks",
    "assert_replays",
]
