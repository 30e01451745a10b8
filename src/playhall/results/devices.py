"""One-time codes by which a guest carries on from another device."""

import hashlib
import re
import secrets

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import Refused
from playhall.core.members.membership import Profile
from playhall.results.rows import ROWS_PER_PAGE, key, read, under
from playhall.storage.results import ResultStore

CODE_SECONDS = 600


def _row(expires: int, secret: str) -> str:
    """By expiry, so that old ones are found without a search. A backup holds no code that works."""
    return key("device", expires, hashlib.sha256(secret.encode()).hexdigest())


async def make_code(store: ResultStore, guest: Profile, unix: float) -> str:
    expires, secret = int(unix) + CODE_SECONDS, secrets.token_hex(16)
    expired = await store.scan(under("device")[0], key("device", int(unix)), ROWS_PER_PAGE)
    await store.write({**{row: None for row, _ in expired}, _row(expires, secret): encode(guest)})
    return f"{expires:x}-{secret}"


async def use_code(store: ResultStore, code: str, unix: float) -> Profile:
    """Of several who try one code at once, on any nodes, one gets the guest. Raises `Refused`."""
    parts = re.fullmatch("([0-9a-f]{1,12})-([0-9a-f]{32})", code.strip().lower())
    while parts and (expires := int(parts[1], 16)) > unix:
        row, version = _row(expires, parts[2]), await store.version()
        if (stored := (await store.get([row])).get(row)) is None:
            break
        if await store.write({row: None}, version):
            return read(stored, Profile)
    raise Refused("bad_code", "That link has been used, or is too old. Make a new one on the other device.")
