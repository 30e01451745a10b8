"""Every message on the wire, declared once. Both clients' checks and types come from here."""

import re
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.phrases import Phrase
from playhall.core.members.roster import Color
from playhall.core.replicate.replication import Update as Update

CommandId: TypeAlias = Annotated[int, Meta(ge=0, le=2**53 - 1)]
Token: TypeAlias = Annotated[str, Meta(max_length=8192)]
WantedName: TypeAlias = Annotated[str, Meta(max_length=200)]


class Message(Struct, tag_field="t", gc=False):
    pass


class Hello(Message, tag="hello", omit_defaults=True):
    tab: Annotated[str, Meta(min_length=1, max_length=64)]
    token: Token | None = None
    watch: bool = False
    name: WantedName | None = None
    color: Color | None = None
    after: Annotated[str, Meta(max_length=64)] | None = (
        None  # For a queue: the room that a rival never came to.
    )
    display: bool = False  # For a party game's room: a shared screen, which is no member.


class CommandMessage(Message, tag="command", omit_defaults=True):
    name: str
    args: Annotated[Raw, Meta(extra_json_schema={"type": "object"})] = msgspec.field(
        default_factory=lambda: Raw(b"{}")
    )
    id: CommandId | None = None  # Only a transient command may go without.
    # Only in an input: its number, and the room's time that its player had on screen.
    step: CommandId | None = None
    seen: float | None = None


class Ping(Message, tag="ping"):
    pass


class Welcome(Message, tag="welcome"):
    token: str
    you: PlayerId
    at: float
    state: dict[str, Any]


class Ack(Message, tag="ack"):
    id: CommandId


class Refusal(Message, tag="refused"):
    id: CommandId | None
    code: str
    message: str
    phrase: Phrase | UnsetType = UNSET


class Bye(Message, tag="bye"):
    code: str
    message: str
    retry: bool
    phrase: Phrase | UnsetType = UNSET


def phrase_of(refusal: Refused) -> Phrase | UnsetType:
    """A message without values is its own key, and needs none."""
    phrase = Phrase.of(refusal.marked)
    return phrase if phrase and phrase.values else UNSET


class Pong(Message, tag="pong"):
    at: float


class Waiting(Message, tag="waiting"):
    token: str
    position: int


class Matched(Message, tag="matched"):
    room: str


ClientMessage: TypeAlias = Hello | CommandMessage | Ping
ServerMessage: TypeAlias = Welcome | Update | Ack | Refusal | Bye | Pong | Waiting | Matched

decode_client_message = decoder(ClientMessage)
decode_server_message = decoder(ServerMessage)
UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)


def checked(message: Message) -> bytes:
    """A message's JSON, read back first so that its sender finds a mistake before its receiver does."""
    data = encode(message)
    decoder(type(message))(data)
    return data


class _Numbered(Struct):
    id: CommandId


_OUTER_FIELDS = re.compile(rb"[^\[\]{}]*.?[^\[\]{}]*")
_ID_FIELD = re.compile(rb'[{,]\s*"id"\s*:\s*(\d{1,15})\s*[,}]')


def _id_of(data: bytes) -> int | None:
    """A command's id, also when its arguments are past reading: half an emoji, or nested without end."""
    try:
        numbered: _Numbered = decoder(_Numbered)(data)
    except UNREADABLE:
        # Only what stands before the first inner bracket, or after the last, is surely the message's own.
        head, tail = (_OUTER_FIELDS.match(text) for text in (data, data[::-1]))
        found = head and tail and (_ID_FIELD.search(head[0]) or _ID_FIELD.search(tail[0][::-1]))
        return int(found[1]) if found else None
    return numbered.id


def refusal_of_unreadable(data: bytes | str, error: Exception) -> Refusal:
    command_id = _id_of(data.encode(errors="replace") if isinstance(data, str) else data)
    return Refusal(command_id, "bad_message", f"That message could not be read: {str(error)[:200]}")


def room_name(typed: str) -> str:
    """The stored form of a room's name. Raises `Refused`."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{2,64}", typed):
        raise Refused("bad_room_name", "A room's name is 2 to 64 letters, digits, hyphens or underscores.")
    return typed.lower()
