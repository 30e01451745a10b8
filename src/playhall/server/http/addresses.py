"""Whose connection it is, as far as limits and bans are concerned."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from starlette.requests import HTTPConnection

from playhall.hall.admission import LOOPBACK

log = logging.getLogger("playhall")

UNKNOWN = "unknown"  # All whose address cannot be read share one set of limits.


class Addresses:
    def __init__(self, trusted_proxies: Iterable[str]) -> None:
        self._proxies = [ip_network(proxy, strict=False) for proxy in trusted_proxies]
        self._warned = False

    def of(self, request: HTTPConnection) -> str:
        """The client's address, in the form that `group` gives."""
        forwarded = request.headers.getlist("X-Forwarded-For")
        # Each proxy adds its own peer at the end, so only what named proxies added can be believed.
        hops = [hop for header in forwarded for hop in header.split(",")]
        address = _parse(request.client.host if request.client else "")
        while hops and address is not None and any(address in proxy for proxy in self._proxies):
            address = _parse(hops.pop())
        # The server of a site around Playhall may have put the forwarded address in place of the peer's.
        if hops and not (self._proxies or self._warned or address in map(_parse, hops)):
            self._warned = True
            log.warning("X-Forwarded-For was ignored. If %s is a proxy, name it with --proxy.", address)
        return _group(address)

    def of_peer(self, peer: str) -> str:
        """Before any header has come. A named proxy speaks for many, so it counts as `LOOPBACK`."""
        address = _parse(peer)
        return LOOPBACK if address and any(address in proxy for proxy in self._proxies) else _group(address)


def group(text: str) -> str:
    """An IPv4 address, an IPv6 address's /64, `LOOPBACK` for loopback, or `UNKNOWN`."""
    return _group(_parse(text.removesuffix("/64")))


def _group(address: IPv4Address | IPv6Address | None) -> str:
    if address is None:
        return UNKNOWN
    if address.is_loopback:
        return LOOPBACK
    # A household has a whole /64, and its devices keep changing their addresses within it.
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


@lru_cache(maxsize=256)
def _parse(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    # Some balancers add the port: 192.0.2.1:5000 or [2001:db8::1]:5000.
    for candidate in (text, text.rpartition(":")[0].strip("[]"), text.strip("[]")):
        with suppress(ValueError):
            address = ip_address(candidate)
            return getattr(address, "ipv4_mapped", None) or address
    return None
