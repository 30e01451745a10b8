"""The public keys of a sign-in service, from its JWKS address. No hello waits for the network."""

import asyncio
import logging

import jwt

from playhall.core.declare.declarations import Refused
from playhall.hall.waiting import wait_at_most

log = logging.getLogger("playhall")

REFRESH_SECONDS = 600.0  # So long a key that the service has withdrawn may still be taken.
REST_SECONDS = 5.0  # Between two fetches, however many unknown keys are asked for.
FETCH_SECONDS = 10
ALGORITHMS = ("RS256", "ES256")
_UNKNOWN_MAX = 1000
_FETCHING = Refused("restarting", "The server is fetching the keys of its sign-in service. Try again soon.")


class AccountKeys:
    def __init__(self, url: str) -> None:
        self._client = jwt.PyJWKClient(url, cache_jwk_set=False, timeout=FETCH_SECONDS)
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._asked: set[str | None] = set()  # Since the last fetch began.
        self._absent: set[str | None] = set()  # From a fetch that began after they were asked for.
        self._wanted = asyncio.Event()

    def find(self, key_id: str | None) -> jwt.PyJWK | None:
        """None if the service has no such key. Raises `Refused` until that is known: it may be a new one."""
        if key_id is None and len(self._keys) == 1:
            return next(iter(self._keys.values()))
        if key_id in self._keys or key_id in self._absent:
            return self._keys.get(key_id)
        if len(self._asked) < _UNKNOWN_MAX:
            self._asked.add(key_id)
        self._wanted.set()
        raise _FETCHING.with_traceback(None)

    async def run(self) -> None:
        """Until cancelled. While the service is down, the keys that were last fetched stay."""
        failing = False
        while True:
            asked, self._asked = self._asked, set()
            self._wanted.clear()
            try:
                self._keys, self._absent, failing = await asyncio.to_thread(self._fetch), asked, False
            except Exception as error:  # Whatever the service sends, it must be asked again.
                if not failing:
                    log.error("Cannot fetch the keys at --account-jwks-url. %s", error)
                failing = True
                self._wanted.set()
            await asyncio.sleep(REST_SECONDS)
            await wait_at_most(REFRESH_SECONDS, self._wanted)

    def _fetch(self) -> dict[str | None, jwt.PyJWK]:
        signing = (key for key in self._client.get_jwk_set().keys if key.public_key_use in ("sig", None))
        keys = {key.key_id: key for key in signing if key.algorithm_name in ALGORITHMS}
        if not keys:
            raise ValueError(f"None of them is for {' or '.join(ALGORITHMS)}.")
        return keys
