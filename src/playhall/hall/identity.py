"""Who a token stands for. A guest's token is a JWT signed with the key in storage."""

import hmac
import ipaddress
from contextlib import suppress
from random import Random
from typing import NamedTuple

import jwt

from playhall.core.declarations import PlayerId, Refused
from playhall.core.membership import Profile

_ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Without the letters and digits that look alike.
PLAYER_ID_LENGTH = 10


def random_id(random: Random, length: int) -> str:
    return "".join(random.choices(_ID_ALPHABET, k=length))


class Visitor(NamedTuple):
    profile: Profile
    token: str

    @property
    def player(self) -> PlayerId:
        return self.profile.player


class Identity:
    def __init__(self, signing_key: bytes, random: Random) -> None:
        self._key = signing_key
        self._random = random

    def identify(self, token: str | None, name: str | None = None, color: str | None = None) -> Visitor:
        """The token's holder, or a new guest if there is no token. Raises `Refused`."""
        if not token:
            player = random_id(self._random, PLAYER_ID_LENGTH)
            return Visitor(Profile(player, name, color), jwt.encode({"sub": player}, self._key, "HS256"))
        try:
            claims = jwt.decode(token, self._key, algorithms=["HS256"], options={"require": ["sub"]})
        except jwt.InvalidTokenError:
            raise Refused("bad_token", "This server does not know that token.") from None
        return Visitor(Profile(claims["sub"], name, color, origin=claims.get("origin")), token)

    def passing_guest(self, address: str, room: str) -> str:
        """A new guest's token, with a tag that stands for that address in that room and reveals neither."""
        with suppress(ValueError):
            modern = ipaddress.IPv6Address(address)
            # A household has a whole /64, and its devices keep changing their addresses within it.
            address = str(modern.ipv4_mapped or ipaddress.IPv6Network((int(modern), 64), strict=False))
        origin = "origin:" + hmac.digest(self._key, f"origin {room} {address}".encode(), "sha256")[:8].hex()
        return jwt.encode({"sub": self.identify(None).player, "origin": origin}, self._key, "HS256")
