"""A queue game that does nothing of its own about a rival who never comes."""

from playhall import Game

game = Game("duel", seats=2, queue=True)
