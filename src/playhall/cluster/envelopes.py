"""What nodes say to each other. Any of it may be lost."""

from typing import TypeAlias

import msgspec
from msgspec import Struct


class Open(Struct, array_like=True, gc=False):
    """A client arrives. Its hello follows as an ordinary message."""

    game: str
    room: str
    address: str


class Up(Struct, tag=1, array_like=True, gc=False):
    """From the node with the sockets to the node with the rooms. Items go by client; None ends one."""

    sender: int
    tunnel: int
    seq: int
    items: list[tuple[int, Open | bytes | None]]
    heard: int | None = None  # The last seq that its sender has heard on this tunnel.
    size: int = 0  # As its sender counts it against the window.


class Down(Struct, tag=2, array_like=True, gc=False):
    """The way back. Each client's messages are indices into `texts`, so a common update travels once."""

    tunnel: int
    seq: int
    texts: list[bytes]
    items: list[tuple[int, list[int]]]
    ticks: list[int]  # The texts that a whole room shares, and that are worth compressing.
    heard: int | None = None
    size: int = 0


class Broken(Struct, tag=3, array_like=True, gc=False):
    """The holder has missed something on this tunnel, or does not know it."""

    tunnel: int


class Ask(Struct, tag=4, array_like=True, gc=False):
    sender: int
    number: int
    label: str  # It, and the next two, are for nodes of version 0.1.
    game: str
    room: str
    request: bytes  # The name and the arguments of a call.


class Answer(Struct, tag=5, array_like=True, gc=False):
    number: int
    body: bytes
    refusal: tuple[str, str] | None = None


class Echo(Struct, tag=6, array_like=True, gc=False):
    """A node sends it to itself, so that silence means a dead subscription."""


Envelope: TypeAlias = Up | Down | Broken | Ask | Answer | Echo

pack = msgspec.msgpack.Encoder().encode
unpack = msgspec.msgpack.Decoder(Envelope).decode
