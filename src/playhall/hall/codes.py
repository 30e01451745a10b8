"""Short codes that stand for a room for a while. They are rows of the result store, so all nodes share them.

code/CODE               its room, and when it ends
code-of/GAME/ROOM       that room's code
code-end/UNIX/CODE      the order in which to forget them
"""

import asyncio
import re
import time
import unicodedata
from collections.abc import Callable
from math import ceil
from random import Random

from msgspec import Struct

from playhall.core.declare.declarations import Refused, require
from playhall.hall.rooms.hosted import NO_SUCH_ROOM
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.pacing import Backoff, RateLimits
from playhall.results.rows import Changes, key, read
from playhall.settings import Settings
from playhall.storage.interface import RoomKey, Storage, StorageError

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # With no vowel a code spells no word, and with no digit none is misread.
LENGTH = 6  # 64 million codes.
_RUDE = re.compile("CCK|CNT|DCK|FCK|FGT|FKN|KKK|NGR|SHT|TWT|WNK|WTF|XXX")  # It may fill a classroom's wall.
_FORGOTTEN_AT_ONCE_MAX = 50
_ATTEMPTS_MAX = 10
_RETRY = Backoff(0.01, 0.5)
UNKNOWN_CODE = Refused("unknown_code", "No room has that code. Check it, or ask for a new one.")
TOO_MANY_GUESSES = Refused(
    "too_many_guesses", "Too many wrong codes came from your network. Try again in a minute."
)


class Code(Struct, frozen=True):
    code: str
    game: str
    room: str
    until_unix: int


def clean_code(typed: str) -> str:
    """Whatever its case, its width, and the spaces or dashes in it. Raises `Refused`."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:100]))).upper()
    require(
        len(code) == LENGTH and set(code) <= set(LETTERS),
        "bad_code",
        "A code is six letters, with no vowels and no digits.",
    )
    return code


class Codes:
    """Each method raises `Refused`. `now` is the hall's clock, and `unix` the one that nodes share."""

    def __init__(
        self,
        storage: Storage,
        settings: Settings,
        random: Random,
        now: Callable[[], float],
        unix: Callable[[], float] = time.time,
    ) -> None:
        self._storage, self._random = storage, random
        self._now, self._unix = now, unix
        self._seconds = settings.code_minutes * 60
        wrong = settings.wrong_codes_per_address_per_minute
        self._wrong = RateLimits(wrong / 60, wrong)
        self._writing = asyncio.Lock()  # Or this node's own writes would overtake each other.

    async def of(self, room: RoomKey) -> Code:
        """The room's code. It stays the same for as long as someone keeps asking."""
        try:
            if await self._storage.find_room(room) is None:
                raise NO_SUCH_ROOM.with_traceback(None)
            held = await self._read(key("code-of", *room))
            if held is not None and held.until_unix - self._unix() > self._seconds / 2:
                return held
            for failures in range(_ATTEMPTS_MAX):
                await asyncio.sleep(_RETRY.seconds(failures, self._random))
                async with self._writing:
                    if code := await self._issue(room):
                        return code
        except StorageError:
            pass
        raise STORAGE_UNAVAILABLE.with_traceback(None)

    async def room_for(self, typed: str, address: str) -> RoomKey:
        """Only wrong codes count against an address, so a whole class can type the right one."""
        code = clean_code(typed)
        self._check_guesses(address)
        try:
            found = await self._read(key("code", code))
            record = found and await self._storage.find_room(RoomKey(found.game, found.room))
        except StorageError:
            raise STORAGE_UNAVAILABLE.with_traceback(None) from None
        self._check_guesses(address)  # Again, for guesses that were sent all at once.
        if found is None or record is None:
            self._wrong.spend(address, self._now())
            raise UNKNOWN_CODE.with_traceback(None)
        return RoomKey(found.game, found.room)

    def _check_guesses(self, address: str) -> None:
        if not self._wrong.allows(address, self._now()):
            raise TOO_MANY_GUESSES.with_traceback(None)

    async def _read(self, row_key: str) -> Code | None:
        stored = (await self._storage.results.get([row_key])).get(row_key)
        code = None if stored is None else read(stored, Code)
        return code if code is not None and code.until_unix > self._unix() else None

    async def _issue(self, room: RoomKey) -> Code | None:
        """Extend the room's code or draw one, and forget some that have ended. None asks for another try."""
        store, now = self._storage.results, self._unix()
        changes = Changes(store, await store.version())
        ended = await store.scan("code-end/", key("code-end", int(now)), _FORGOTTEN_AT_ONCE_MAX)
        own, letters = key("code-of", *room), "".join(self._random.choices(LETTERS, k=LENGTH))
        await changes.load([own, key("code", letters)])
        held = changes.get(own, Code)
        if held is not None and held.until_unix > now:
            letters = held.code
        elif _RUDE.search(letters) or changes.get(key("code", letters), Code) is not None:
            return None
        for old in filter(None, [held, *(read(stored, Code) for _, stored in ended)]):
            for row_key in _keys_of(old):
                changes.put(row_key, None)
        code = Code(letters, *room, ceil(now + self._seconds))
        for row_key in _keys_of(code):
            changes.put(row_key, code)
        return code if await changes.write() else None


def _keys_of(code: Code) -> tuple[str, str, str]:
    return (
        key("code", code.code),
        key("code-of", code.game, code.room),
        key("code-end", code.until_unix, code.code),
    )
