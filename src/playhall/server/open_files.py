"""Running out of files: visitors are turned away first, so that storage and the host still have some."""

import asyncio
import contextlib
import errno
import logging
import os
import sys

log = logging.getLogger("playhall")

WANTED = (1_048_576, 65_536, 10_240)  # Some systems grant less than their hard limit.
SPARE = 32
LOOK_SECONDS = 1.0


class OpenFiles:
    """A new file gets the lowest free number, so that number tells how many are in use."""

    def __init__(self) -> None:
        _raise_limit()
        self._limit = _limit()
        self._refused = 0

    def may_keep(self, descriptor: int) -> bool:
        """Whether a visitor's new socket leaves enough."""
        self._refused += (short := descriptor >= self._limit - SPARE)
        return not short

    async def watch(self) -> None:
        """Until cancelled. With no file left at all, the event loop drops connections without a word."""
        short, refused = False, 0
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            self._limit = _limit()  # The host may have changed it, with prlimit.
            was_short, short = short, self._refused > refused or self._is_short()
            refused = self._refused
            if short and not was_short:
                log.error(
                    "New connections are refused, since the process is out of files (it may open %d). "
                    "Raise that with `ulimit -n`, or LimitNOFILE under systemd.",
                    self._limit,
                )
            elif was_short and not short:
                log.info("There are files to spare again. %d connections have been refused.", refused)

    def _is_short(self) -> bool:
        try:
            descriptor = os.open(os.devnull, os.O_RDONLY)
        except OSError as error:
            return error.errno in (errno.EMFILE, errno.ENFILE)
        os.close(descriptor)
        return descriptor >= self._limit - SPARE


def _limit() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if soft == resource.RLIM_INFINITY else soft


def _raise_limit() -> None:
    """Shells and systemd start a process with room for about a thousand."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in WANTED:
        granted = max(soft, wanted if hard == resource.RLIM_INFINITY else min(wanted, hard))
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (granted, hard))
            return
