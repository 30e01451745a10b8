"""Bots for any game, and an environment to train one in."""

from playhall.agents.bots import add_bots

__all__ = ["add_bots"]
