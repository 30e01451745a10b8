"""Telling systemd that the service is ready, and then each second that it has not hung."""

import contextlib
import os
import socket


class Systemd:
    """It does nothing unless systemd asked. The address leaves the environment, so no child inherits it."""

    def __init__(self) -> None:
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._socket = None
        if address:  # Made now, since a server that has run out of files is still alive.
            self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)

    def ready(self) -> None:
        self._send(b"READY=1")

    def beat(self) -> None:
        self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if self._socket is not None:
            with contextlib.suppress(OSError):
                self._socket.sendto(message, socket.MSG_DONTWAIT, self._address)
