"""Tic-tac-toe, with a queue, a move timer and two bots."""

from playhall.games.tictactoe import bots as bots
from playhall.games.tictactoe.rules import game

__all__ = ["game"]
