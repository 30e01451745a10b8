"""Slips in a view that a browser would draw around in silence. Tests, `check` and `dev` name them."""

import re
from collections.abc import Container, Iterator
from copy import copy
from enum import Enum
from functools import wraps
from typing import Any

from msgspec.structs import astuple

from playhall.core.declare.codec import phrases_in
from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.declare.phrases import PLACEHOLDER, Phrase
from playhall.core.declare.render import VIEW_SLICE, Element, PlayhallView

COLORS = ("red", "orange", "yellow", "green", "teal", "blue", "purple", "brown", "black", "grey", "white")
_HEX = re.compile(r"#[\da-fA-F]{6}")
# Anything else may be the id of a player who left before the room was loaded.
_MEANT_AS_COLOR = re.compile(r"[A-Za-z][a-z _-]*|[A-Z]+|#.*|\w+\(.*")
_ADD_ONS = {"Chat": ("playhall.chat", "Chat"), "Poll": ("playhall.polls", "Polls")}


def naming_slips(game: Game) -> Game:
    """A copy of the game whose Python view raises at a slip. A game without one is returned as it is."""
    if VIEW_SLICE not in game.rules.derived:
        return game
    piece = copy(game.rules.derived[VIEW_SLICE])
    derive = piece.derive
    met: set[PlayerId] = set()  # A player's pieces may stay after they leave.

    @wraps(derive)
    def checked(view: PlayerView) -> PlayhallView:
        met.update(view.members.people)
        drawn: PlayhallView = derive(view)
        for element in _elements(drawn.root):
            _check_color(element, met)
            _check_needs(element, game)
        for phrase in phrases_in(drawn.root).values():
            _check_values(phrase)
        return drawn

    piece.derive = checked
    strict = copy(game)
    strict.rules = copy(game.rules)
    strict.rules.derived = {**game.rules.derived, VIEW_SLICE: piece}
    return strict


def _elements(part: Any) -> Iterator[Any]:
    if issubclass(type(part), Element):
        yield part
        part = astuple(part)
    if isinstance(part, tuple):
        for inner in part:
            if isinstance(inner, (Element, tuple)):
                yield from _elements(inner)


def _check_color(element: Element, players: Container[PlayerId]) -> None:
    color = getattr(element, "color", "")
    color = color.value if isinstance(color, Enum) else color
    if not color or color in COLORS:
        return
    if isinstance(color, str) and (
        color in players or _HEX.fullmatch(color) or not _MEANT_AS_COLOR.fullmatch(color)
    ):
        return
    raise ValueError(
        f'There is no colour {color!r:.60}. Give "#rrggbb", a player\'s id, or one of: {", ".join(COLORS)}.'
    )


def _check_needs(element: Any, game: Game) -> None:
    kind = element.__struct_config__.tag
    if kind in ("Image", "Component") and game.assets is None:
        raise ValueError(f'ui.{kind} needs a folder for its file: @game.render(assets="assets").')
    if kind in _ADD_ONS and _ADD_ONS[kind][0] not in game.rules.add_ons:
        raise ValueError(f"ui.{kind}() needs its add-on: playhall.social.{_ADD_ONS[kind][1]}(game).")


def _check_values(phrase: Phrase) -> None:
    for name in PLACEHOLDER.findall(phrase.key + phrase.plural):
        if name not in phrase.values:
            raise ValueError(f"{phrase.key!r:.80} has no value for {{{name}}}. Pass it as {name}=... .")
    for value in phrase.values.values():
        if isinstance(value, Phrase):
            _check_values(value)
