"""Addresses as libpq reads them, for asyncpg, which sends unknown parameters to the server."""

import logging
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

CONNECT_SECONDS = 10.0
# They tune libpq itself. Every statement here has a time limit, which finds a dead connection.
_IGNORED = """fallback_application_name keepalives keepalives_count keepalives_idle keepalives_interval
    load_balance_hosts sslcompression sslsni tcp_user_timeout""".split()  # noqa: SIM905


class Address(NamedTuple):
    url: str
    connect_seconds: float | None


@cache
def read_address(url: str) -> Address:
    base, _, query = url.partition("?")
    given = {name: value for name, value in parse_qsl(query) if name not in _IGNORED}
    try:
        seconds = float(given.pop("connect_timeout", CONNECT_SECONDS))
    except ValueError:
        raise StorageError("The database's connect_timeout takes a number of seconds.") from None
    if given.pop("gssencmode", None) == "require":
        raise StorageError("gssencmode=require is not supported. Encrypt with sslmode=verify-full.")
    if given.pop("channel_binding", None) == "require" and given.get("sslmode") != "verify-full":
        if given.get("sslmode") != "verify-ca":
            given["sslmode"] = "require"
        log.warning(
            "The PostgreSQL driver has no channel binding. The connection uses TLS; "
            "to check who is at its other end too, add sslmode=verify-full."
        )
    return Address(f"{base}?{urlencode(given)}" if given else base, seconds if seconds > 0 else None)
