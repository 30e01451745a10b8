"""Scavenger: a shared island, secret wish lists and a bag that holds only three things."""

from playhall.games.scavenger import carrying as carrying
from playhall.games.scavenger import rounds as rounds
from playhall.games.scavenger import walking as walking
from playhall.games.scavenger.state import game

__all__ = ["game"]
