"""Bots play each other with no server. This process holds the games, and the bots think in others."""
