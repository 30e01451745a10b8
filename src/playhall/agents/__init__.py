"""Bots for any game, and an environment to train one in."""

from playhall.agents.bots import add_bots
from playhall.agents.training import pettingzoo_env

__all__ = ["add_bots", "pettingzoo_env"]
