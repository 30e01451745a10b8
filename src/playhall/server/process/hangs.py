"""What a process does about game code that will not stop: interrupt it, or else leave a note and end.

The note is a dump of the stack, which names the room. The next process reads it and sets that room aside.
"""

import contextlib
import faulthandler
import gc
import logging
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from zlib import crc32

from playhall.core.run.mistakes import Overdue
from playhall.hall.containment.stacks import Culprit, culprits_in, games_entry
from playhall.hall.containment.watchdog import INTERRUPT_SECONDS, FromThread, Means, Watchdog
from playhall.hall.hall import Hall
from playhall.settings import Settings

log = logging.getLogger("playhall")

NOTE_NAME = "last-hang.txt"
GRACE_SECONDS = 0.5  # Short, so that the room is set aside before its lease runs out.
HUNG_STATUS = 70


@contextlib.contextmanager
def containing_hangs(hall: Hall, own_process: bool) -> Iterator[None]:
    """Enter it before the hall first has the event loop. Signals are used only in our `own_process`."""
    watchdog = hall.meters.watchdog
    with contextlib.ExitStack() as stack:
        try:
            path = _note_folder(hall.settings) / NOTE_NAME
            note = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
            stack.callback(os.close, note)
            for culprit in _take_culprits(path):
                if culprit.room.game in hall.games:
                    hall.quarantine.add(culprit)
                else:
                    log.error("An earlier process hung in %s.", culprit.lines[0])
        except OSError as error:
            log.warning("A room that hangs this process will not be set aside. %s", error)
            note = 2

        def give_up() -> None:
            faulthandler.dump_traceback(note)
            log.critical("A game's code cannot be interrupted, so this process ends. See %s.", NOTE_NAME)
            os._exit(HUNG_STATUS)

        means: Means = FromThread(give_up)
        if own_process and sys.platform != "win32" and watchdog.limit_seconds:
            means = stack.enter_context(_Signals(watchdog, note, means).installed())
        stack.enter_context(watchdog.watching(means))
        yield


def _note_folder(settings: Settings) -> Path:
    if settings.database is None or settings.data.is_dir():
        return settings.data
    # A node of a cluster needs no data folder.
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"playhall-{user}-{crc32(settings.database.encode()):08x}")
    folder.mkdir(0o700, exist_ok=True)
    if folder.lstat().st_uid != user:
        raise PermissionError(f"{folder} belongs to another user.")
    return folder


def _take_culprits(path: Path) -> list[Culprit]:
    """Without those whose code has been edited since."""
    dump, written = path.read_text(errors="replace"), path.stat().st_mtime
    if not dump:
        return []
    culprits = list(culprits_in(dump))
    if not culprits:
        log.error("An earlier process hung outside any game's code.", exc_info=RuntimeError(dump))
    os.truncate(path, 0)

    def is_edited(file: str) -> bool:
        return not os.path.exists(file) or os.path.getmtime(file) > written

    return [each for each in culprits if not any(is_edited(line.file) for line in each.lines)]


class _Signals:
    """A signal also wakes a blocked call, and reaches a regular expression that backtracks.

    A call into C may keep the watchdog's thread from running at all. So each look winds up two of the
    kernel's timers, which count processor time: the first interrupts, and the second ends the process.
    """

    grace_seconds = GRACE_SECONDS

    def __init__(self, watchdog: Watchdog, note: int, otherwise: Means) -> None:
        self._watchdog, self._note = watchdog, note
        self._thread = threading.get_ident()
        self.give_up = otherwise.give_up

    @contextlib.contextmanager
    def installed(self) -> Iterator["_Signals"]:
        signal.signal(signal.SIGVTALRM, self._raise_if_overdue)
        faulthandler.register(signal.SIGPROF, self._note, chain=True)  # By default that signal kills.
        gc.callbacks.append(self._spare_collector)
        self.note_look()  # A timer that is due at the start may hang before the first look.
        try:
            yield self
        finally:
            self._wind(0, 0)
            gc.callbacks.remove(self._spare_collector)
            faulthandler.unregister(signal.SIGPROF)
            signal.signal(signal.SIGVTALRM, signal.SIG_IGN)

    def note_look(self) -> None:
        limit = self._watchdog.limit_seconds
        self._wind(limit, limit + GRACE_SECONDS)

    def interrupt(self) -> None:
        signal.pthread_kill(self._thread, signal.SIGVTALRM)

    def _wind(self, interrupt_after: float, end_after: float) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, interrupt_after, INTERRUPT_SECONDS)
        signal.setitimer(signal.ITIMER_PROF, end_after)

    def _raise_if_overdue(self, number: int, frame: FrameType | None) -> None:
        watchdog = self._watchdog
        if watchdog.began is None:
            return
        unwatched = watchdog.unwatched_seconds() >= watchdog.limit_seconds
        if (watchdog.overdue is watchdog.began or unwatched) and games_entry(frame) is not None:
            watchdog.overdue = watchdog.began
            raise Overdue

    def _spare_collector(self, phase: str, details: dict[str, int]) -> None:
        """A full collection of a large server keeps the lock for long too, and is no hang."""
        if details["generation"] == 2 and phase == "start":
            self._wind(0, 0)
        elif details["generation"] == 2:
            self.note_look()
