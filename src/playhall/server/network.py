"""The addresses by which other devices on the network reach this machine."""

from collections.abc import Iterable
from ipaddress import ip_address

import ifaddr

EVERY_INTERFACE = ("0.0.0.0", "::", "")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale")


def likeliest_first(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """Of interfaces' names and addresses, those that another device may reach: home networks first."""
    ranked = [
        (name.lower().startswith(_VIRTUAL), not address.startswith("192.168."), address)
        for name, address in interfaces
        if not (ip_address(address).is_loopback or ip_address(address).is_link_local)
    ]
    return [address for *_, address in sorted(ranked)]


def addresses_of(host: str) -> list[str]:
    """Those of a server that listens on this host, likeliest first."""
    if host not in EVERY_INTERFACE:
        return [host]
    return likeliest_first(
        (adapter.nice_name, each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv6 == (host == "::")
    )
