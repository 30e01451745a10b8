"""The address and QR code by which friends on the same network get in."""

import contextlib
import io
import sys

import segno

from playhall.server.network import addresses_of
from playhall.server.process.listening import url_of

_WHITE_ON_BLACK, _RESET = "\x1b[97;40m", "\x1b[0m"


def print_invitation(host: str, port: int) -> None:
    hosts = addresses_of(host)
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
