"""Flags made from the fields of `Settings`."""

import dataclasses
import inspect
import os
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Any

import typer

from playhall.cli._shared import fail
from playhall.core.declare.game import Game
from playhall.settings import BadSetting, Settings, tidy


def with_settings(*only: str, **defaults: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replace a command's `settings` parameter by a flag and a variable for each field, or those named."""
    fields = [field for field in dataclasses.fields(Settings) if not only or field.name in only]
    standard = Settings(**defaults)
    flags = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=getattr(standard, field.name),
            annotation=Annotated[
                field.type, typer.Option(envvar=f"PLAYHALL_{field.name.upper()}", **field.metadata)
            ],
        )
        for field in fields
    ]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            try:
                settings = Settings(**defaults | {field.name: given.pop(field.name) for field in fields})
            except BadSetting as error:
                fail(str(error))
            command(settings=settings, **given)

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "settings"]
        parameters = [*own, *flags]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def tidy_variables() -> None:
    """A blank one counts as unset, and PLAYHALL_NO_GUESTS stands for the flag --no-guests."""
    for name in [name for name in os.environ if name.startswith("PLAYHALL_")]:
        value = tidy(os.environ.pop(name))
        # Kubernetes sets such a variable for each service, so one named playhall would set our port.
        if value and not (name.endswith("_PORT") and value.startswith("tcp://")):
            os.environ[name] = value
    for field in dataclasses.fields(Settings):
        negated = os.environ.get(f"PLAYHALL_NO_{field.name.upper()}", "no").lower()
        if field.type is bool and negated not in ("0", "false", "no", "off"):
            os.environ[f"PLAYHALL_{field.name.upper()}"] = "false"


def check_cluster_flags(settings: Settings) -> None:
    if (settings.database is None) != (settings.bus is None):
        fail("A cluster needs both --database postgresql://… and --bus redis://….")
    if settings.workers > 1 and settings.database is None:
        fail("--workers starts the nodes of a cluster, so it needs --database and --bus.")
    if settings.workers > 1 and sys.platform == "win32":
        fail("Windows cannot share a port. Start each node on a port of its own, without --workers.")


def room_defaults(settings: Settings, games: Iterable[Game]) -> dict[str, dict[str, Any]]:
    try:
        return settings.room_defaults(games)
    except BadSetting as error:
        fail(str(error))
