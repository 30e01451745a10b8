"""The address and QR code by which friends on the same network get in."""

import contextlib
import io
import sys
from collections.abc import Iterable
from ipaddress import ip_address

import ifaddr
import segno

from playhall.server.process.listening import url_of

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale")
_WHITE_ON_BLACK, _RESET = "\x1b[97;40m", "\x1b[0m"


def likeliest_first(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """Of interfaces' names and addresses, those that another device may reach: home networks first."""
    ranked = [
        (name.lower().startswith(_VIRTUAL), not address.startswith("192.168."), address)
        for name, address in interfaces
        if not (ip_address(address).is_loopback or ip_address(address).is_link_local)
    ]
    return [address for *_, address in sorted(ranked)]


def print_invitation(host: str, port: int) -> None:
    hosts = [host]
    if host in ("0.0.0.0", "::", ""):
        hosts = likeliest_first(
            (adapter.nice_name, each.ip if isinstance(each.ip, str) else each.ip[0])
            for adapter in ifaddr.get_adapters()
            for each in adapter.ips
            if each.is_IPv6 == (host == "::")
        )
    if not hosts:
        print("This machine is on no network, so no other device can join.", flush=True)
        return
    first, *others = (url_of(each, port) for each in hosts)
    print(f"Friends on this network can open {first}" + "".join(f" or {url}" for url in others[:3]))
    drawing = io.StringIO()
    segno.make_qr(first).terminal(drawing, compact=True, border=2)
    # The blocks are the code's light squares, so on a light terminal it would come out inverted.
    start, end = (_WHITE_ON_BLACK, _RESET) if sys.stdout.isatty() else ("", "")
    with contextlib.suppress(UnicodeEncodeError):
        print("\n".join(start + line + end for line in drawing.getvalue().splitlines()))
    sys.stdout.flush()
