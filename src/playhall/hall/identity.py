"""Who a token stands for. Tokens are JWTs: a guest's is signed here, an account's by the host's site."""

import hashlib
import hmac
import logging
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, NamedTuple
from uuid import UUID

import jwt
import msgspec

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.members.membership import Profile
from playhall.hall.account_keys import ALGORITHMS, AccountKeys
from playhall.settings import Settings
from playhall.storage.interface import RoomKey

log = logging.getLogger("playhall")

_ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Without the letters and digits that look alike.
PLAYER_ID_LENGTH = 10
AUDIENCE = "playhall"
CLOCK_AHEAD_SECONDS = 60  # How far the clock of whoever signs tokens may be ahead of this one.
SEAT_PREFIX = "seat:"


def random_id(random: Random, length: int) -> str:
    return "".join(random.choices(_ID_ALPHABET, k=length))


class Visitor(NamedTuple):
    profile: Profile
    token: str

    @property
    def player(self) -> PlayerId:
        return self.profile.player


def account_player(subject: str) -> PlayerId:
    """An account's id in rooms: it never collides with a guest's or a bot's, whatever the site calls it."""
    return "u-" + hashlib.sha256(subject.encode()).hexdigest()[:20]


def is_account(player: PlayerId) -> bool:
    return player.startswith("u-")


@dataclass(frozen=True)
class Account:
    """Someone whom the host's site knows. `id` is the site's own, and players see only a hash of it."""

    id: str | int | UUID
    name: str

    def __post_init__(self) -> None:
        if not isinstance(self.id, str | int | UUID) or self.id == "" or not isinstance(self.name, str):
            raise TypeError(f"An Account takes an id and a name, not {self.id!r} and {self.name!r}.")

    @property
    def player(self) -> PlayerId:
        """Their id in rooms."""
        return account_player(str(self.id))


def profile_of(account: Account) -> Profile:
    return Profile(account.player, account.name[:200], account=True)


def is_player_id(text: str) -> bool:
    """Whether a guest or an account could have that id."""
    return re.fullmatch(f"[{_ID_ALPHABET}]{{{PLAYER_ID_LENGTH}}}|u-[0-9a-f]{{20}}", text) is not None


class _AccountClaims(msgspec.Struct):
    sub: Annotated[str, msgspec.Meta(min_length=1)]
    name: str | None = None
    preferred_username: str | None = None
    nickname: str | None = None
    nbf: float = 0.0


class Identity:
    def __init__(self, signing_key: bytes, random: Random, settings: Settings) -> None:
        self._key = signing_key
        self._random = random
        self._settings = settings
        self._account_keys = AccountKeys(settings.account_jwks_url) if settings.account_jwks_url else None

    async def keep_keys(self) -> None:
        """Run until cancelled."""
        if self._account_keys is not None:
            await self._account_keys.run()

    def identify(self, token: str | None, name: str | None = None, color: str | None = None) -> Visitor:
        """The token's holder, or a new guest if there is no token. Raises `Refused`."""
        if token and (account := self._account(token)):
            name = account.name or account.preferred_username or account.nickname or name
            profile = Profile(account_player(account.sub), name and name[:200], color, account=True)
            return Visitor(profile, token)
        if token:
            try:
                claims = jwt.decode(token, self._key, algorithms=["HS256"], options={"require": ["sub"]})
            except jwt.InvalidTokenError:
                raise Refused("bad_token", "This server does not know that token.") from None
        else:
            claims = {"sub": random_id(self._random, PLAYER_ID_LENGTH)}
            token = jwt.encode(claims, self._key, "HS256")
        if "account" in claims:
            return Visitor(Profile(claims["sub"], claims["account"], color, account=True), token)
        if not self._settings.guests:
            raise Refused("guests_off", "This server is for people with an account on its site.")
        return Visitor(Profile(claims["sub"], name, color, origin=claims.get("origin")), token)

    def _account(self, token: str) -> _AccountClaims | None:
        """None unless the host's site signed the token. Raises `Refused` if it did, and it will not do."""
        try:
            if (claims := self._verified_claims(token)) is None:
                return None
            account = msgspec.convert(claims, _AccountClaims)
            "".join(map(str, msgspec.structs.astuple(account))).encode()  # JSON can spell half a character.
            if not account.nbf <= time.time() + CLOCK_AHEAD_SECONDS:
                raise jwt.ImmatureSignatureError("The token is not yet valid (nbf)")
        except (jwt.DecodeError, jwt.InvalidAlgorithmError):
            return None
        except jwt.ExpiredSignatureError:
            raise Refused("expired_token", "Sign in again on this server's site to go on.") from None
        except (
            jwt.InvalidTokenError,
            msgspec.ValidationError,
            UnicodeError,
            TypeError,
            OverflowError,
        ) as error:
            # The browser falls back to a guest, so this is how a site's author learns of the mistake.
            log.warning("An account's token was refused: %s", error)
            raise Refused("bad_token", f"That token cannot be used: {error}") from None
        return account

    def _verified_claims(self, token: str) -> dict[str, Any] | None:
        settings, keys = self._settings, self._account_keys
        if keys is not None and (header := jwt.get_unverified_header(token)).get("alg") in ALGORITHMS:
            if (key := keys.find(header.get("kid"))) is None:
                raise jwt.InvalidTokenError("Its key is not among those at --account-jwks-url")
            return jwt.decode(
                token,
                key,
                algorithms=[key.algorithm_name],
                audience=settings.account_audience,
                issuer=settings.account_issuer,
                options={"require": ["sub", "exp"], "verify_iat": False, "verify_nbf": False},
            )
        if settings.account_secret is None:
            return None
        return jwt.decode(
            token,
            settings.account_secret,
            algorithms=["HS256"],
            audience=AUDIENCE,
            options={"require": ["sub", "name", "exp"], "verify_iat": False, "verify_nbf": False},
        )

    def seat_token(self, player: PlayerId, room: RoomKey) -> str:
        """A token that stands for that player in that room alone, such as a fork."""
        return SEAT_PREFIX + jwt.encode({"sub": player}, self._room_key(room), "HS256")

    def identify_in(self, room: RoomKey, token: str | None, name: str | None, color: str | None) -> Visitor:
        """As `identify`, but it also takes this room's seat tokens."""
        if token and token.startswith(SEAT_PREFIX):
            with suppress(jwt.InvalidTokenError):
                claims = jwt.decode(
                    token.removeprefix(SEAT_PREFIX), self._room_key(room), algorithms=["HS256"]
                )
                return Visitor(Profile(claims["sub"]), token)
        return self.identify(token, name, color)

    def _room_key(self, room: RoomKey) -> bytes:
        return hmac.digest(self._key, f"seat {room.game} {room.name}".encode(), "sha256")

    def vouch_for(self, account: Account) -> str:
        """A token by which every node knows the account. It never expires, so no client may get it."""
        return jwt.encode({"sub": account.player, "account": profile_of(account).name}, self._key, "HS256")

    def guest_token(self, guest: Profile) -> str:
        """Another token for a guest who has one."""
        origin = {} if guest.origin is None else {"origin": guest.origin}
        return jwt.encode({"sub": guest.player, **origin}, self._key, "HS256")

    def passing_guest(self, address: str, room: str) -> str:
        """A new guest's token, with a tag that stands for that address in that room and reveals neither."""
        origin = "origin:" + hmac.digest(self._key, f"origin {room} {address}".encode(), "sha256")[:8].hex()
        return jwt.encode({"sub": self.identify(None).player, "origin": origin}, self._key, "HS256")
