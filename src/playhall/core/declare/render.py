"""A view in Python: a derived slice that holds a tree of elements, which one renderer draws."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import isgeneratorfunction
from typing import Any

from playhall.core.declare.codec import phrases_in
from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import DeclarationError, Frozen, State
from playhall.core.declare.derived import send_moves_anyway
from playhall.core.declare.phrases import Phrase
from playhall.core.declare.rules import Rules, parameter_types
from playhall.core.declare.slices import DerivedSlice

VIEW_SLICE = "playhall_view"


class Element(Frozen, omit_defaults=True, tag=True, tag_field="t"):
    """Anything that `playhall.ui` draws."""


class PlayhallView(State):
    root: Any = ""  # Empty in the waiting room, and after a fault.
    # The commands with each of these options, for those that no list of legal moves speaks for.
    anytime: tuple[str, ...] = ()
    spectators: tuple[str, ...] = ()
    phrases: dict[str, Phrase] = {}  # The tree's marked text, by its English.


def add_render(rules: Rules, show: Callable[[PlayerView], Element], translated: bool) -> None:
    name = show.__name__
    if VIEW_SLICE in rules.derived:
        raise DeclarationError("This game already has a @game.render. Call one function from the other.")
    if isgeneratorfunction(show):
        raise DeclarationError(f"`{name}` must return one element, such as ui.Column(...), not yield.")
    if parameter_types(show, "view: PlayerView")[0] not in (PlayerView, None):
        raise DeclarationError(f"A view is drawn from what a player sees: `def {name}(view: PlayerView)`.")

    @cache  # Handlers may be declared below the view.
    def open_commands() -> tuple[tuple[str, ...], tuple[str, ...]]:
        commands = rules.commands.values()
        return (
            tuple(rule.name for rule in commands if rule.anytime),
            tuple(rule.name for rule in commands if rule.spectators),
        )

    @wraps(show)  # A fault is reported under the author's name for it.
    def derive(view: PlayerView) -> PlayhallView:
        if view.members.phase == "waiting":
            return PlayhallView()
        root = show(view)
        if not isinstance(root, Element):
            raise TypeError(f"It returned {root!r:.60}, and must return one element, such as ui.Column(...).")
        return PlayhallView(root, *open_commands(), phrases_in(root) if translated else {})

    rules.add_slice(DerivedSlice(PlayhallView, derive, "view"))
    send_moves_anyway(rules)
