"""Rickety Robots: slide robots to the goal in as few moves as possible."""
