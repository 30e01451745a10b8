"""Elements that the browser fills in from the room: names, clocks and the social panels."""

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


class Turn(Element):
    """Whose turn it is, and after the end, who won. Only the player whose turn it is sees the `hint`."""

    player: PlayerId | None = None
    deadline: float | None = None
    hint: str = ""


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
