"""Reading what a classic client sends, in either dialect."""

from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from playhall import Refused
from playhall.games.robots.puzzle import Move


class Greeting(Struct, frozen=True):
    early: bool  # `create_user`, as the client of 2020 says it; the last one says `get_user`.


class MoveList(Struct, frozen=True):
    moves: tuple[Move, ...]


class Profile(Struct, frozen=True):
    """A client's user also claims a score and a rank, which are never read."""

    username: str = ""
    nickname: str | None = None
    color: str = ""


class ChatText(Struct, frozen=True):
    msg: str = ""
    message: str = ""


class NewGame(Struct, frozen=True):
    pass


class KeepAlive(Struct, frozen=True):
    pass


Incoming: TypeAlias = Greeting | MoveList | Profile | ChatText | NewGame | KeepAlive


class _Envelope(Struct):
    action: str
    content: Any = None


class _TypedMove(Struct):
    color: str
    direction: str


def read(text: str) -> Incoming | None:
    """None for a frame that is not of this protocol. Raises `Refused` for one that is, but is malformed."""
    try:
        envelope = msgspec.json.decode(text.removeprefix("\ufeff"), type=_Envelope)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
    try:
        if envelope.action == "game_action":
            envelope = msgspec.convert(envelope.content, _Envelope)
        return _read_content(envelope.action, envelope.content)
    except msgspec.ValidationError as error:
        raise Refused(
            "bad_message", f"That {envelope.action} could not be read: {str(error)[:200]}"
        ) from None


def _read_content(action: str, content: Any) -> Incoming | None:
    match action:
        case "create_user" | "get_user":
            return Greeting(early=action == "create_user")
        case "submit_movelist":
            moves = [
                {"color": move.color.lower(), "direction": move.direction.lower()}
                for move in msgspec.convert(content, list[_TypedMove])
            ]
            return MoveList(msgspec.convert(moves, tuple[Move, ...]))
        case "update_user":
            return msgspec.convert(content, Profile)
        case "update_chat":
            return msgspec.convert(content, ChatText)
        case "new_game":
            return NewGame()
        case "ping":
            return KeepAlive()
    return None
