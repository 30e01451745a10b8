"""Writing a command's output to a file."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Annotated

import typer

from playhall.cli._shared import fail


def _named_file(typed: Path | None) -> Path | None:
    return None if typed is None or str(typed) == "-" else typed.expanduser()


Output = Annotated[
    Path | None, typer.Option("--output", "-o", callback=_named_file, help="Default: standard output.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


def file_or_stdout(path: Path | None, force: bool) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdout.buffer) if path is None else whole_file(path, force)


@contextmanager
def whole_file(path: Path, force: bool) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it gets its name once it is whole."""
    if path.is_file() and not force:
        fail(f"{path} exists. Name another file, or add --force.")
    try:
        if path.exists() and not path.is_file():  # A pipe or a device.
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        descriptor, unfinished = tempfile.mkstemp(".unfinished", "export-", target.parent)
        try:
            with open(descriptor, "wb") as file:
                yield file
            os.replace(unfinished, target)
        finally:
            Path(unfinished).unlink(missing_ok=True)
    except OSError as error:
        fail(f"Cannot write {path}: {error.strerror}.")
