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
    """From the node with the sockets to the node with the rooms. None ends a link."""

    sender: int
    trunk: int
    seq: int
    items: list[tuple[int, Open | bytes | None]]


class Down(Struct, tag=2, array_like=True, gc=False):
    """The way back. Each link's messages are indices into `texts`, so a common update travels once."""

    trunk: int
    seq: int
    texts: list[bytes]
    items: list[tuple[int, list[int]]]
    ticks: list[int]  # The texts that a whole room shares, and that are worth compressing.


class Broken(Struct, tag=3, array_like=True, gc=False):
    """The host has missed something on this trunk, or does not know it."""

    trunk: int


class Ask(Struct, tag=4, array_like=True, gc=False):
    sender: int
    number: int
    errand: str
    game: str
    room: str
    request: bytes


class Answer(Struct, tag=5, array_like=True, gc=False):
    number: int
    body: bytes
    refusal: tuple[str, str] | None = None


class Echo(Struct, tag=6, array_like=True, gc=False):
    """A node sends it to itself, so that silence means a dead subscription."""


Envelope: TypeAlias = Up | Down | Broken | Ask | Answer | Echo

pack = msgspec.msgpack.Encoder().encode
unpack = msgspec.msgpack.Decoder(Envelope).decode
