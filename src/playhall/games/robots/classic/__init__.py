"""Lets the original Elm client play here, in both of its dialects."""

from playhall.games.robots.classic.translator import ClassicTranslator

__all__ = ["ClassicTranslator"]
