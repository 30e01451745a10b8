"""Elements that the browser fills in from the room: names, clocks and the social panels."""

from collections.abc import Iterable, Set
from typing import Any

from msgspec.structs import force_setattr

from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.render import Element
from playhall.ui.content import Content, Press, Pressable


class Player(Pressable):
    """An avatar and a name, then `content`, such as a score. `marked` highlights it."""

    player: PlayerId
    content: Content = None
    on_click: Press = None
    marked: bool = False
    disabled: bool = False

    def __post_init__(self) -> None:
        _require_id(self.player, "ui.Player")
        Pressable.__post_init__(self)


class Turn(Element):
    """Whose turn it is, and after the end, who won. Only a player whose turn it is sees the `hint`.

    Where several move at once, `player` is all who have yet to.
    """

    player: PlayerId | Iterable[PlayerId] | None = None
    deadline: float | None = None
    hint: str = ""

    def __post_init__(self: Any) -> None:
        given = self.player
        if given is None or isinstance(given, str):
            return
        players = tuple(given) if isinstance(given, Iterable) else (given,)
        for player in players:
            _require_id(player, "ui.Turn")
        force_setattr(self, "player", tuple(sorted(players)) if isinstance(given, Set) else players)


def _require_id(player: object, user: str) -> None:
    if not isinstance(player, str):
        raise TypeError(f"{user} takes a player's id, such as one of view.seats, not {player!r:.60}.")


class Countdown(Element):
    """The time left until a deadline on the room's clock."""

    deadline: float | None = None


class PlayAgain(Element):
    """After the end: a rematch, or the way back to the queue."""


class Chat(Element):
    """The panel of `playhall.social.Chat`."""


class Scoreboard(Element):
    """Everyone in the room, with their points if the game has `playhall.social.Scores`."""


class Poll(Element):
    """The open poll of `playhall.social.Polls`, if there is one."""
