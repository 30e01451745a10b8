"""QR codes for pages. They are drawn here, so that no page loads a library for it."""

import segno

from playhall.core.declare.declarations import Refused


def qr_picture(link: str) -> str:
    """A `data:` address for an <img>, dark on white in any theme. Raises `Refused`."""
    try:
        return str(segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True))
    except segno.DataOverflowError:
        raise Refused("bad_request", "This server's address is too long for a QR code.") from None
