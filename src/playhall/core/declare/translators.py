"""How a game speaks a foreign WebSocket protocol: by translating it to and from an ordinary connection."""

from collections.abc import Sequence
from typing import Protocol

from playhall.core.declare.declarations import Action, Command, PlayerId, Refused
from playhall.core.declare.slices import AnySlice, S


class Link(Protocol):
    """A translator's two ends. It knows what its player may see, and can do what that player may do."""

    room: str  # The name in the path.
    player: PlayerId  # Known from `welcomed` on, as is the state.

    @property
    def now(self) -> float:
        """The room's clock."""

    def __getitem__(self, piece: AnySlice[S]) -> S:
        """A slice as the player sees it. It stays the same object until it changes."""

    def join(self) -> None:
        """Enter the room as a new guest, who leaves when the socket closes. `welcomed` or `ended` follows."""

    def command(self, command: Command) -> None:
        """Send a command to the room. `answered` follows."""

    def send(self, message: object) -> None:
        """Send a value to the client, as JSON in a text frame."""


class Translator:
    """One is made for each connection to a path that `@game.translator` declares. Override what you need."""

    def __init__(self, link: Link) -> None:
        self.link = link

    def opened(self) -> None:
        """The socket is open. Call `link.join()` here, or once the client has introduced itself."""

    def received(self, text: str) -> None:
        """A frame from the client. Those that come between `link.join()` and `welcomed` wait for it."""

    def welcomed(self) -> None:
        """The whole state has come. It may come again, after actions that were never heard."""

    def updated(self, actions: Sequence[Action]) -> None:
        """The state has changed. These are the actions whose fields the player may see."""

    def answered(self, command: Command, refusal: Refused | None) -> None:
        """A command was applied and stored, or refused."""

    def ended(self, reason: Refused) -> None:
        """The server is turning the client away. What is sent now still reaches it."""
