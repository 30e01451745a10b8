"""What the author is told when something is wrong, in the terminal and on the page alike."""

import sys
from pathlib import Path
from traceback import FrameSummary, TracebackException

import playhall
from playhall.core.members.names import printable

_PLAYHALL = Path(playhall.__file__).parent


class Fault(Exception):
    """`afresh` means that starting the rooms again would get past it."""

    def __init__(self, title: str, detail: str = "", afresh: bool = False) -> None:
        super().__init__(title, detail, afresh)
        self.title = title
        self.detail = detail
        self.afresh = afresh

    def __str__(self) -> str:
        return f"{self.title}\n{self.detail}".strip()


def authors_traceback(error: BaseException | None) -> str:
    """The traceback without the frames of Playhall and of the import system."""
    if error is None:
        return ""
    described = TracebackException.from_exception(error)
    described.stack[:] = [frame for frame in described.stack if _is_authors(frame)]
    return "".join(described.format(chain=False)).rstrip()


def _is_authors(frame: FrameSummary) -> bool:
    path = Path(frame.filename)
    if frame.name.startswith("playhall."):  # A compiled function, which has no true path.
        return False
    if frame.filename.startswith("<frozen") or path.parent.name == "importlib":
        return False
    return not path.is_relative_to(_PLAYHALL) or path.is_relative_to(_PLAYHALL / "games")


def say(text: object) -> None:
    """Print it, with no control character that a player may have typed into it."""
    sys.stdout.write("".join(f"{printable(line)}\n" for line in str(text).split("\n")))
    sys.stdout.flush()
