"""The `playhall` command. Each subcommand is a module here, or an entry point in `playhall.commands`."""

import importlib
import pkgutil
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points, version
from typing import Any


def main() -> None:
    # Imported here because job workers import this module too, and should start quickly.
    import typer

    if sys.argv[1:] == ["--version"]:
        print(f"playhall {version('playhall')}")
        return
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Real-time multiplayer games in Python.")(lambda: None)
    loaders = _subcommands()
    asked = [name for name in sys.argv[1:2] if name in loaders]
    for name in asked or sorted(loaders):
        command = loaders[name]()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    app(prog_name="playhall")


def _subcommands() -> dict[str, Callable[[], Any]]:
    def own(name: str) -> Any:
        return getattr(importlib.import_module(f"{__name__}.{name}"), name)

    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    added = {point.name: point.load for point in entry_points(group="playhall.commands")}
    return added | {name: partial(own, name) for name in names}
