"""Rickety Robots: slide robots to the goal in as few moves as possible."""

from playhall.games.robots import classic as classic
from playhall.games.robots import daily as daily
from playhall.games.robots import earlier_days as earlier_days
from playhall.games.robots import practice as practice
from playhall.games.robots import review as review
from playhall.games.robots import rules as rules
from playhall.games.robots.state import game

__all__ = ["game"]
