"""The `playhall` command. Each subcommand is a module here, or an entry point in `playhall.commands`."""

import errno
import gc
import importlib
import os
import pkgutil
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points, version
from typing import Any

# Imports and commands leave few cycles, yet at the default threshold each batch would start a collection.
YOUNG_OBJECTS_MAX = 10_000


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS_MAX)
    try:
        try:
            _run()
        finally:
            gc.freeze()  # Collecting at exit would take a fifth of a short command's time.
            if sys.stdout is not None:
                sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EPIPE):
            raise
        if error.errno == errno.ENOSPC:
            print(f"playhall: Cannot write: {error.strerror}.", file=sys.stderr, flush=True)
        os._exit(1)  # Python would try to write the rest once more as it exits.


def _run() -> None:
    # Imported here because job workers import this module too, and should start quickly.
    from playhall.cli._settings import tidy_variables

    tidy_variables()
    if sys.argv[1:] == ["--version"]:
        print(f"playhall {version('playhall')}")
        return
    _application(sys.argv[1:2])(prog_name="playhall")


def _application(wanted: list[str]) -> Any:
    """With only the wanted subcommands, which is quicker, or with all if there is no such one."""
    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Real-time multiplayer games in Python.")(lambda: None)
    loaders = _subcommands()
    asked = [name for name in wanted if name in loaders]
    for name in asked or sorted(loaders):
        command = loaders[name]()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _subcommands() -> dict[str, Callable[[], Any]]:
    def own(name: str) -> Any:
        return getattr(importlib.import_module(f"{__name__}.{name}"), name)

    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    added = {point.name: point.load for point in entry_points(group="playhall.commands")}
    return added | {name: partial(own, name) for name in names}
